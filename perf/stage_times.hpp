// The time of each stage of an eigensolver or an SVD, from the library's Kokkos Tools regions.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace gabbro::tester {

/// Runs `call` with a fence at both ends of each region, and returns the seconds of the named stages, which
/// are 0 for those that it skips. While a tool is loaded, it runs nothing and returns no stages.
std::vector<std::pair<std::string, double>> stage_times(const std::function<void()>& call,
                                                        const std::vector<std::string>& names);

}  // namespace gabbro::tester
