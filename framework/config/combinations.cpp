#include "config/limits.hpp"
#include "config/stage.hpp"
#include "config/values.hpp"

#include <cleave/random.hpp>

#include <fmt/core.h>

#include <set>

namespace cleave::config {
namespace {

struct Dial {
  std::size_t stage = 0;
  const Axis* axis = nullptr;
  std::string label;
};

using Positions = std::vector<std::size_t>;  // one for each dial

std::string axis_name(const Stage& stage, const Axis& axis) {
  return axis.setting.value_or(stage.values[axis.parameter].first);
}

// "ridge"; if another list has that name, "mse.ridge"; if that is taken too, with the stage's number.
std::string axis_label(const std::vector<Stage>& stages, std::size_t stage, const Axis& axis) {
  const std::string name = axis_name(stages[stage], axis);
  bool shares_name = false;
  for (std::size_t other = 0; other < stages.size(); ++other) {
    for (const Axis& rival : stages[other].axes) {
      if (other == stage || axis_name(stages[other], rival) != name) continue;
      if (stages[other].name == stages[stage].name)
        return fmt::format("{}{}.{}", stages[stage].name, stage + 1, name);
      shares_name = true;
    }
  }
  return shares_name ? stages[stage].name + "." + name : name;
}

// How many of the tuned combinations are visited.
std::size_t checked_tuned_count(const std::vector<Stage>& stages, const Draw& draw) {
  std::size_t points = 1;
  std::size_t candidates = 1;
  for (const Stage& stage : stages) {
    for (const Axis& axis : stage.axes) {
      (axis.tuned ? candidates : points) *= axis.values.size();
      candidates = std::min(candidates, draw.count.value_or(candidates));
      if (points * candidates <= max_combinations) continue;
      throw InputError(
          stage.where,
          fmt::format("the grid and tune lists give more than {} combinations", max_combinations),
          axis.tuned
              ? "every list multiplies the work: shorten them, or draw some with `tuning: {candidates: 50}`"
              : "every list multiplies the work: shorten them");
    }
  }
  return candidates;
}

// Moves on as an odometer does, and says whether there was a next combination.
bool turn(const std::vector<Dial>& dials, Positions& positions) {
  for (std::size_t i = dials.size(); i-- > 0;) {
    if (++positions[i] < dials[i].axis->values.size()) return true;
    positions[i] = 0;
  }
  return false;
}

std::set<Positions> draw_positions(const std::vector<Dial>& dials, std::size_t count, std::uint64_t seed) {
  Random random(seed);
  std::set<Positions> drawn;
  while (drawn.size() < count) {
    Positions positions;
    for (const Dial& dial : dials) positions.push_back(random.below(dial.axis->values.size()));
    drawn.insert(std::move(positions));
  }
  return drawn;
}

Choice choose(Stage& stage, const Dial& dial, std::size_t position) {
  const Axis& axis = *dial.axis;
  auto& [parameter, held] = stage.values[axis.parameter];
  Choice choice{dial.stage, parameter, dial.label, axis.values[position], axis.setting};
  if (axis.automatic) choice.position = position;
  if (!axis.setting) {
    held = choice.value;
    return choice;
  }
  Value::Map settings = held.map();
  for (auto& [key, value] : settings) {
    if (key == *axis.setting) value = choice.value;
  }
  held = std::move(settings);
  // The plugin gets the text, but results show a number as one.
  if (const auto number = choice.value.is_text() ? decimal_number(choice.value.text()) : std::nullopt)
    choice.value = *number;
  return choice;
}

}  // namespace

void for_each_combination(std::vector<Stage>& stages, bool tuned, const Draw& draw,
                          const std::function<void(const Combination&)>& visit) {
  const std::size_t tuned_count = checked_tuned_count(stages, draw);
  std::vector<Dial> dials;
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    for (const Axis& axis : stages[stage].axes) {
      if (axis.tuned == tuned) dials.push_back({stage, &axis, axis_label(stages, stage, axis)});
    }
  }
  const auto visit_at = [&](const Positions& positions) {
    Combination combination;
    for (std::size_t i = 0; i < dials.size(); ++i) {
      combination.choices.push_back(choose(stages[dials[i].stage], dials[i], positions[i]));
      combination.suffix +=
          fmt::format("{}{}={}", i == 0 ? '[' : ',', dials[i].label, dials[i].axis->names[positions[i]]);
    }
    if (!dials.empty()) combination.suffix += ']';
    visit(combination);
  };
  if (tuned && draw.count) {
    for (const Positions& positions : draw_positions(dials, tuned_count, draw.seed)) visit_at(positions);
    return;
  }
  Positions positions(dials.size());
  do {
    visit_at(positions);
  } while (turn(dials, positions));
}

}  // namespace cleave::config
