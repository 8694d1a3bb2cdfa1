#pragma once

#include <cleave/input.hpp>
#include <cleave/parameters.hpp>
#include <cleave/raw_table.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cleave {

// What a config says about a dataset's columns, each named by its header or by its number from 1.
struct ColumnRules {
  enum class LetterCase { refuse, merge, distinct };
  enum class DateOrder { detect, day_first, month_first };
  enum class Duplicates { detect, together, independent };

  // A second table, which describes the rows of the first.
  struct Join {
    std::filesystem::path path;
    std::optional<std::string> key{};
    std::vector<std::string> settings{};  // for its reader, as KEY=VALUE
  };

  struct Cost {
    std::string truth;
    std::optional<std::string> predicted;  // any other class, if not given
    double cost = 0;
  };

  std::optional<std::string> label{};
  std::optional<std::string> positive{};
  std::optional<std::string> group{};
  std::optional<std::string> fold{};
  std::optional<std::string> time{};
  std::optional<std::string> weight{};
  std::optional<std::string> per{};
  std::vector<std::string> drop{};
  std::vector<std::string> keep{};
  std::vector<std::string> categorical{};
  std::vector<std::string> text{};
  std::size_t ngrams = 1;
  LetterCase letter_case = LetterCase::refuse;
  DateOrder date_order = DateOrder::detect;
  Duplicates duplicates = Duplicates::detect;
  bool transpose = false;
  std::optional<Join> join{};
  std::vector<Cost> costs{};
};

// Declares a parameter for each of the rules.
ColumnRules column_rules(Parameters& parameters);

// Declares only the rules that apply where labels, groups and folds are not columns.
ColumnRules feature_rules(Parameters& parameters);

// What is known of the training data when a test file, or a file to predict, is read.
struct Precedent {
  std::vector<std::string> names;  // of its columns; empty if it had no header
  Value dialect;                   // its RawTable::dialect, perhaps from another plugin
};

// All that the rules will make of a dataset, but for its numbers.
struct Outline {
  std::size_t features = 0;
  std::vector<std::string> classes;
  std::vector<ClassId> labels;
};

// A plugin that reads or generates data. It gives the cells, and cleave applies the rules to them.
class Dataset {
 public:
  explicit Dataset(ColumnRules rules = {}) : rules_(std::move(rules)) {}
  virtual ~Dataset() = default;

  virtual RawTable read() const = 0;
  // The same data as rows to predict, which need no label.
  virtual RawTable read_like(const Precedent& /*training*/) const { return read(); }
  // The rows of a separate test set, if there is one.
  virtual std::optional<RawTable> read_test(const Precedent& /*training*/) const { return std::nullopt; }
  // For data that is slow to make, if its outline is certain: a run that cannot be is then refused before
  // `read`.
  virtual std::optional<Outline> outline() const { return std::nullopt; }

  const ColumnRules& rules() const { return rules_; }

 private:
  ColumnRules rules_;
};

// Gives the dataset in a file, by its ending and KEY=VALUE settings. It is how `join` reaches another format.
using FileOpener =
    std::function<std::unique_ptr<Dataset>(const std::filesystem::path&, const std::vector<std::string>&)>;

// A dataset in a file. Its constructor declares `path`, `test` and the column rules, so a new format is:
//
//   struct Pipes : cleave::FileDataset {
//     using FileDataset::FileDataset;
//     cleave::RawTable read_file(const std::filesystem::path& path) const override {
//       ...
//       return cleave::text_table(path, names, rows);
//     }
//   };
class FileDataset : public Dataset {
 public:
  explicit FileDataset(Parameters& parameters, ColumnRules (*declare_rules)(Parameters&) = column_rules);

  virtual RawTable read_file(const std::filesystem::path& path) const = 0;
  // For a format that cannot tell everything from a short file.
  virtual RawTable read_file_like(const std::filesystem::path& path, const Precedent& /*training*/) const {
    return read_file(path);
  }

  RawTable read() const override { return read_file(path_); }
  RawTable read_like(const Precedent& training) const override { return read_file_like(path_, training); }
  std::optional<RawTable> read_test(const Precedent& training) const override;

 protected:
  const std::filesystem::path& data_path() const { return path_; }
  const std::filesystem::path& test_path() const { return test_path_; }  // empty if there is none

 private:
  FileDataset(std::filesystem::path path, Parameters& parameters, ColumnRules (*declare_rules)(Parameters&));

  std::filesystem::path path_;
  std::filesystem::path test_path_;
};

// Declares a parameter that names a file, and gives the empty path if it is not set.
std::filesystem::path optional_path(Parameters& parameters, std::string name, std::string help);

}  // namespace cleave
