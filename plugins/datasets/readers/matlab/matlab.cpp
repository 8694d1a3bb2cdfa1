// Which of a MATLAB file's variables are the features, the labels and the rest.

#include "readers.hpp"

#include "mat_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace cleave::readers {
namespace {

class VariableChooser {
 public:
  VariableChooser(const Input& input, const MatlabRequest& request)
      : input_(input), request_(request), file_(input) {}

  RawTable read() const {
    const MatVariable& features = choose_features();
    const MatVariable* labels = named(request_.labels, "labels");
    const bool transposed = is_transposed(features, labels);
    const std::size_t rows = transposed ? features.columns : features.rows;
    if (labels == nullptr && request_.seeks_labels) labels = choose_labels(rows);

    RawTable table = file_.read(features, transposed);
    table.labels = side_table(labels);
    table.groups = side_table(find(request_.groups));
    table.folds = side_table(find(request_.folds));
    table.times = side_table(find(request_.times));
    table.weights = side_table(find(request_.weights));
    table.subsets = side_table(find(request_.subsets));
    table.dialect = Value::Map{{"features", features.name()},
                               {"labels", labels == nullptr ? "" : labels->name()},
                               {"transposed", transposed}};
    table.notes = input_.notes;
    table.notes.push_back(fmt::format(
        "the features are the {} of {}{}", transposed ? "rows" : "columns", shown(features.name()),
        labels == nullptr ? "" : ", and the labels are " + shown(labels->name())));
    return table;
  }

 private:
  using Variables = std::vector<const MatVariable*>;

  Variables where(const std::function<bool(const MatVariable&)>& holds) const {
    Variables found;
    for (const MatVariable& variable : file_.variables()) {
      if (holds(variable)) found.push_back(&variable);
    }
    return found;
  }

  // Null for no name.
  const MatVariable* find(const std::string& name) const {
    if (name.empty()) return nullptr;
    const Variables found = where([&](const MatVariable& variable) { return variable.name() == name; });
    if (found.empty()) refuse(fmt::format("there is no variable {}", shown(name)), "correct the name");
    return found.front();
  }

  const Value* precedent(const char* key) const {
    return request_.dialect.is_map() ? request_.dialect.find(key) : nullptr;
  }

  // As the config names it, or else as the training file did.
  const MatVariable* named(const std::string& name, const char* key) const {
    const Value* known = precedent(key);
    if (!name.empty() || known == nullptr) return find(name);
    const Variables found =
        where([&](const MatVariable& variable) { return variable.name() == known->text(); });
    return found.empty() ? nullptr : found.front();
  }

  const MatVariable& choose_features() const {
    if (const MatVariable* variable = named(request_.features, "features")) return *variable;
    Variables found =
        where([&](const MatVariable& v) { return v.is_matrix() && v.name() != request_.labels; });
    if (found.empty())
      found = where([&](const MatVariable& v) {
        return v.kind == MatVariable::Kind::numbers && v.name() != request_.labels;
      });
    if (found.size() == 1) return *found.front();
    refuse(found.empty() ? "no variable is a matrix of numbers" : "several variables could be the features",
           found.empty() ? "save a matrix with a row for each sample, as table2array gives"
                         : "name one under `features`");
  }

  Variables vectors_of(std::size_t length) const {
    return where([&](const MatVariable& variable) {
      const std::string name = variable.name();
      return variable.is_vector_of(length) && name != request_.features && name != request_.groups &&
             name != request_.folds && name != request_.times && name != request_.weights &&
             name != request_.subsets;
    });
  }

  // Many files have a column for each sample, which only the number of labels shows.
  bool is_transposed(const MatVariable& features, const MatVariable* labels) const {
    if (const Value* known = precedent("transposed")) return known->flag();
    if (labels != nullptr)
      return !labels->is_vector_of(features.rows) && labels->is_vector_of(features.columns);
    const Variables across = vectors_of(features.columns);
    // Texts across the columns are more likely the features' names.
    return request_.seeks_labels && vectors_of(features.rows).empty() && across.size() == 1 &&
           across.front()->kind == MatVariable::Kind::numbers;
  }

  // With no other variable, the label is one of the columns.
  const MatVariable* choose_labels(std::size_t rows) const {
    if (file_.variables().size() == 1) return nullptr;
    const Variables found = vectors_of(rows);
    if (found.size() == 1) return found.front();
    refuse(fmt::format("{} a value for each of the {} rows",
                       found.empty() ? "no variable has" : "several variables have", rows),
           "name the classes' variable under `labels`, or their column under `label`");
  }

  std::shared_ptr<const RawTable> side_table(const MatVariable* variable) const {
    return variable == nullptr ? nullptr
                               : std::make_shared<const RawTable>(file_.read(*variable, variable->rows == 1));
  }

  [[noreturn]] void refuse(std::string_view problem, std::string_view remedy) const {
    constexpr std::size_t most_shown = 12;
    std::string list;
    for (std::size_t i = 0; i < std::min(most_shown, file_.variables().size()); ++i) {
      const MatVariable& variable = file_.variables()[i];
      list += fmt::format("{}{} ({})", i == 0 ? "; the file has " : ", ", shown(variable.name()),
                          variable.kind == MatVariable::Kind::other
                              ? "not read"
                              : fmt::format("{} x {}", variable.rows, variable.columns));
    }
    throw InputError({input_.file}, problem, std::string(remedy) + list);
  }

  const Input& input_;
  const MatlabRequest& request_;
  MatFile file_;
};

RawTable read_matlab(const Input& input, const MatlabRequest& request) {
  return VariableChooser(input, request).read();
}

}  // namespace
}  // namespace cleave::readers

const cleave::readers::MatlabReader cleave_matlab_reader = cleave::readers::read_matlab;
