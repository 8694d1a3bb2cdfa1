#include "neighbors.hpp"

#include <algorithm>
#include <stdexcept>

namespace cleave::nearest {
namespace {

// Squared distances within this factor are tied: scaling the features rounds equal ones apart.
constexpr double tie = 1 + 1e-10;

}  // namespace

void Neighbors::offer(double distance, const Voters& voters, std::size_t voter) {
  const Entry entry{distance, voters.weights[voter], voters.labels[voter]};
  if (entries_.empty()) entries_.reserve(static_cast<std::size_t>(std::min(places_, 256.0)) + 4);
  const auto place = std::find_if(entries_.rbegin(), entries_.rend(), [&entry](const Entry& other) {
    return other.distance <= entry.distance &&
           (other.distance < entry.distance || other.label <= entry.label);
  });
  if (place != entries_.rend() && place->distance == distance && place->label == entry.label) {
    place->weight += entry.weight;
  } else {
    entries_.insert(place.base(), entry);
  }
  total_weight_ += entry.weight;
  if (total_weight_ < places_) return;

  std::size_t last = entries_.size() - 1;
  for (double spare = total_weight_ - places_; last > 0 && spare >= entries_[last].weight; --last)
    spare -= entries_[last].weight;
  radius_ = std::min(radius_, entries_[last].distance * tie);
  for (; entries_.back().distance > radius_; entries_.pop_back()) total_weight_ -= entries_.back().weight;
}

void Neighbors::withdraw(ClassId label, double weight) {
  const auto own = std::find_if(entries_.begin(), entries_.end(), [label](const Entry& entry) {
    return entry.distance == 0 && entry.label == label;
  });
  if (own != entries_.end() && (own->weight -= weight) <= 0) entries_.erase(own);
}

void Neighbors::vote(std::size_t k, std::span<double> shares) const {
  const auto places = static_cast<double>(k);
  double filled = 0;
  const auto last = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
    return (filled += entry.weight) * tie >= places;
  });
  if (last == entries_.end()) throw std::runtime_error("a distance between rows is not finite");

  double left = places;
  auto tied = entries_.begin();
  for (; tied->distance * tie < last->distance; ++tied) left -= tied->weight;
  double tied_weight = 0;
  auto end = tied;
  for (; end != entries_.end() && end->distance <= last->distance * tie; ++end) tied_weight += end->weight;
  // Summing whole weights before dividing keeps equal votes exactly equal.
  for (auto entry = entries_.begin(); entry != end; ++entry)
    shares[entry->label] += entry->weight * (entry < tied ? tied_weight : left);
  for (double& share : shares) share /= places * tied_weight;
}

}  // namespace cleave::nearest
