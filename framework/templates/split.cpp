#include <cleave/plugin.hpp>

namespace {

// Trains on rows drawn at random, and tests on the rest. A group is drawn as a whole.
class Subsample : public cleave::Splitter {
 public:
  explicit Subsample(cleave::Parameters& parameters)
      : share_(parameters.number("share", 0.632, {0.01, 0.99}, "The share of the rows that is trained on")),
        repeats_(parameters.count("repeats", 10, {1, 1000}, "How many times they are drawn")) {}

  cleave::SplitTraits traits() const override { return {.repeats = repeats_}; }

  // Called for each repeat, and inside each training set if the config names it under `tuning`.
  cleave::Splits split(const cleave::Population& rows, cleave::Random& random) const override {
    const bool has_groups = !rows.groups.empty();
    std::vector<bool> is_drawn(has_groups ? rows.groups.count : rows.size());
    if (is_drawn.size() < 2) throw cleave::Infeasible("a split needs two rows or groups");
    const auto count = static_cast<std::size_t>(share_ * static_cast<double>(is_drawn.size()));
    std::vector<std::size_t> order(is_drawn.size());
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
    random.shuffle(order);
    for (std::size_t i = 0; i < std::max<std::size_t>(count, 1); ++i) is_drawn[order[i]] = true;

    std::vector<cleave::Splits::Fold> folds(1);
    for (std::uint32_t row = 0; row < rows.size(); ++row)
      (is_drawn[has_groups ? rows.groups.of_row[row] : row] ? folds[0].training : folds[0].test)
          .push_back(row);
    return cleave::Splits::of_rows(rows.size(), folds);
  }

 private:
  double share_;
  std::size_t repeats_;
};

}  // namespace

CLEAVE_PLUGIN(registry) { registry.add<Subsample>("my_plugin", "Random training rows, without stratifying"); }
