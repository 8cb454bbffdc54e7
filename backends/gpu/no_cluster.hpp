// The names of cuda/cluster.hpp, for a device whose teams cannot write each other's scratch.
#pragma once

#include <backend.hpp>

namespace gabbro::detail::GABBRO_BACKEND::backend {

inline constexpr int max_cluster_teams = 0;

template <class Message>
class Cluster;

template <class Kernel>
int largest_cluster(const Exec& exec) = delete;

template <class Kernel>
void launch_cluster(const char* label, const Exec& exec, int teams, Kernel kernel) = delete;

}  // namespace gabbro::detail::GABBRO_BACKEND::backend
