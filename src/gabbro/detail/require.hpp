// How the library words a gabbro::Error.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <sstream>

namespace gabbro::detail {

inline std::ostream& operator<<(std::ostream& out, const Argument& a) {
  return out << a.name << " is " << a.rows << " x " << a.cols;
}

/// The same in any locale.
template <class... Words>
std::string sentence(const Words&... words) {
  std::ostringstream message;
  message.imbue(std::locale::classic());
  (message << ... << words);
  return message.str();
}

/// Out of line, so that a check which passes costs only its comparison.
template <class... Words>
[[noreturn, gnu::noinline, gnu::cold]] void throw_error(const char* routine, const Words&... words) {
  throw Error(sentence("gabbro::", routine, ": ", words...));
}

template <class... Words>
[[gnu::always_inline]] inline void require(bool holds, const char* routine, const Words&... words) {
  if (!holds) throw_error(routine, words...);
}

}  // namespace gabbro::detail
