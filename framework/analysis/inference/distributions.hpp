#pragma once

#include <cstddef>

namespace cleave {

// The probability of exceeding x, accurate far into the tail.
double student_tail(double x, double degrees);
double chi_squared_tail(double x, double degrees);
double normal_tail(double x);

// The probability of at most `heads` in tosses of a fair coin.
double fair_coin_cdf(std::size_t heads, std::size_t tosses);

// The x that Student's distribution exceeds with the given probability.
double student_critical(double tail, double degrees);

// The x that the range of `count` standard normal draws exceeds with the given probability.
double normal_range_critical(double tail, std::size_t count);

}  // namespace cleave
