// Weka's format: @relation, an @attribute line for each column, @data, then rows that are dense
// (1.5, red, ?) or sparse ({0 1.5, 2 ?}).

#include "arff.hpp"

#include "arff_date.hpp"
#include "arff_line.hpp"
#include "chunks.hpp"
#include "formats.hpp"

#include <cleave/dataset.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <unordered_map>

namespace cleave::files {
namespace {

struct Attribute {
  enum class Type { numeric, nominal, string, date };

  std::string name;
  Type type = Type::numeric;
  std::unordered_map<std::string_view, double> values{};  // nominal: each value's cell
  double omitted = 0;                                     // what a sparse row leaves unsaid
  DatePattern pattern{};
};

void declare_values(ArffLine line, bool as_phrases, Words& words, Attribute& attribute) {
  while (!line.take('}')) {
    if (line.at_end() || line.next_is('{')) {
      line.refuse(fmt::format("the values of {} lack their closing brace", shown(attribute.name)),
                  "close the list on its line, and quote a value that holds % or a brace");
    }
    const double cell = words.cell((as_phrases ? line.take_phrase() : line.take_word()).text);
    if (attribute.values.empty()) attribute.omitted = cell;
    attribute.values.emplace(words.word(cell), cell);
    line.take(',');
  }
}

Attribute read_attribute(ArffLine& line, Words& words) {
  Attribute attribute{std::string(line.take_word().text)};
  if (line.take('{')) {
    attribute.type = Attribute::Type::nominal;
    // To Weka a blank separates values. Other programs leave blanks unquoted, so both readings are declared.
    if (line.count_commas() > 0) declare_values(line, true, words, attribute);
    declare_values(line, false, words, attribute);
    return attribute;
  }
  const std::string word = folded(line.take_word().text);
  const std::string type = word.substr(0, word.find('['));  // KEEL adds a range
  if (type == "string" || type == "date") {
    attribute.type = type == "date" ? Attribute::Type::date : Attribute::Type::string;
    attribute.omitted = missing_cell;
    if (type == "date") attribute.pattern = DatePattern(line.take_phrase().text);
    if (!attribute.pattern.is_supported()) {
      line.refuse(fmt::format("the date format {} is not supported", shown(attribute.pattern.text())),
                  "write it with the letters y, M, d, E, H, h, a, m, s, S and Z, or declare a string");
    }
  } else if (type == "relational") {
    line.refuse(fmt::format("the attribute {} is relational, and multi-instance data is not supported",
                            shown(attribute.name)),
                "flatten it first, as with Weka's MultiInstanceToPropositional filter");
  } else if (type != "numeric" && type != "real" && type != "integer") {
    line.refuse(fmt::format("the attribute {} has the unknown type {}", shown(attribute.name), shown(word)),
                "use numeric, string, date or a list such as {yes, no}, and quote a name that has blanks");
  }
  return attribute;
}

// Leaves `place` at the first line of data.
std::vector<Attribute> read_arff_header(const Input& text, Place& place, Words& words) {
  std::vector<Attribute> attributes;
  while (place.offset < text.bytes.size()) {
    const std::size_t number = place.line;
    const std::string_view content = take_line(text, place);
    ArffLine line(text, content, number);
    if (line.at_end() || line.next_is('#')) continue;
    const std::string keyword = folded(line.take_word().text);
    if (keyword == "@data" && !attributes.empty()) return attributes;
    if (keyword == "@attribute") {
      attributes.push_back(read_attribute(line, words));
      if (attributes.size() > max_columns) check_shape({text.file, number}, 0, attributes.size());
    } else if (keyword != "@relation" && keyword != "@inputs" && keyword != "@outputs" &&
               keyword != "@output") {
      line.refuse(fmt::format("expected @attribute here, not {}", shown(content)),
                  "an ARFF file has @relation, @attribute lines, @data and then its rows");
    }
  }
  throw InputError({text.file}, "there is no @data line", "check that the file is complete");
}

class ArffRowReader {
 public:
  ArffRowReader(const std::vector<Attribute>& attributes, Words& words)
      : attributes_(attributes), words_(words) {}

  void read(ArffLine& line, double* row) {
    if (line.take('{')) {
      read_sparse(line, row);
    } else {
      read_dense(line, row);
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
  void read_dense(ArffLine& line, double* row) {
    // Blanks separate cells too, unless the commas are enough.
    const bool has_commas = line.count_commas() + 1 >= attributes_.size();
    for (std::size_t j = 0; j < attributes_.size(); ++j) {
      if (j > 0 && !line.take(',') && line.at_end()) {
        line.refuse(fmt::format("the row has {} cells, but there are {} attributes", j, attributes_.size()),
                    "give it a cell for each, with ? for one that is missing");
      }
      row[j] = cell(line, attributes_[j], has_commas ? line.take_phrase() : line.take_word());
    }
  }

  void read_sparse(ArffLine& line, double* row) {
    for (std::size_t j = 0; j < attributes_.size(); ++j) row[j] = attributes_[j].omitted;
    given_.assign(attributes_.size(), false);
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
      row[index] = cell(line, attributes_[index], line.take_phrase());
      line.take(',');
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
  Words& words_;
  std::vector<bool> given_;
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
  table.buffer = CellBuffer({text.file}, first_rows.back(), attributes.size());
  table.cells = table.buffer.matrix(first_rows.back());
  table.lines.resize(table.rows());
  table.words.resize(chunks.size() + 1);
  for_each_chunk(chunks.size(), [&](std::size_t i) {
    ArffRowReader reader(attributes, table.words[i + 1] = Words(i + 1));
    std::size_t row = first_rows[i];
    for_each_data_line(text, chunks[i], '%', [&](std::string_view content, std::size_t number) {
      ArffLine line(text, content, number);
      reader.read(line, table.buffer.row(row));
      table.lines[row++] = static_cast<std::uint32_t>(number);
    });
  });
  return table;
}

RawTable spell_arff(const Input& text, std::span<const std::size_t> columns) {
  const RawTable whole = read_arff(text, columns);
  RawTable table{.file = text.file, .words = whole.words, .lines = whole.lines};
  for (const std::size_t j : columns) table.columns.push_back(whole.columns[j]);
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
