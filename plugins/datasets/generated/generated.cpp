// Datasets that need no file.

#include <cleave/dataset.hpp>
#include <cleave/entry.hpp>
#include <cleave/memory.hpp>
#include <cleave/parallel.hpp>
#include <cleave/random.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>

namespace cleave {
namespace {

class InlineDataset : public Dataset {
 public:
  explicit InlineDataset(Parameters& parameters)
      : InlineDataset(parameters.value({.name = "rows",
                                        .type = Parameter::Type::text_rows,
                                        .required = true,
                                        .help = "A list of cells for each row"}),
                      parameters) {}

  RawTable read() const override { return table_of("inline rows", rows_); }

  std::optional<RawTable> read_test(const Precedent& /*training*/) const override {
    return test_.is_null() ? std::nullopt : std::optional(table_of("inline test rows", test_));
  }

 private:
  InlineDataset(Value rows, Parameters& parameters)
      : Dataset(column_rules(parameters)),
        rows_(std::move(rows)),
        names_(parameters.value(
            {.name = "columns", .type = Parameter::Type::text_list, .help = "The columns' names"})),
        test_(parameters.value({.name = "test",
                                .type = Parameter::Type::text_rows,
                                .help = "Separate test rows, for `predefined` validation"})) {}

  RawTable table_of(std::string title, const Value& rows) const {
    std::vector<std::vector<std::string>> cells;
    for (const Value& row : rows.list()) cells.push_back(row.texts());
    return text_table(std::move(title), names_.is_null() ? std::vector<std::string>() : names_.texts(),
                      std::move(cells));
  }

  Value rows_;
  Value names_;
  Value test_;
};

// Marsaglia's polar method, which needs no cosine and one logarithm for two draws. For (u, v) uniform in the
// unit disc and s = u^2 + v^2, u and v times sqrt(-2 log(s) / s) are independent standard normals.
class NormalPairs {
 public:
  void fill(Random& random, double spread, std::span<double> draws) {
    while (!draws.empty()) {
      if (next_ == count_) random = draw_pairs(random, draws.size());
      const std::size_t taken = std::min(draws.size(), count_ - next_);
      for (std::size_t i = 0; i < taken; ++i) draws[i] = spread * ready_[next_ + i];
      next_ += taken;
      draws = draws.subspan(taken);
    }
  }

 private:
  static constexpr std::size_t most_pairs = 256;

  // Gives back `random` after only what `wanted` draws need. Each step has a loop without a branch to itself,
  // so that the processor works on several pairs at once.
  Random draw_pairs(Random random, std::size_t wanted) {
    const std::size_t pairs = std::min(most_pairs, (wanted + 1) / 2);
    for (std::size_t i = 0; i < pairs;) {
      const double u = ready_[2 * i] = 2 * random.uniform() - 1;
      const double v = ready_[2 * i + 1] = 2 * random.uniform() - 1;
      const double s = squares_[i] = u * u + v * v;
      i += static_cast<std::size_t>(s < 1) & static_cast<std::size_t>(s > 0);
    }
    for (std::size_t i = 0; i < pairs; ++i) logs_[i] = std::log(squares_[i]);
    for (std::size_t i = 0; i < pairs; ++i) {
      const double scale = std::sqrt(-2 * logs_[i] / squares_[i]);
      ready_[2 * i] *= scale;
      ready_[2 * i + 1] *= scale;
    }
    next_ = 0;
    count_ = 2 * pairs;
    return random;
  }

  std::array<double, 2 * most_pairs> ready_{};
  std::array<double, most_pairs> squares_{};
  std::array<double, most_pairs> logs_{};
  std::size_t next_ = 0;
  std::size_t count_ = 0;
};

// Row i is of class i mod K. Features past those that a shape uses are noise.
class SyntheticDataset : public Dataset {
 public:
  explicit SyntheticDataset(Parameters& parameters)
      : shape_(parameters.choice<Shape>("shape",
                                        {{"gaussians", Shape::gaussians},
                                         {"xor", Shape::exclusive_or},
                                         {"rings", Shape::rings},
                                         {"spirals", Shape::spirals}},
                                        "How the classes lie")),
        rows_(parameters.count("rows", 200, {.low = 2, .high = max_rows},
                               "Rows, shared equally between the classes")),
        features_(parameters.count("features", 2, {.low = 1, .high = max_columns},
                                   "Features; those that the shape does not use are noise")),
        classes_(parameters.count("classes", 2, {.low = 2, .high = max_rows}, "Classes, called 1, 2, 3...")),
        separation_(parameters.number(
            "separation", 3, non_negative,
            "For gaussians, the distance between neighbouring means, in standard deviations")),
        noise_(parameters.number("noise", 0.1, non_negative,
                                 "For the other shapes, the standard deviation around them")),
        turns_(parameters.number("turns", 1.5, positive, "For spirals, the turns of each arm")),
        test_rows_(parameters.count("test_rows", 0, {.low = 0, .high = max_rows},
                                    "Rows in a separate test set, for `predefined` validation")),
        seed_(parameters.count("seed", 0, non_negative, "The seed of the draws")) {
    if (shape_ != Shape::gaussians && features_ < 2) throw InputError("this shape needs at least 2 features");
    if (shape_ == Shape::exclusive_or && classes_ != 2) throw InputError("xor has exactly 2 classes");
    if (rows_ < classes_) throw InputError("`rows` must be at least `classes`");
  }

  RawTable read() const override { return draw(rows_, derive_seed(seed_, 0)); }

  std::optional<RawTable> read_test(const Precedent& /*training*/) const override {
    return test_rows_ == 0 ? std::nullopt : std::optional(draw(test_rows_, derive_seed(seed_, 1)));
  }

  std::optional<Outline> outline() const override {
    // A smaller table is soon drawn, and one past the memory is refused at once.
    if (rows_ * features_ < slow_cells || rows_ * features_ > memory_limit() / sizeof(double))
      return std::nullopt;
    // Without noise a feature can be constant.
    if (test_rows_ > 0 || (shape_ != Shape::gaussians && noise_ == 0)) return std::nullopt;
    Outline known{features_, {}, std::vector<ClassId>(rows_)};
    for (std::size_t k = 1; k <= classes_; ++k) known.classes.push_back(std::to_string(k));
    for (std::size_t i = 0; i < rows_; ++i) known.labels[i] = static_cast<ClassId>(i % classes_);
    return known;
  }

 private:
  enum class Shape { gaussians, exclusive_or, rings, spirals };

  static constexpr std::size_t many_cells = std::size_t{1} << 18U;
  static constexpr std::size_t slow_cells = std::size_t{1} << 28U;
  static constexpr double full_turn = 2 * std::numbers::pi;

  RawTable draw(std::size_t rows, std::uint64_t seed) const {
    const std::size_t block = std::clamp<std::size_t>(many_cells / features_, 1, 256);
    const CellBuffer cells({"synthetic"}, rows, features_);
    const double spread = shape_ == Shape::gaussians ? 1 : noise_;
    std::vector<double> labels(rows);
    parallel_for((rows + block - 1) / block, [&](std::size_t b) {
      Random random(derive_seed(seed, b));
      NormalPairs pairs;
      for (std::size_t i = b * block; i < std::min(rows, (b + 1) * block); ++i) {
        labels[i] = static_cast<double>(i % classes_ + 1);
        // The first rows, and so all of a small table, follow Random::normal.
        const std::span row(cells.row(i), features_);
        if (i * features_ < many_cells) {
          std::ranges::generate(row, [&] { return spread * random.normal(); });
        } else {
          pairs.fill(random, spread, row);
        }
        add_shape(i, random, row.data());
      }
    });
    RawTable table = number_table("synthetic", cells.matrix(rows));
    table.labels = std::make_shared<const RawTable>(number_table("synthetic", Matrix(1, std::move(labels))));
    return table;
  }

  static void add_polar(double radius, double angle, double* row) {
    row[0] += radius * std::cos(angle);
    row[1] += radius * std::sin(angle);
  }

  void add_shape(std::size_t i, Random& random, double* row) const {
    const std::size_t label = i % classes_;
    const double phase = full_turn * static_cast<double>(label) / static_cast<double>(classes_);
    if (shape_ == Shape::gaussians) {
      add_mean(label, phase, row);
    } else if (shape_ == Shape::exclusive_or) {  // the corners (±1, ±1); class 1 has equal signs
      const double x = i / 2 % 2 == 0 ? 1 : -1;
      row[0] += x;
      row[1] += label == 0 ? x : -x;
    } else if (shape_ == Shape::rings) {
      add_polar(static_cast<double>(label + 1), full_turn * random.uniform(), row);
    } else {  // the radius grows by 1 with each turn
      const double turns = turns_ * std::sqrt(random.uniform());
      add_polar(turns, phase + full_turn * turns, row);
    }
  }

  // On an axis each, so that all are equally far apart. With too few axes, on a circle or a line.
  void add_mean(std::size_t label, double phase, double* row) const {
    if (features_ >= classes_) {
      row[label] += separation_ / std::numbers::sqrt2;
    } else if (features_ >= 2) {
      add_polar(separation_ / (2 * std::sin(std::numbers::pi / static_cast<double>(classes_))), phase, row);
    } else {
      row[0] += separation_ * static_cast<double>(label);
    }
  }

  Shape shape_;
  std::size_t rows_;
  std::size_t features_;
  std::size_t classes_;
  double separation_;
  double noise_;
  double turns_;
  std::size_t test_rows_;
  std::uint64_t seed_;
};

}  // namespace
}  // namespace cleave

CLEAVE_PLUGIN(registry) {
  registry.add<cleave::InlineDataset>("inline", "Rows written in the config");
  registry.add<cleave::SyntheticDataset>("synthetic", "Seeded Gaussians, XOR, rings or spirals");
}
