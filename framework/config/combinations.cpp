#include "config/limits.hpp"
#include "config/stage.hpp"

#include <fmt/core.h>

namespace cleave::config {
namespace {

struct Dial {
  std::size_t stage = 0;
  const Axis* axis = nullptr;
  std::string label;
  std::size_t position = 0;
};

// "ridge"; if another list has that name, "mse.ridge"; if that is taken too, with the stage's number.
std::string axis_label(const std::vector<Stage>& stages, std::size_t stage, const Axis& axis) {
  const std::string& name = stages[stage].values[axis.parameter].first;
  bool shares_name = false;
  for (std::size_t other = 0; other < stages.size(); ++other) {
    for (const Axis& rival : stages[other].axes) {
      if (other == stage || stages[other].values[rival.parameter].first != name) continue;
      if (stages[other].name == stages[stage].name)
        return fmt::format("{}{}.{}", stages[stage].name, stage + 1, name);
      shares_name = true;
    }
  }
  return shares_name ? stages[stage].name + "." + name : name;
}

void check_combination_count(const std::vector<Stage>& stages) {
  std::size_t count = 1;
  for (const Stage& stage : stages) {
    for (const Axis& axis : stage.axes) {
      count *= axis.values.size();
      if (count <= max_combinations) continue;
      throw InputError(
          stage.where,
          fmt::format("the grid and tune lists give more than {} combinations", max_combinations),
          "every list multiplies the work: shorten them");
    }
  }
}

// Moves on as an odometer does, and says whether there was a next combination.
bool turn(std::vector<Dial>& dials) {
  for (std::size_t i = dials.size(); i-- > 0;) {
    if (++dials[i].position < dials[i].axis->values.size()) return true;
    dials[i].position = 0;
  }
  return false;
}

}  // namespace

void for_each_combination(std::vector<Stage>& stages, bool tuned,
                          const std::function<void(const Combination&)>& visit) {
  check_combination_count(stages);
  std::vector<Dial> dials;
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    for (const Axis& axis : stages[stage].axes) {
      if (axis.tuned == tuned) dials.push_back({stage, &axis, axis_label(stages, stage, axis)});
    }
  }
  do {
    Combination combination;
    for (const Dial& dial : dials) {
      auto& entry = stages[dial.stage].values[dial.axis->parameter];
      entry.second = dial.axis->values[dial.position];
      combination.choices.push_back({dial.stage, entry.first, dial.label, entry.second});
      combination.suffix += fmt::format("{}{}={}", &dial == dials.data() ? '[' : ',', dial.label,
                                        dial.axis->names[dial.position]);
    }
    if (!dials.empty()) combination.suffix += ']';
    visit(combination);
  } while (turn(dials));
}

}  // namespace cleave::config
