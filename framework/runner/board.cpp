#include "runner/board.hpp"

#include <sys/mman.h>

#include <atomic>
#include <chrono>

namespace cleave::runner {
namespace {

constexpr std::size_t slot_bytes = 64;  // a cache line each
constexpr std::size_t board_bytes = max_threads * slot_bytes;

// The same in all the machine's processes.
double board_time() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

int new_board_file() {
  const int file = checked(memfd_create("cleave", MFD_CLOEXEC), "memfd_create");
  checked(ftruncate(file, board_bytes), "ftruncate");
  return file;
}

}  // namespace

struct alignas(slot_bytes) Board::Slot {
  std::atomic<double> began;  // 0 while the lane is idle
  Place place;
};

Board::Board() : Board(new_board_file()) {}

Board::Board(int inherited)
    : file_(inherited),
      slots_(
          static_cast<Slot*>(mmap(nullptr, board_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, inherited, 0))) {
  checked(slots_ == MAP_FAILED ? -1 : 0, "mmap");
}

Board::~Board() { munmap(slots_, board_bytes); }

void Board::begin(std::size_t lane, const Place& place) {
  slots_[lane].place = place;
  slots_[lane].began = board_time();
}

void Board::end(std::size_t lane) { slots_[lane].began = 0; }

std::vector<Place> Board::running(double seconds) const {
  const double latest = board_time() - seconds;
  std::vector<Place> places;
  for (std::size_t lane = 0; lane < max_threads; ++lane) {
    const double began = slots_[lane].began;
    const Place place = slots_[lane].place;
    if (began > 0 && began <= latest && began == slots_[lane].began) places.push_back(place);
  }
  return places;
}

}  // namespace cleave::runner
