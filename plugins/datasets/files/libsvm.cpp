#include "libsvm.hpp"

#include "chunks.hpp"
#include "formats.hpp"
#include "libsvm_line.hpp"

#include <cleave/dataset.hpp>
#include <cleave/sparse_cells.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>

namespace cleave::files {
namespace {

// Returns whether every index was in range. `indices` is scratch space.
bool read_pairs(SparseLine& line, IndexRange range, SparseRows::Cells& cells,
                std::vector<std::size_t>& indices) {
  indices.clear();
  for (std::size_t index = 0; line.take_index(index);) {
    const double value = line.take_value();
    if (index >= range.first && index < range.end)
      cells.add(static_cast<std::uint32_t>(index - range.first), value);
    indices.push_back(index);
  }
  cells.end_row();
  if (!std::is_sorted(indices.begin(), indices.end())) std::sort(indices.begin(), indices.end());
  if (const auto twice = std::adjacent_find(indices.begin(), indices.end()); twice != indices.end()) {
    line.refuse(fmt::format("the index {} occurs twice in the row", *twice), "give each feature one value");
  }
  return indices.empty() || (indices.front() >= range.first && indices.back() < range.end);
}

std::shared_ptr<const RawTable> side_column(const RawTable& table, std::string name,
                                            std::vector<double> cells, std::vector<Words> words) {
  const bool has_words = std::any_of(cells.begin(), cells.end(), Words::is_word);
  if (!has_words && std::all_of(cells.begin(), cells.end(), [](double cell) { return std::isnan(cell); }))
    return nullptr;
  RawTable column = number_table(table.file, Matrix(1, std::move(cells)), {std::move(name)});
  column.columns.front().has_words = has_words;
  column.words = std::move(words);
  column.lines = table.lines;
  return std::make_shared<const RawTable>(std::move(column));
}

class LibsvmDataset : public FileDataset {
 public:
  explicit LibsvmDataset(Parameters& parameters)
      : FileDataset(parameters, feature_rules),
        features_(parameters.count("features", 0, {.low = 0, .high = max_sparse_columns},
                                   "The number of features; 0 takes it from the highest index")),
        groups_by_query_(
            parameters.choice<bool>("qid", {{"group", true}, {"ignore", false}},
                                    "Whether rows with one qid form a group, which no split divides")),
        encoding_(encoding_parameter(parameters)) {}

  RawTable read_file(const std::filesystem::path& path) const override {
    const Input text = open(path);
    IndexRange range = find_indices(text);
    if (!test_path().empty()) range = find_indices(open(test_path()), range);
    if (features_ > 0 && range.end > range.first + features_) {
      throw InputError({text.file},
                       fmt::format("`features` is {}, but the index {} occurs", features_, range.end - 1),
                       "raise it, or leave it out");
    }
    if (features_ > 0) range.end = range.first + features_;
    RawTable table = parse(text, range);
    if (!table.labels)
      throw InputError({text.file}, "no row has a label",
                       "start each row with its class, as in: 1 3:0.5 7:2");
    if (table.groups) table.notes.emplace_back("rows with one qid form a group, unless `qid: ignore` is set");
    return table;
  }

  RawTable read_file_like(const std::filesystem::path& path, const Precedent& training) const override {
    const Input text = open(path);
    const Value* first = training.dialect.is_map() ? training.dialect.find("first_index") : nullptr;
    if (first == nullptr) return parse(text, find_indices(text));
    if (first->count() == 1 && find_indices(text).first == 0) {
      throw InputError({text.file}, "the indices start at 0, but those of the training data start at 1",
                       "number them alike");
    }
    return parse(text, {first->count(), training.dialect.at("end_index").count()});
  }

 private:
  Input open(const std::filesystem::path& path) const {
    return text_for("libsvm", read_input(path), encoding_);
  }

  RawTable parse(const Input& text, IndexRange range) const {
    RawTable table = parse_libsvm(text, range);
    if (!groups_by_query_) table.groups = nullptr;
    return table;
  }

  std::size_t features_;
  bool groups_by_query_;
  std::string encoding_;
};

}  // namespace

IndexRange find_indices(const Input& text, IndexRange range) {
  const std::vector<Chunk> chunks = split_into_chunks(text, {});
  std::vector<IndexRange> ranges(chunks.size());
  for_each_chunk(chunks.size(), [&](std::size_t i) {
    IndexRange found;
    for_each_data_line(text, chunks[i], '#', [&](std::string_view content, std::size_t number) {
      SparseLine line(text, content, number);
      for (std::size_t index = 0; line.take_index(index); line.skip_value())
        found = {std::min(found.first, index), std::max(found.end, index + 1)};
    });
    ranges[i] = found;
  });
  for (const IndexRange& found : ranges)
    range = {std::min(range.first, found.first), std::max(range.end, found.end)};
  return range;
}

RawTable parse_libsvm(const Input& text, IndexRange range) {
  if (range.end <= range.first)
    throw InputError({text.file}, "no row has an INDEX:VALUE pair",
                     "check that the file is in LIBSVM's format");
  const std::vector<Chunk> chunks = split_into_chunks(text, {});
  const std::vector<std::size_t> first_rows = number_data_lines(text, chunks, '#');
  const std::size_t rows = first_rows.back();
  check_sparse_shape({text.file}, rows, range.end - range.first, 0);
  std::vector<std::uint32_t> lines(rows);
  std::vector<double> labels(rows);
  std::vector<double> queries(rows);
  std::vector<SparseRows::Cells> pieces(chunks.size());
  std::vector<Words> words(chunks.size());
  std::atomic<bool> ignored = false;
  for_each_chunk(chunks.size(), [&](std::size_t i) {
    std::size_t row = first_rows[i];
    std::vector<std::size_t> indices;
    SparseRows::Cells cells;
    words[i] = Words(i);
    for_each_data_line(text, chunks[i], '#', [&](std::string_view content, std::size_t number) {
      SparseLine line(text, content, number);
      labels[row] = line.label(words[i]);
      queries[row] = line.query(words[i]);
      if (!read_pairs(line, range, cells, indices)) ignored = true;
      lines[row++] = static_cast<std::uint32_t>(number);
    });
    tidy_rows(cells);
    pieces[i] = std::move(cells);
  });
  RawTable table =
      number_table(text.file, Matrix(SparseRows(range.end - range.first, stacked_rows(std::move(pieces)))));
  table.lines = std::move(lines);
  table.labels = side_column(table, "label", std::move(labels), words);
  table.groups = side_column(table, "qid", std::move(queries), std::move(words));
  table.dialect = Value::Map{{"first_index", range.first}, {"end_index", range.end}};
  table.notes = text.notes;
  if (range.first == 0) table.notes.emplace_back("indices start at 0, so x1 is index 0");
  if (ignored)
    table.notes.push_back(fmt::format("indices past {}, the last in training, are ignored", range.end - 1));
  return table;
}

void add_libsvm(Registrar& registry) {
  registry.add<LibsvmDataset>("libsvm", "Sparse rows in the format of LIBSVM and SVMlight",
                              {.extensions = {".libsvm", ".svm", ".svmlight"}});
}

}  // namespace cleave::files
