// What the Fortran symbols of one precision are written with. Each checks its arguments by LAPACK's numbers,
// and names what it reads and writes. The lengths that Fortran passes after the last argument are not needed.
#pragma once

#include "stage.hpp"

#define GABBRO_QUOTE(letter) #letter
#define GABBRO_EXPAND_AND_QUOTE(letter) GABBRO_QUOTE(letter)
#define GABBRO_JOIN(letter, name) letter##name##_
#define GABBRO_EXPAND_AND_JOIN(letter, name) GABBRO_JOIN(letter, name)
#define GABBRO_THIS_PRECISION GABBRO_EXPAND_AND_JOIN(GABBRO_PRECISION, precision)
#define GABBRO_SYMBOL(name) extern "C" void GABBRO_EXPAND_AND_JOIN(GABBRO_PRECISION, name)

namespace gabbro::drop_in {
inline namespace GABBRO_THIS_PRECISION {

inline constexpr char letter = GABBRO_EXPAND_AND_QUOTE(GABBRO_PRECISION)[0];
using R = std::conditional_t<letter == 'd' || letter == 'z', double, float>;
using T = std::conditional_t<GABBRO_IS_COMPLEX != 0, Kokkos::complex<R>, R>;
using Char = const char&;
using Int = const int&;

inline bool is(char option, const char* letters) {
  const char capital = option >= 'a' && option <= 'z' ? static_cast<char>(option - 'a' + 'A') : option;
  return capital != '\0' && std::strchr(letters, capital) != nullptr;
}
inline Uplo as_uplo(char uplo) { return is(uplo, "L") ? Uplo::Lower : Uplo::Upper; }
inline Side as_side(char side) { return is(side, "L") ? Side::Left : Side::Right; }
inline Diag as_diag(char diag) { return is(diag, "U") ? Diag::Unit : Diag::NonUnit; }
inline Op as_op(char op) { return is(op, "N") ? Op::NoTrans : is(op, "T") ? Op::Trans : Op::ConjTrans; }
inline bool spans(int ld, int rows) { return ld >= std::max(rows, 1); }

/// Checks the rules, and then runs the work unless `is_empty`.
template <class Work>
void call(const char* routine, int& info, std::initializer_list<Rule> rules, bool is_empty, Index size,
          const Work& work) {
  info = check({letter, routine}, rules);
  if (info == 0 && !is_empty) run<T>({letter, routine}, size, work);
}

template <class Work>
void call_offloaded(const char* routine, int& info, std::initializer_list<Rule> rules, bool is_empty,
                    Index size, const Work& work) {
  info = check({letter, routine}, rules);
  if (info == 0 && !is_empty) info = run_offloaded<T>({letter, routine}, size, work);
}

/// Says how much workspace a routine wants, and returns whether that was all that the caller asked.
inline bool answers_query(T* work, int lwork, int wanted) {
  const T answer(static_cast<R>(wanted));
  if (lwork == -1 || lwork >= wanted) std::memcpy(static_cast<void*>(work), &answer, sizeof(T));
  return lwork == -1;
}

}  // namespace GABBRO_THIS_PRECISION
}  // namespace gabbro::drop_in
