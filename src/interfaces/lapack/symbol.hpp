// What the Fortran symbols of one precision are written with. Each checks its arguments by LAPACK's numbers,
// and names what it reads and writes.
#pragma once

#include "call.hpp"

#define GABBRO_QUOTE(letter) #letter
#define GABBRO_EXPAND_AND_QUOTE(letter) GABBRO_QUOTE(letter)
#define GABBRO_JOIN(letter, name) letter##name##_
#define GABBRO_EXPAND_AND_JOIN(letter, name) GABBRO_JOIN(letter, name)
#define GABBRO_THIS_PRECISION GABBRO_EXPAND_AND_JOIN(GABBRO_PRECISION, precision)
#define GABBRO_SYMBOL(name) extern "C" void GABBRO_EXPAND_AND_JOIN(GABBRO_PRECISION, name)

// For names that start with `sy` or `or` if real, and with `he` or `un` if complex.
#if GABBRO_IS_COMPLEX
#define GABBRO_HERMITIAN(name) GABBRO_SYMBOL(he##name)
#define GABBRO_ORTHOGONAL(name) GABBRO_SYMBOL(un##name)
#else
#define GABBRO_HERMITIAN(name) GABBRO_SYMBOL(sy##name)
#define GABBRO_ORTHOGONAL(name) GABBRO_SYMBOL(or ##name)
#endif

// For arguments that only the complex routines have.
#if GABBRO_IS_COMPLEX
#define GABBRO_IF_COMPLEX(...) __VA_ARGS__,
#else
#define GABBRO_IF_COMPLEX(...)
#endif

/// Given a problem's size and all of the enclosing symbol's arguments, passes the call on and returns, or
/// else declares `call`. It comes first, since a small LAPACK call takes only tens of nanoseconds.
#define GABBRO_CALL(size, ...)                                      \
  static Routine routine(__func__);                                 \
  if (routine.passes_on(size)) return routine.pass_on(__VA_ARGS__); \
  const auto forward = [&] { routine.pass_on(__VA_ARGS__); };       \
  const Call<T> call(routine, size, std::cref(forward))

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
