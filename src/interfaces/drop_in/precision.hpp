// The scalar of one precision's Fortran symbols, and their options.
#pragma once

#include <algorithm>
#include <gabbro/detail/matrix.hpp>

#define GABBRO_QUOTE(letter) #letter
#define GABBRO_EXPAND_AND_QUOTE(letter) GABBRO_QUOTE(letter)
#define GABBRO_JOIN(letter, name) letter##name##_
#define GABBRO_EXPAND_AND_JOIN(letter, name) GABBRO_JOIN(letter, name)
#define GABBRO_THIS_PRECISION GABBRO_EXPAND_AND_JOIN(GABBRO_PRECISION, precision)

namespace gabbro::drop_in {
inline namespace GABBRO_THIS_PRECISION {

inline constexpr char letter = GABBRO_EXPAND_AND_QUOTE(GABBRO_PRECISION)[0];
using R = std::conditional_t<letter == 'd' || letter == 'z', double, float>;
using T = std::conditional_t<GABBRO_IS_COMPLEX != 0, Kokkos::complex<R>, R>;
using Char = const char&;
using Int = const int&;

constexpr Index by_scalar(Index if_real, Index if_complex) {
  return detail::is_complex<T> ? if_complex : if_real;
}

inline bool is(char option, const char* letters) {
  const char capital = option >= 'a' && option <= 'z' ? static_cast<char>(option - 'a' + 'A') : option;
  while (*letters != '\0' && *letters != capital) ++letters;
  return *letters != '\0';
}
inline Uplo as_uplo(char uplo) { return is(uplo, "L") ? Uplo::Lower : Uplo::Upper; }
inline Side as_side(char side) { return is(side, "L") ? Side::Left : Side::Right; }
inline Diag as_diag(char diag) { return is(diag, "U") ? Diag::Unit : Diag::NonUnit; }
inline Op as_op(char op) { return is(op, "N") ? Op::NoTrans : is(op, "T") ? Op::Trans : Op::ConjTrans; }
inline bool spans(int ld, int rows) { return ld >= std::max(rows, 1); }

}  // namespace GABBRO_THIS_PRECISION
}  // namespace gabbro::drop_in
