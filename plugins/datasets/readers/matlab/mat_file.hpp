#pragma once

#include "plain_file.hpp"
#include "whole_names.hpp"

#include <cleave/raw_table.hpp>

#include <matio.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace cleave::readers {

struct MatVariable {
  enum class Kind { numbers, texts, other };

  std::vector<std::string> path;  // its name, then the fields that lead to it within a struct
  Kind kind = Kind::other;
  std::size_t rows = 0;
  std::size_t columns = 0;  // 1 for a matrix of characters, which has a text in each row
  double bytes = 0;         // that reading it takes, with the rest of its struct

  std::string name() const;
  bool is_matrix() const { return kind == Kind::numbers && rows > 1 && columns > 1; }
  bool is_vector_of(std::size_t length) const {
    return kind != Kind::other && std::min(rows, columns) == 1 && std::max(rows, columns) == length;
  }
};

// The variables of a MATLAB file, through matio.
class MatFile {
 public:
  explicit MatFile(const Input& input);

  const std::vector<MatVariable>& variables() const { return variables_; }

  // Numbers keep their type and MATLAB's order. Texts come as one column.
  RawTable read(const MatVariable& variable, bool transposed) const;

 private:
  void add_variable(matvar_t* described, std::vector<std::string> path, double bytes);

  std::scoped_lock<std::mutex> lock_;  // matio has one log for the process
  const Input& input_;
  PlainFile plain_;
  WholeNames whole_names_;
  std::unique_ptr<mat_t, int (*)(mat_t*)> file_{nullptr, Mat_Close};
  std::vector<MatVariable> variables_;
};

}  // namespace cleave::readers
