// What the Fortran symbols of one precision are written with. Each checks its arguments by LAPACK's numbers,
// and names what it reads and writes.
#pragma once

#include <interfaces/drop_in/precision.hpp>

#include "call.hpp"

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
