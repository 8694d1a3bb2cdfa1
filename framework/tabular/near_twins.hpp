#pragma once

#include "tabular/encoding.hpp"

#include <cleave/matrix.hpp>

#include <span>

namespace cleave::tabular {

// Whether half of the `copied` rows have a twin among the `distinct` ones that differs in just one of the
// file's columns, other than free text. Rows of coarse columns have, and repeat by nature. Very many copied
// rows are judged by a sample.
bool mostly_have_near_twins(const Matrix& values, const Encoding& encoding, std::vector<RowId> copied,
                            std::span<const RowId> distinct);

}  // namespace cleave::tabular
