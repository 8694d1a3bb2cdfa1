#include "fitting.hpp"

#include "engine/chain.hpp"
#include "support/scratch.hpp"

#include <cleave/random.hpp>

#include <algorithm>
#include <map>
#include <sstream>

namespace cleave::family {
namespace {

Registry& standard_registry() {
  static Registry registry = Registry::standard();
  return registry;
}

Chain parse_chain(const std::string& yaml) {
  const std::string config = "datasets: {d: synthetic}\nmethods: {m: " + yaml + "}\n";
  return parse_experiment(config, "test.yaml", standard_registry()).methods.at(0).candidates.at(0).chain;
}

struct InputsAsScores : Model {
  arma::mat scores(const arma::mat& rows) const override { return rows; }
};

struct PassThrough : Classifier {
  ModelPtr fit(const Sample& /*sample*/) const override { return std::make_shared<InputsAsScores>(); }
};

const Diagnostic* find_diagnostic(const Model& model, const std::string& key) {
  for (const Diagnostic& diagnostic : model.diagnostics()) {
    if (diagnostic.key == key) return &diagnostic;
  }
  return nullptr;
}

}  // namespace

Shape Data::shape() const {
  return {rows.n_cols, rows.n_rows,
          static_cast<std::size_t>(*std::max_element(labels.begin(), labels.end())) + 1};
}

arma::mat Data::rows_of(ClassId k) const { return rows.cols(arma::find(arma::Col<ClassId>(labels) == k)); }

arma::rowvec Data::signs() const {
  return 2 * arma::conv_to<arma::rowvec>::from(arma::Col<ClassId>(labels) == 1) - 1;
}

arma::mat Data::within_scatter() const {
  arma::mat scatter(rows.n_rows, rows.n_rows);
  for (std::size_t k = 0; k < shape().classes; ++k) {
    const arma::mat members = rows_of(static_cast<ClassId>(k));
    scatter += arma::cov(members.t(), 1) * static_cast<double>(members.n_cols);
  }
  return scatter;
}

arma::mat Data::between_scatter() const {
  return arma::cov(rows.t(), 1) * static_cast<double>(rows.n_cols) - within_scatter();
}

Data example(const std::string& name) {
  std::istringstream file(testing::read_file(testing::source_path("configs/data/" + name + ".csv")));
  std::vector<double> cells;
  std::vector<std::string> names;
  std::map<std::string, ClassId> classes;
  std::string line;
  for (std::getline(file, line); std::getline(file, line);) {
    std::istringstream numbers(line.substr(0, line.rfind(',')));
    for (std::string cell; std::getline(numbers, cell, ',');) cells.push_back(std::stod(cell));
    names.push_back(line.substr(line.rfind(',') + 1));
    classes[names.back()] = 0;
  }
  Data data{arma::mat(cells.data(), cells.size() / names.size(), names.size()), {}};
  for (const std::string& label : names) {
    data.labels.push_back(static_cast<ClassId>(std::distance(classes.begin(), classes.find(label))));
  }
  return data;
}

Data blobs(std::size_t rows, std::size_t features, std::size_t classes, std::uint64_t seed) {
  Random random(seed);
  arma::mat means(features, classes);
  for (double& entry : means) entry = 0.7 * random.normal();
  Data data{arma::mat(features, rows), {}};
  for (std::size_t i = 0; i < rows; ++i) {
    data.labels.push_back(static_cast<ClassId>(i % classes));
    const double common = random.normal();
    for (std::size_t j = 0; j < features; ++j)
      data.rows(j, i) = means(j, i % classes) + common + random.normal();
  }
  return data;
}

Data exclusive_or() { return {{{0, 1, 0, 1}, {0, 1, 1, 0}}, {0, 0, 1, 1}}; }

std::shared_ptr<const Classifier> chain(const std::string& yaml) {
  return BuiltChain(parse_chain(yaml), standard_registry()).classifier();
}

std::unique_ptr<Classifier> bare_classifier(const std::string& yaml) {
  return parse_chain(yaml).back().create<Classifier>();
}

ModelPtr fit(const std::string& yaml, const Data& data) { return chain(yaml)->fit(data.sample()); }

ModelPtr reloaded(const Model& model) { return standard_registry().loader().model(model.save()); }

arma::mat coefficients(const Model& model, std::size_t features) {
  const arma::vec bias = model.scores(arma::zeros(features, 1));
  const arma::mat weights = model.scores(arma::eye(features, features)).each_col() - bias;
  return arma::join_rows(weights, bias).t();
}

ModelPtr fit_wrapper(const std::string& yaml, const Data& data) {
  return parse_chain("[" + yaml + ", majority]").front().create<Wrapper>()->fit(data.sample(), PassThrough());
}

double accuracy(const Model& model, const Data& data) {
  const arma::Col<ClassId> predicted(model.decide(model.scores(data.rows)));
  return static_cast<double>(arma::accu(predicted == arma::Col<ClassId>(data.labels))) /
         static_cast<double>(predicted.n_elem);
}

double number(const Model& model, const std::string& key) {
  const Diagnostic* found = find_diagnostic(model, key);
  if (found == nullptr) throw std::runtime_error("no diagnostic " + key);
  return std::get<double>(found->value);
}

std::string text(const Model& model, const std::string& key) {
  const Diagnostic* found = find_diagnostic(model, key);
  return found == nullptr ? "" : std::get<std::string>(found->value);
}

double largest_gap(const arma::mat& a, const arma::mat& b) {
  const arma::mat gaps = arma::abs(a - b);
  return gaps.is_finite() ? gaps.max() : HUGE_VAL;
}

}  // namespace cleave::family
