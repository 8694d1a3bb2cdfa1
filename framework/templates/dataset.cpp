#include <cleave/plugin.hpp>

#include <iterator>
#include <sstream>

namespace {

// Reads a table that lies on its side: each line is a column's name and then its cells.
// FileDataset declares path, test, label, group and the rest, and cleave applies its rules for columns.
struct SidewaysTable : cleave::FileDataset {
  using FileDataset::FileDataset;

  cleave::RawTable read_file(const std::filesystem::path& path) const override {
    std::istringstream text(std::string(cleave::decode_text(cleave::read_input(path)).bytes));
    std::vector<std::string> names;
    std::vector<std::vector<std::string>> rows;
    std::size_t number = 1;
    for (std::string line; std::getline(text, line); ++number) {
      std::istringstream stream(line);
      const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
      if (words.empty()) continue;
      if (names.empty()) rows.resize(words.size() - 1);
      if (words.size() != rows.size() + 1) {
        throw cleave::InputError({path.string(), number},
                                 words[0] + " differs in length from the first column");
      }
      names.push_back(words[0]);
      for (std::size_t row = 0; row < rows.size(); ++row) rows[row].push_back(words[row + 1]);
    }
    return cleave::text_table(path.string(), names, rows);
  }
};

}  // namespace

CLEAVE_PLUGIN(registry) {
  registry.add<SidewaysTable>("my_plugin", "A table with a column on each line",
                              {.extensions = {".my_plugin"}});
}
