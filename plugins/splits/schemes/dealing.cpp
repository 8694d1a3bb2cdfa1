#include "dealing.hpp"

#include <numeric>

namespace cleave::splits {

Tickets tickets_in_turn(std::size_t rows, std::size_t folds) {
  Tickets tickets(rows);
  std::uint32_t fold = 0;
  for (std::uint32_t& ticket : tickets) {
    ticket = fold;
    fold = fold + 1 == folds ? 0 : fold + 1;
  }
  return tickets;
}

std::vector<std::uint32_t> deal_shuffled(const Population& rows, Tickets tickets, Random& random) {
  const std::vector<std::size_t> sizes = rows.class_sizes();
  std::vector<std::size_t> next(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), next.begin(), std::size_t{0});
  for (std::size_t k = 0; k < sizes.size(); ++k)
    random.shuffle(std::span(tickets).subspan(next[k], sizes[k]));
  std::vector<std::uint32_t> parts(rows.size());
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = tickets[next[rows.labels[i]]++];
  return parts;
}

}  // namespace cleave::splits
