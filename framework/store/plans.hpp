#pragma once

#include "engine/plan.hpp"
#include "store/connection.hpp"

namespace cleave::store {

// The tables that say what was asked for.

// Stores the plan unless it is there already.
Id store_plan(Connection& database, const Plan& plan);
// Without its memory estimates, which belong to a machine. Its parts agree with one another, so that no
// reader has to check an index or a list's length again.
Plan read_plan(Connection& database, Id id);

}  // namespace cleave::store
