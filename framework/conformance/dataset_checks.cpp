#include "conformance/check.hpp"

#include "tabular/load.hpp"

#include <cleave/dataset.hpp>
#include <cleave/random.hpp>

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <numeric>
#include <sstream>
#include <system_error>

namespace cleave::conformance {
namespace {

Exercise prepare_reading(const Subject& subject) {
  return [dataset = std::shared_ptr(subject.complete().create<Dataset>())](std::size_t /*variant*/) {
    const Table table = load_table(*dataset);
    std::vector<RowId> rows(table.rows());
    std::iota(rows.begin(), rows.end(), 0);
    std::vector<double> numbers(rows.size() * table.values.columns());
    table.values.gather(rows, numbers.data());
    numbers.insert(numbers.end(), table.labels.begin(), table.labels.end());
    return numbers;
  };
}

class TemporaryFolder {
 public:
  TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "cleave-check-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw std::system_error(errno, std::generic_category(), path_);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  std::filesystem::path file(const std::string& name) const { return std::filesystem::path(path_) / name; }

 private:
  std::string path_;
};

// Each with the words for it. The user's own sample, if there is one, is cut short in several places.
std::vector<std::pair<std::string, std::string>> bad_contents(const Value& sample_path) {
  std::string noise;
  Random random(0);
  while (noise.size() < 4096) noise += static_cast<char>(random.below(256));
  std::vector<std::pair<std::string, std::string>> contents{{"an empty file", ""},
                                                            {"a file of random bytes", noise},
                                                            {"a file of prose", "not\nwhat you expect\n"}};
  if (!sample_path.is_text() || !std::filesystem::is_regular_file(sample_path.text())) return contents;
  std::ostringstream sample;
  sample << std::ifstream(sample_path.text(), std::ios::binary).rdbuf();
  const std::string whole = sample.str();
  for (std::size_t eighths = 1; eighths < 8; ++eighths) {
    const std::size_t size = whole.size() * eighths / 8;
    contents.emplace_back(fmt::format("the first {} bytes of the sample", size), whole.substr(0, size));
  }
  return contents;
}

void check_bad_files(const Subject& subject) {
  const Value values = subject.component.values;
  const Value* path = values.find("path");
  if (path == nullptr) throw Skipped("it reads no file");
  const TemporaryFolder folder;
  const std::string file = folder.file("damaged");
  for (const auto& content : bad_contents(*path)) {
    std::ofstream(file, std::ios::binary) << content.second;
    const Exercise read = prepare_reading(subject.with("path", file));
    try {
      read(0);
    } catch (const InputError&) {
      continue;
    } catch (const std::exception& error) {
      demand(false,
             fmt::format("on {}, it throws an error that is no InputError: {}", content.first, error.what()));
    }
    demand(!content.second.empty(), "it makes a table out of an empty file");
  }
}

}  // namespace

std::vector<Check> dataset_checks() {
  std::vector<Check> checks{
      {"reads",
       "return a table with a feature and two classes, as cleave::text_table or number_table makes it",
       [](const Subject& subject) { prepare_reading(subject)(0); }},
      {"bad files",
       "check what is read before using it, and throw cleave::InputError({file, line}, problem, remedy)",
       check_bad_files}};
  for (Check& check : shared_checks(prepare_reading)) checks.push_back(std::move(check));
  return checks;
}

}  // namespace cleave::conformance
