// The time of each stage of an eigensolver, from the library's Kokkos Tools regions.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace gabbro::tester {

/// Runs `call` with a fence at both ends of each region, and returns the seconds of every stage, which are 0
/// for those that it skips. While a tool is loaded, it runs nothing and returns no stages.
std::vector<std::pair<std::string, double>> stage_times(const std::function<void()>& call);

}  // namespace gabbro::tester
