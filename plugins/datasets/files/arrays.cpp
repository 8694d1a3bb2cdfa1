#include "arrays.hpp"

#include "csv.hpp"
#include "formats.hpp"
#include "lazy_reader.hpp"
#include "npz.hpp"
#include "readers.hpp"

#include <cleave/dataset.hpp>

#include <fmt/core.h>

namespace cleave::files {
namespace {

// Labels, groups and the like: an array of either kind, or text with one value on each line.
std::shared_ptr<const RawTable> read_side_file(const std::filesystem::path& path) {
  if (path.empty()) return nullptr;
  const Input input = read_input(path);
  const bool idx = input.bytes.size() > 4 && input.bytes[0] == 0 && input.bytes[1] == 0;
  return std::make_shared<const RawTable>(input.bytes.starts_with("\x93NUMPY") ? parse_npy(input)
                                          : idx                                ? parse_idx(input)
                                                : parse_csv(input, {.separator = ','}));
}

RawTable read_npz(const Input& input) {
  refuse_other_format(input, "npz");
  return parse_npz(input, lazy_reader<readers::ArchiveReader>("archive")(input, npz_members()));
}

template <RawTable (*parse)(const Input&)>
class ArrayDataset : public FileDataset {
 public:
  explicit ArrayDataset(Parameters& parameters)
      : FileDataset(parameters, feature_rules),
        labels_(optional_path(parameters, "labels", "A .npy, IDX or text file with each row's class")),
        test_labels_(optional_path(parameters, "test_labels", "The same for the rows of `test`")),
        groups_(optional_path(parameters, "group",
                              "A file with each row's subject, whose rows no split divides")),
        folds_(optional_path(parameters, "fold", "A file with each row's fold, for `predefined` validation")),
        times_(optional_path(parameters, "time", "A file with each row's time, which orders the rows")),
        weights_(optional_path(parameters, "weight", "A file with each row's weight")),
        subsets_(optional_path(parameters, "per",
                               "A file with a value for each row; each value gives a dataset")) {
    if (test_path().empty() != test_labels_.empty())
      throw InputError("`test` and `test_labels` go together: give both or neither");
  }

  RawTable read_file(const std::filesystem::path& path) const override { return parse(read_input(path)); }

  RawTable read() const override {
    RawTable table = with_labels(FileDataset::read(), labels_);
    if (!table.labels) {
      throw InputError({table.file}, "an array needs a second file with its labels",
                       "name it under `labels` in the config, or with --set labels=FILE on the command line");
    }
    table.groups = read_side_file(groups_);
    table.folds = read_side_file(folds_);
    table.times = read_side_file(times_);
    table.weights = read_side_file(weights_);
    table.subsets = read_side_file(subsets_);
    return table;
  }

  RawTable read_like(const Precedent& training) const override {
    return with_labels(FileDataset::read_like(training), labels_);
  }

  std::optional<RawTable> read_test(const Precedent& training) const override {
    std::optional<RawTable> table = FileDataset::read_test(training);
    return table ? std::optional(with_labels(std::move(*table), test_labels_)) : std::nullopt;
  }

 private:
  static RawTable with_labels(RawTable table, const std::filesystem::path& labels) {
    table.labels = read_side_file(labels);
    return table;
  }

  std::filesystem::path labels_;
  std::filesystem::path test_labels_;
  std::filesystem::path groups_;
  std::filesystem::path folds_;
  std::filesystem::path times_;
  std::filesystem::path weights_;
  std::filesystem::path subsets_;
};

}  // namespace

ArrayShape check_dimensions(const Input& input, std::span<const std::size_t> dimensions,
                            std::size_t item_bytes, std::string_view data) {
  if (dimensions.empty()) throw InputError({input.file}, "the array is a single value, not a table");
  auto promised = static_cast<long double>(item_bytes);
  std::string shape;
  for (const std::size_t size : dimensions) {
    if (size == 0 || item_bytes == 0) throw InputError({input.file}, "the array is empty");
    promised *= static_cast<long double>(size);
    shape += fmt::format("{}{}", shape.empty() ? "" : " x ", size);
  }
  if (promised != static_cast<long double>(data.size())) {
    throw InputError({input.file},
                     fmt::format("the header promises {} values, or {:.15g} bytes, but the file holds {}",
                                 shape, static_cast<double>(promised), data.size()),
                     "the file is cut short or damaged: copy or save it again");
  }
  const ArrayShape table{dimensions.front(), data.size() / item_bytes / dimensions.front()};
  check_shape({input.file}, table.rows, table.columns);
  return table;
}

void add_arrays(Registrar& registry) {
  registry.add<ArrayDataset<parse_npy>>(
      "npy", "A NumPy array, mapped without a copy, with its labels in a second file",
      {.extensions = {".npy"}});
  registry.add<ArrayDataset<read_npz>>(
      "npz", "A sparse matrix saved by SciPy, with its labels in a second file", {.extensions = {".npz"}});
  registry.add<ArrayDataset<parse_idx>>("idx",
                                        "An IDX array, as MNIST comes, with its labels in a second file",
                                        {.extensions = {"-ubyte", ".idx"}});
}

}  // namespace cleave::files
