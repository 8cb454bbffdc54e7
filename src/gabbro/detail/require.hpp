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

template <class... Words>
void require(bool holds, const char* routine, const Words&... words) {
  if (!holds) throw Error(sentence("gabbro::", routine, ": ", words...));
}

}  // namespace gabbro::detail
