// Weka's format: @relation, an @attribute line for each column, @data, then rows that are dense
// (1.5, red, ?) or sparse ({0 1.5, 2 ?}).

#include "arff.hpp"

#include "arff_header.hpp"
#include "arff_line.hpp"
#include "chunks.hpp"
#include "formats.hpp"

#include <cleave/dataset.hpp>
#include <cleave/sparse_cells.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <functional>

namespace cleave::files {
namespace {

class ArffRowReader {
 public:
  // `implied` lists the attributes that are not 0 where a sparse row omits them.
  ArffRowReader(const std::vector<Attribute>& attributes, std::span<const std::uint32_t> implied,
                Words& words)
      : attributes_(attributes), implied_(implied), words_(words), given_(attributes.size()) {}

  // Calls put(attribute, cell) once for each cell that may not be 0, in any order.
  template <class Put>
  void read(ArffLine& line, Put put) {
    if (line.take('{')) {
      read_sparse(line, put);
    } else {
      read_dense(line, put);
    }
    line.take(',');
    if (line.take('{') && (parse_number(line.take_word().text) != 1 || !line.take('}'))) {
      line.refuse("the row has a weight, and weights are not supported",
                  "remove the weights, or repeat the rows");
    }
    if (!line.at_end())
      line.refuse(fmt::format("the row has more cells than the {} attributes", attributes_.size()),
                  "quote a value that holds a comma");
  }

 private:
  template <class Put>
  void read_dense(ArffLine& line, Put put) {
    // Blanks separate cells too, unless the commas are enough.
    const bool has_commas = line.count_commas() + 1 >= attributes_.size();
    for (std::uint32_t j = 0; j < attributes_.size(); ++j) {
      if (j > 0 && !line.take(',') && line.at_end()) {
        line.refuse(fmt::format("the row has {} cells, but there are {} attributes", j, attributes_.size()),
                    "give it a cell for each, with ? for one that is missing");
      }
      put(j, cell(line, attributes_[j], has_commas ? line.take_phrase() : line.take_word()));
    }
  }

  template <class Put>
  void read_sparse(ArffLine& line, Put put) {
    for (const std::size_t j : listed_) given_[j] = false;
    listed_.clear();
    while (!line.take('}')) {
      if (line.at_end()) line.refuse("the sparse row lacks its closing brace");
      const std::string_view text = line.take_word().text;
      std::size_t index = attributes_.size();
      if (std::from_chars(text.data(), text.data() + text.size(), index).ptr != text.data() + text.size() ||
          index >= attributes_.size()) {
        line.refuse(fmt::format("{} is not an index from 0 to {}", shown(text), attributes_.size() - 1),
                    "write a sparse row as in {0 1.5, 3 red}");
      }
      if (given_[index])
        line.refuse(fmt::format("the index {} occurs twice in the row", index),
                    "give each attribute one value");
      given_[index] = true;
      listed_.push_back(index);
      put(static_cast<std::uint32_t>(index), cell(line, attributes_[index], line.take_phrase()));
      line.take(',');
    }
    for (const std::uint32_t j : implied_) {
      if (!given_[j]) put(j, attributes_[j].omitted);
    }
  }

  double cell(const ArffLine& line, const Attribute& attribute, ArffLine::Token token) {
    if (!token.quoted && (token.text == "?" || token.text.empty())) return missing_cell;
    if (attribute.type == Attribute::Type::string) return words_.cell(token.text);
    if (attribute.type == Attribute::Type::date) {
      if (const std::optional<std::string> date = attribute.pattern.rewritten(token.text))
        return words_.cell(*date);
    } else if (attribute.type == Attribute::Type::numeric) {
      if (const std::optional<double> number = parse_number(token.text)) return *number;
    } else if (const auto found = attribute.values.find(token.text); found != attribute.values.end()) {
      return found->second;
    }
    if (is_missing_marker(token.text)) return missing_cell;
    const char* problem =
        attribute.type == Attribute::Type::numeric ? "column {} holds numbers, but {} is not one"
        : attribute.type == Attribute::Type::date  ? "column {} has {}, which is no date of the form {}"
                                                   : "column {} does not declare the value {}";
    line.refuse(fmt::format(fmt::runtime(problem), shown(attribute.name), shown(token.text),
                            shown(attribute.pattern.text())),
                "correct the cell or the @attribute line, or write ? if the cell is missing");
  }

  const std::vector<Attribute>& attributes_;
  std::span<const std::uint32_t> implied_;
  Words& words_;
  std::vector<bool> given_;          // in the current sparse row
  std::vector<std::size_t> listed_;  // the same, as their indices
};

class ArffDataset : public FileDataset {
 public:
  explicit ArffDataset(Parameters& parameters)
      : FileDataset(parameters), encoding_(encoding_parameter(parameters)) {}

  RawTable read_file(const std::filesystem::path& path) const override {
    return parse_arff(text_for("arff", read_input(path), encoding_));
  }

 private:
  std::string encoding_;
};

RawColumn arff_column(const Attribute& attribute) {
  using enum RawColumn::Declared;
  if (attribute.type == Attribute::Type::numeric) return {attribute.name};
  return {attribute.name, attribute.type == Attribute::Type::date ? date : text, true};
}

bool starts_with_sparse_row(const Input& text, Place data) {
  while (data.offset < text.bytes.size()) {
    const std::string_view line = take_line(text, data);
    if (!line.empty() && line.front() != '%') return line.front() == '{';
  }
  return false;
}

// The numeric columns in `as_words` keep their spelling.
RawTable read_arff(const Input& text, std::span<const std::size_t> as_words) {
  RawTable table{.file = text.file, .has_header = true, .notes = text.notes};
  Place data;
  std::vector<Attribute> attributes = read_arff_header(text, data, table.words.emplace_back());
  for (const std::size_t j : as_words) {
    if (attributes[j].type == Attribute::Type::numeric) attributes[j].type = Attribute::Type::string;
  }
  for (const Attribute& attribute : attributes) table.columns.push_back(arff_column(attribute));
  const std::vector<Chunk> chunks = split_into_chunks(text, data);
  const std::vector<std::size_t> first_rows = number_data_lines(text, chunks, '%');
  const std::size_t rows = first_rows.back();
  std::vector<std::uint32_t> implied;
  for (std::uint32_t j = 0; j < attributes.size(); ++j) {
    if (attributes[j].omitted != 0) implied.push_back(j);
  }
  const bool sparse = 2 * implied.size() < attributes.size() && starts_with_sparse_row(text, data);
  if (sparse) {
    check_sparse_shape({text.file}, rows, attributes.size(), rows * implied.size());
  } else {
    table.buffer = CellBuffer({text.file}, rows, attributes.size());
  }
  std::vector<SparseRows::Cells> pieces(chunks.size());
  table.lines.resize(rows);
  table.words.resize(chunks.size() + 1);
  for_each_chunk(chunks.size(), [&](std::size_t i) {
    ArffRowReader reader(attributes, implied, table.words[i + 1] = Words(i + 1));
    std::size_t row = first_rows[i];
    SparseRows::Cells cells;
    for_each_data_line(text, chunks[i], '%', [&](std::string_view content, std::size_t number) {
      ArffLine line(text, content, number);
      if (sparse) {
        reader.read(line, [&](std::uint32_t j, double cell) { cells.add(j, cell); });
        cells.end_row();
      } else {
        reader.read(line, [&](std::uint32_t j, double cell) { table.buffer.row(row)[j] = cell; });
      }
      table.lines[row++] = static_cast<std::uint32_t>(number);
    });
    tidy_rows(cells);
    pieces[i] = std::move(cells);
  });
  table.cells = sparse ? Matrix(SparseRows(attributes.size(), stacked_rows(std::move(pieces))))
                       : table.buffer.matrix(rows);
  return table;
}

RawTable spell_arff(const Input& text, std::span<const std::size_t> columns) {
  const RawTable whole = read_arff(text, columns);
  RawTable table{.file = text.file, .words = whole.words, .lines = whole.lines};
  for (const std::size_t j : columns) table.columns.push_back(whole.columns[j]);
  if (const SparseRows* listed = whole.cells.sparse()) {
    table.cells = Matrix(listed->select(std::vector<std::uint32_t>(columns.begin(), columns.end())));
    return table;
  }
  std::vector<double> cells;
  for (std::size_t row = 0; row < whole.rows(); ++row) {
    for (const std::size_t j : columns) cells.push_back(whole.buffer.row(row)[j]);
  }
  table.cells = Matrix(columns.size(), std::move(cells));
  return table;
}

}  // namespace

RawTable parse_arff(const Input& text) {
  RawTable table = read_arff(text, {});
  table.spell = std::bind_front(spell_arff, text);
  return table;
}

void add_arff(Registrar& registry) {
  registry.add<ArffDataset>("arff", "Weka's format, with dense or sparse rows", {.extensions = {".arff"}});
}

}  // namespace cleave::files
