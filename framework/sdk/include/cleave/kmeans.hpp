#pragma once

#include <cleave/sample.hpp>

#include <armadillo>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cleave {

struct Clustering {
  arma::mat centres;  // a column each
  std::size_t iterations = 0;
  bool converged = false;
};

// Lloyd's k-means on the weighted rows at `positions`, from a k-means++ start. Of very many rows it draws
// kmeans_rows(count), which place the centres nearly as well. Throws Infeasible for fewer rows than centres.
Clustering kmeans(const Sample& sample, std::vector<std::uint32_t> positions, std::size_t count,
                  std::uint64_t seed);

std::size_t kmeans_rows(std::size_t count);
std::size_t kmeans_bytes(std::size_t rows, std::size_t features, std::size_t count);

}  // namespace cleave
