#include "config/declarations.hpp"

#include "config/limits.hpp"

namespace cleave::config {

const std::vector<Parameter>& tuning_settings() {
  static const std::vector<Parameter> declared{
      {.name = "rule",
       .type = Parameter::Type::word,
       .fallback = "best",
       .words = {"best", "one_se"},
       .help = "Take the best candidate, or the earliest within one standard error of it"},
      {.name = "candidates",
       .type = Parameter::Type::integer,
       .range = {1, max_combinations},
       .help = "Try only this many combinations, drawn with the seed"}};
  return declared;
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
      {.name = "keep_weights",
       .type = flag,
       .fallback = false,
       .help = "Store each fold's linear weights, for `cleave features`"},
      {.name = "timeout", .range = positive, .help = "The seconds after which one result is failed"},
      {.name = "memory",
       .type = text,
       .help = "The memory budget, such as 512M or 4G; what the machine allows if not set"},
      {.name = "plugins", .type = text_list, .help = "Further plugin libraries, or folders of them"}};
  return declared;
}

}  // namespace cleave::config
