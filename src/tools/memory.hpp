// Whether an allocation would fit, which gabbro-solve, the tester and the tests ask beforehand.
#pragma once

#include <cmath>
#include <cstdlib>
#include <gabbro/detail/context.hpp>
#include <iomanip>
#include <sstream>

namespace gabbro::memory {

/// Its message, such as "needs 8.0 GiB of device memory, but 3.2 GiB are available", is what CTest skips on.
struct Shortage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr double gib = 1 << 30;

/// What GABBRO_TEST_MEMORY allows.
inline double allowed_bytes() {
  const char* text = std::getenv("GABBRO_TEST_MEMORY");
  if (text == nullptr || *text == '\0') return HUGE_VAL;
  char* end = nullptr;
  const double value = std::strtod(text, &end);
  if (*end != '\0' || !(value >= 0))
    throw std::runtime_error(std::string("GABBRO_TEST_MEMORY is '") + text + "' but must be a number of GiB");
  return value * gib;
}

/// A GPU's free memory, or all of the host's.
inline double available_bytes(bool is_on_host) {
  if (is_on_host) return detail::available_bytes<Kokkos::DefaultHostExecutionSpace>();
  return detail::available_bytes<Kokkos::DefaultExecutionSpace>();
}

/// Throws Shortage unless this much is available and allowed.
inline void require(double bytes, bool is_on_host) {
  const double available = std::min(available_bytes(is_on_host), allowed_bytes());
  if (bytes <= available) return;
  std::ostringstream message;
  message << std::fixed << std::setprecision(2) << "needs " << bytes / gib << " GiB of "
          << (is_on_host ? "host" : "device") << " memory, but " << available / gib << " GiB are available";
  throw Shortage(message.str());
}

template <class Space>
void require(double bytes) {
  require(bytes, Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible);
}
template <class Space>
double available_bytes() {
  return available_bytes(Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible);
}

}  // namespace gabbro::memory
