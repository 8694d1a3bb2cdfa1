#include "config/declarations.hpp"

#include "config/experiment.hpp"

namespace cleave::config {

const std::vector<SchemeDeclaration>& validation_schemes() {
  using enum Parameter::Type;
  static const Validation defaults;
  static const Parameter repeats{.name = "repeats",
                                 .type = integer,
                                 .fallback = defaults.repeats,
                                 .range = {1, 100'000},
                                 .help = "How many times the rows are shuffled and split"};
  static const std::vector<SchemeDeclaration> schemes{
      {"kfold",
       "Shuffled, stratified folds, each tested once",
       {{.name = "folds",
         .type = integer,
         .fallback = defaults.folds,
         .range = {2},
         .help = "The number of folds"},
        repeats}},
      {"holdout",
       "Stratified random splits; a grid on their size gives a learning curve",
       {{.name = "test_fraction",
         .fallback = defaults.test_fraction,
         .range = {0, 0.999999, true},
         .help = "The share of the rows that is tested"},
        {.name = "train_per_class",
         .type = integer,
         .range = {1},
         .help = "The training rows from each class, in place of test_fraction"},
        repeats}},
      {"leave_one_out", "Each row, or each group, in turn", {}},
      {"predefined", "One fold per value of the dataset's fold column, or the dataset's test file", {}},
      {"resubstitution", "Train and test on all rows: optimistic, and meant for textbook examples", {}}};
  return schemes;
}

const std::vector<Parameter>& experiment_settings() {
  using enum Parameter::Type;
  static const std::vector<Parameter> declared{
      {.name = "name",
       .type = text,
       .help = "The experiment's name in the database; the file's stem if not set"},
      {.name = "seed",
       .type = integer,
       .fallback = 0,
       .range = non_negative,
       .help = "Decides the splits and every other random choice"},
      {.name = "permutations",
       .type = integer,
       .fallback = "none",
       .range = {0, 10'000'000},
       .words = {"none"},
       .help = "How many times the labels are permuted, to test each method against chance"},
      {.name = "keep_scores",
       .type = flag,
       .fallback = false,
       .help = "Store each test row's scores, for ROC curves and exports"},
      {.name = "timeout", .range = positive, .help = "The seconds after which one result is failed"},
      {.name = "memory",
       .type = text,
       .help = "The memory budget, such as 512M or 4G; what the machine allows if not set"},
      {.name = "plugins", .type = text_list, .help = "Further plugin libraries, or folders of them"}};
  return declared;
}

}  // namespace cleave::config
