// Making Gabbro's allocations fail, and adding up their sizes, through Kokkos Tools.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <string_view>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace gabbro::test {

/// Watches the allocations whose labels start with `prefix`, while it exists.
class Allocations {
 public:
  /// Those numbered from `first_failing` to `last_failing` throw. The first is 0.
  explicit Allocations(std::string_view prefix, int first_failing = 0, int last_failing = -1) {
    state() = {prefix, first_failing, last_failing};
    Kokkos::Tools::Experimental::set_allocate_data_callback(
        [](Kokkos::Profiling::SpaceHandle, const char* label, const void* memory, std::uint64_t bytes) {
          State& s = state();
          if (!s.covers(label)) return;
          const int number = s.count++;
          if (number >= s.first_failing && number <= s.last_failing) fail(memory);
          s.bytes += static_cast<std::int64_t>(bytes);
          s.peak_bytes = std::max(s.peak_bytes, s.bytes - s.freed_bytes);
        });
    Kokkos::Tools::Experimental::set_deallocate_data_callback(
        [](Kokkos::Profiling::SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
          if (state().covers(label)) state().freed_bytes += static_cast<std::int64_t>(bytes);
        });
  }
  ~Allocations() { Kokkos::Tools::Experimental::set_callbacks({}); }
  Allocations(const Allocations&) = delete;
  Allocations& operator=(const Allocations&) = delete;

  int count() const { return state().count; }
  std::int64_t bytes() const { return state().bytes; }
  std::int64_t held_bytes() const { return state().bytes - state().freed_bytes; }
  std::int64_t peak_bytes() const { return state().peak_bytes; }

 private:
  /// Kokkos has allocated by now, and so that memory is lost.
  [[noreturn]] static void fail([[maybe_unused]] const void* memory) {
#ifdef __SANITIZE_ADDRESS__
    __lsan_ignore_object(memory);
#endif
    throw std::bad_alloc();
  }

  struct State {
    std::string_view prefix;
    int first_failing = 0, last_failing = -1, count = 0;
    std::int64_t bytes = 0, freed_bytes = 0, peak_bytes = 0;

    bool covers(std::string_view label) const { return label.substr(0, prefix.size()) == prefix; }
  };
  static State& state() {
    static State one;
    return one;
  }
};

}  // namespace gabbro::test
