// What one multiprocessor can hold at once, for each compute capability. From the CUDA Programming Guide.
#pragma once

#include <gabbro/detail/scalar.hpp>

namespace gabbro::detail::on_cuda {

struct Capability {
  int number;  ///< 86 for 8.6
  int blocks, threads, shared_kilobytes;

  /// How many such teams fit. Kokkos and the driver add to each team's scratch.
  constexpr int residents(int team_threads, std::size_t team_scratch) const {
    const int shared_bytes = static_cast<int>(team_scratch) + 8 * team_threads + 1280;
    return min(min(blocks, threads / team_threads), shared_kilobytes * 1024 / shared_bytes);
  }
};

// clang-format off
inline constexpr Capability capabilities[] = {
    { 50, 32, 2048,  64}, { 52, 32, 2048,  96}, { 53, 32, 2048,  64},
    { 60, 32, 2048,  64}, { 61, 32, 2048,  96},
    { 70, 32, 2048,  96}, { 72, 32, 2048,  96}, { 75, 16, 1024,  64},
    { 80, 32, 2048, 164}, { 86, 16, 1536, 100}, { 87, 16, 1536, 164}, { 89, 24, 1536, 100},
    { 90, 32, 2048, 228},
    {100, 32, 2048, 228},
    {120, 24, 1536, 100}};
// clang-format on

// The row that bounds the launches: that of Kokkos' architecture, or one with no higher limit.
#if defined(KOKKOS_ARCH_BLACKWELL100)
inline constexpr int compiled_capability = 100;
#elif defined(KOKKOS_ARCH_HOPPER90)
inline constexpr int compiled_capability = 90;
#elif defined(KOKKOS_ARCH_ADA89) || defined(KOKKOS_ARCH_BLACKWELL120)
inline constexpr int compiled_capability = 89;
#elif defined(KOKKOS_ARCH_AMPERE86) || defined(KOKKOS_ARCH_AMPERE87)
inline constexpr int compiled_capability = 86;
#elif defined(KOKKOS_ARCH_AMPERE80)
inline constexpr int compiled_capability = 80;
#elif defined(KOKKOS_ARCH_VOLTA70) || defined(KOKKOS_ARCH_VOLTA72)
inline constexpr int compiled_capability = 70;
#else
inline constexpr int compiled_capability = 75;
#endif

/// One that the table lacks gets the least of each column.
constexpr Capability capability(int number) {
  for (const Capability& known : capabilities) {
    if (known.number == number) return known;
  }
  return {number, 16, 1024, 64};
}

constexpr bool fits_every_capability(int team_threads, std::size_t team_scratch) {
  bool fits = true;
  for (const Capability& each : capabilities) fits = fits && each.residents(team_threads, team_scratch) > 0;
  return fits;
}

}  // namespace gabbro::detail::on_cuda
