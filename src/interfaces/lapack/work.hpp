// LAPACK's `work` and `lwork`. Gabbro uses neither, but a call may yet be passed on with them.
#pragma once

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <gabbro/detail/matrix.hpp>
#include <limits>
#include <optional>

#include <interfaces/drop_in/routine.hpp>

namespace gabbro::drop_in {

/// The reference LAPACK's workspace is `count` vectors for each column of a block. Programs rely on that:
/// SciPy's ldl refuses an answer under n.
constexpr Index blocks_of(Index width, Index count) { return width * std::max<Index>(count, 1); }

/// Its workspace for the triangular factor of a block of reflectors.
inline constexpr Index triangular_factor = 65 * 64;

/// A problem's size. A query has none that would let it be passed on unseen.
constexpr Index unless_query(int lwork, Index size) {
  return lwork == -1 ? std::numeric_limits<Index>::max() : size;
}

inline Index unless_query(std::initializer_list<int> lengths, Index size) {
  for (const int length : lengths) size = unless_query(length, size);
  return size;
}

/// T may also be the type of `rwork` or `iwork`.
template <class T>
struct Work {
  using R = detail::Real<T>;

  T* work;
  int lwork, position;  ///< The latter is that of lwork among the arguments.
  Index min, optimal;

  bool is_query() const { return lwork == -1; }

  /// Where the reference's minimum overflows, as syevd's does from n = 32767, any query's answer is enough.
  Rule rule() const {
    constexpr Index largest_float_answer = INT_MAX - 127;
    return {position, is_query() || lwork >= std::clamp<Index>(min, 1, largest_float_answer)};
  }

  /// Rounded up, but no further than an integer can hold.
  void answer() const {
    const Index size = std::clamp<Index>(optimal, 1, INT_MAX);
    auto rounded = static_cast<R>(size);
    if constexpr (std::is_floating_point_v<R>) {
      if (static_cast<Index>(rounded) < size) rounded = std::nextafter(rounded, 2 * rounded);
      if (static_cast<Index>(rounded) > INT_MAX) rounded = std::nextafter(rounded, R(0));
    }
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

/// `work` with an `rwork` or an `iwork` whose length is an argument too. A query of one is a query of all.
template <class T>
struct Works {
  Work<T> work;
  std::optional<Work<detail::Real<T>>> rwork{};
  std::optional<Work<int>> iwork{};

  bool is_query() const {
    return work.is_query() || (rwork && rwork->is_query()) || (iwork && iwork->is_query());
  }
  Rule rule() const {
    Rule first_broken{0, true};
    for_each([&](const auto& array) {
      if (first_broken.holds && !is_query()) first_broken = array.rule();
    });
    return first_broken;
  }
  void answer() const {
    for_each([](const auto& array) { array.answer(); });
  }
  void raise_answer() const {
    for_each([](const auto& array) { array.raise_answer(); });
  }

 private:
  template <class F>
  void for_each(const F& f) const {
    f(work);
    if (rwork) f(*rwork);
    if (iwork) f(*iwork);
  }
};

}  // namespace gabbro::drop_in
