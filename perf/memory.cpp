#include "memory.hpp"

#include <algorithm>
#include <cmath>
#include <core/host_memory.hpp>
#include <cstdlib>
#include <gabbro/config.hpp>
#include <iomanip>
#include <sstream>
#if GABBRO_HAS_GPU
#include <runtime.hpp>
#endif

namespace gabbro::memory {
namespace {

constexpr double gib = 1 << 30;

double allowed_bytes() {
  const char* text = std::getenv("GABBRO_TEST_MEMORY");
  if (text == nullptr || *text == '\0') return HUGE_VAL;
  char* end = nullptr;
  const double value = std::strtod(text, &end);
  if (*end != '\0' || !(value >= 0))
    throw std::runtime_error(std::string("GABBRO_TEST_MEMORY is '") + text + "' but must be a number of GiB");
  return value * gib;
}

}  // namespace

double free_bytes([[maybe_unused]] bool is_on_host) {
#if GABBRO_HAS_GPU
  if (!is_on_host) return static_cast<double>(runtime::free_bytes());
#endif
  return detail::free_host_bytes();
}

void require(double bytes, bool is_on_host) {
  const double free = std::max(0.0, std::min(free_bytes(is_on_host), allowed_bytes()));
  if (bytes <= free) return;
  std::ostringstream message;
  message << std::fixed << std::setprecision(2) << "needs " << bytes / gib << " GiB of "
          << (is_on_host ? "host" : "device") << " memory, but " << free / gib << " GiB are free";
  throw Shortage(message.str());
}

}  // namespace gabbro::memory
