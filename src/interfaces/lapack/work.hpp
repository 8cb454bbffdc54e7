// LAPACK's `work` and `lwork`. Gabbro uses neither, but a call may yet be passed on with them.
#pragma once

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <gabbro/detail/matrix.hpp>
#include <limits>

#include "routine.hpp"

namespace gabbro::drop_in {

/// The reference LAPACK's workspace is `count` vectors for each column of a block. Programs rely on that:
/// SciPy's ldl refuses an answer under n.
constexpr Index blocks_of(Index width, Index count) { return width * std::max<Index>(count, 1); }

/// A problem's size. A query has none that would let it be passed on unseen.
constexpr Index unless_query(int lwork, Index size) {
  return lwork == -1 ? std::numeric_limits<Index>::max() : size;
}

template <class T>
struct Work {
  using R = detail::Real<T>;

  T* work;
  int lwork, position;  ///< The latter is that of lwork among the arguments.
  Index min, optimal;

  bool is_query() const { return lwork == -1; }
  Rule rule() const { return {position, is_query() || lwork >= std::max<Index>(min, 1)}; }

  /// Rounded up, but no further than an integer can hold.
  void answer() const {
    const Index size = std::min<Index>(optimal, INT_MAX);
    auto rounded = static_cast<R>(size);
    if (static_cast<Index>(rounded) < size) rounded = std::nextafter(rounded, 2 * rounded);
    if (static_cast<Index>(rounded) > INT_MAX) rounded = std::nextafter(rounded, R(0));
    const T first(rounded);
    std::memcpy(static_cast<void*>(work), &first, sizeof(T));
  }

  /// An older LAPACK rounds its answer to the nearest float, or lets it overflow.
  void raise_answer() const {
    R given = 0;
    std::memcpy(&given, static_cast<const void*>(work), sizeof(R));
    if (given < static_cast<double>(optimal)) answer();
  }
};

}  // namespace gabbro::drop_in
