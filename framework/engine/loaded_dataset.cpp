#include "engine/loaded_dataset.hpp"

#include "tabular/load.hpp"

#include <cleave/dataset.hpp>
#include <cleave/random.hpp>

#include <unistd.h>

#include <fstream>

namespace cleave {
namespace {

// Resident memory that no file backs.
std::size_t private_memory() {
  std::size_t size = 0;
  std::size_t resident = 0;
  std::size_t shared = 0;
  std::ifstream("/proc/self/statm") >> size >> resident >> shared;
  return (resident - shared) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

LoadedTable::LoadedTable(const Component& source, bool reuse)
    : memory(private_memory()), table(load_table(*source.create<Dataset>())), data(table, reuse) {
  memory = std::max(private_memory(), memory) - memory;
}

LoadedDataset::LoadedDataset(std::shared_ptr<const LoadedTable> loaded, Validation validation,
                             std::uint64_t seed)
    : loaded_(std::move(loaded)),
      validation_(std::move(validation)),
      seed_(seed),
      rows_(validated_rows(table(), validation_)) {}

const Repeat& LoadedDataset::SharedRepeat::get() const {
  return *repeat_.get([this] {
    return std::make_unique<const Repeat>(dataset_.table(), dataset_.loaded().data, dataset_.rows_,
                                          dataset_.validation_, dataset_.seed_, number_);
  });
}

std::shared_ptr<const LoadedDataset::SharedRepeat> LoadedDataset::repeat(std::size_t number) const {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const SharedRepeat> shared = repeats_[number].lock();
  if (!shared) repeats_[number] = shared = std::make_shared<const SharedRepeat>(*this, number);
  return shared;
}

void LoadedDataset::for_each_permuted_repeat(std::size_t permutation,
                                             const std::function<void(const Repeat&)>& visit) const {
  const LabelShuffler& shuffler = shuffler_.get([this] { return LabelShuffler(population(), validation_); });
  const std::uint64_t seed = derive_seed(~seed_, permutation);
  const LabelledRows data = loaded_->data.relabelled(shuffler.shuffled(seed));
  for (std::size_t number = 0; number < validation_.repeats; ++number)
    visit(Repeat(table(), data, rows_, validation_, seed, number));
}

}  // namespace cleave
