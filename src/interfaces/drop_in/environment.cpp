#include "environment.hpp"

#include <atomic>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "routine.hpp"

namespace gabbro::drop_in {
namespace {

const char* nonempty(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr && *text != '\0' ? text : nullptr;
}

}  // namespace

std::optional<Index> given_threshold() {
  const char* text = nonempty("GABBRO_LAPACK_THRESHOLD");
  if (text == nullptr) return {};
  const char* end = text + std::strlen(text);
  Index given = -1;
  if (std::from_chars(text, end, given).ptr == end && given >= 0) return given;
  static std::atomic<bool> has_warned{false};
  if (!has_warned.exchange(true))
    std::fprintf(stderr,
                 "%s: GABBRO_LAPACK_THRESHOLD is '%s' but must be a whole number from 0 up; it is "
                 "ignored\n",
                 library.name, text);
  return {};
}

const char* log_path() { return nonempty("GABBRO_LAPACK_LOG"); }

}  // namespace gabbro::drop_in
