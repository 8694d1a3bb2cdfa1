#pragma once

// The values in matio's variables. `title` names the variable in messages.

#include <cleave/matrix.hpp>

#include <matio.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace cleave::readers {

using MatOwner = std::shared_ptr<matvar_t>;

// The cells of a cell array or the fields of a struct, of which any may be null.
std::span<matvar_t* const> members_of(const matvar_t& variable);

// `owner` holds the variable. A dense matrix is not copied.
Matrix numbers_of(const std::string& title, const MatOwner& owner, const matvar_t& variable, bool transposed);

// One for each cell of a cell array, or for each row of characters.
std::vector<std::string> texts_of(const std::string& title, const matvar_t& variable);

}  // namespace cleave::readers
