// What the drop-in keeps for the whole process: Kokkos, its settings, its counts, and room on the device.
#pragma once

#include <cstddef>
#include <gabbro/types.hpp>
#include <initializer_list>
#include <mutex>

namespace gabbro::drop_in {

/// A routine's name without its letter, and that letter.
struct Name {
  char letter;
  const char* routine;
};

/// The argument at this position, counted from 1, must meet a condition.
struct Rule {
  int position;
  bool holds;
};

/// Reports the first rule that is broken to xerbla_, and returns LAPACK's info.
int check(Name name, std::initializer_list<Rule> rules);

/// Starts Kokkos, unless the program has.
void start();

/// Whether a problem of this size goes to the device.
bool repays_transfer(Index size);

void count(Name name, bool was_on_device);

/// LAPACK has no way to report this, and returning would pass off the input as the result.
[[noreturn]] void give_up(Name name, const char* reason);

/// One call's turn on the device, and its memory there.
class DeviceRoom {
 public:
  DeviceRoom();
  ~DeviceRoom();
  DeviceRoom(const DeviceRoom&) = delete;
  DeviceRoom& operator=(const DeviceRoom&) = delete;

  void* take(std::size_t bytes);

 private:
  std::unique_lock<std::mutex> turn_;
  std::size_t taken_ = 0;
};

}  // namespace gabbro::drop_in
