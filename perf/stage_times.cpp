#include "stage_times.hpp"

#include <Kokkos_Core.hpp>
#include <map>

namespace gabbro::tester {
namespace {

/// Holds the region callbacks while it lives. They take no state of their own, so they find it in `active`.
struct RegionClock {
  static inline RegionClock* active = nullptr;
  Kokkos::Timer timer;
  std::vector<std::string> open;
  std::map<std::string, double> seconds;

  RegionClock() {
    active = this;
    Kokkos::Tools::Experimental::set_push_region_callback([](const char* name) {
      Kokkos::fence();
      active->open.emplace_back(name);
      active->seconds[name] -= active->timer.seconds();
    });
    Kokkos::Tools::Experimental::set_pop_region_callback([] {
      Kokkos::fence();
      active->seconds[active->open.back()] += active->timer.seconds();
      active->open.pop_back();
    });
  }
  ~RegionClock() {
    Kokkos::Tools::Experimental::set_push_region_callback(nullptr);
    Kokkos::Tools::Experimental::set_pop_region_callback(nullptr);
    active = nullptr;
  }
  RegionClock(const RegionClock&) = delete;
  RegionClock& operator=(const RegionClock&) = delete;
};

}  // namespace

std::vector<std::pair<std::string, double>> stage_times(const std::function<void()>& call,
                                                        const std::vector<std::string>& names) {
  if (Kokkos::Profiling::profileLibraryLoaded()) return {};
  std::vector<std::pair<std::string, double>> stages;
  stages.reserve(names.size());
  RegionClock regions;
  call();
  for (const auto& name : names) stages.emplace_back(name, regions.seconds["gabbro::stage::" + name]);
  return stages;
}

}  // namespace gabbro::tester
