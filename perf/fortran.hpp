// Calls any subroutine of the Fortran BLAS or LAPACK, after a declaration of one line.
#pragma once

#include <algorithm>
#include <cstddef>
#include <gabbro/detail/matrix.hpp>
#include <tuple>
#include <utility>
#include <vector>

/// Declares a subroutine by its real and its complex name. After GABBRO_LAPACK(sygst, hegst), which goes in a
/// named namespace, xhegst<T>(arguments) is lapack::call on ssygst, dsygst, chegst or zhegst.
#define GABBRO_LAPACK(real, complex)                                                                  \
  extern "C" void s##real##_();                                                                       \
  extern "C" void d##real##_();                                                                       \
  extern "C" void c##complex##_();                                                                    \
  extern "C" void z##complex##_();                                                                    \
  template <class T, class... Arguments>                                                              \
  int x##complex(Arguments&&... arguments) {                                                          \
    return gabbro::lapack::call<T>(                                                                   \
        gabbro::lapack::pick<T>(s##real##_, d##real##_, c##complex##_, z##complex##_), arguments...); \
  }

namespace gabbro::lapack {

using C = Kokkos::complex<float>;
using Z = Kokkos::complex<double>;

inline char letter(Side side) { return side == Side::Left ? 'L' : 'R'; }
inline char letter(Uplo uplo) { return uplo == Uplo::Lower ? 'L' : 'U'; }
inline char letter(Op op) { return op == Op::NoTrans ? 'N' : op == Op::Trans ? 'T' : 'C'; }
inline char letter(Diag diag) { return diag == Diag::Unit ? 'U' : 'N'; }

template <class T, class... Routines>
auto pick(Routines*... sdcz) {
  return std::get<(detail::is_complex<T> ? 2 : 0) + (sizeof(detail::Real<T>) == 8 ? 1 : 0)>(
      std::make_tuple(sdcz...));
}

/// Column-major matrices, as the BLAS and the GPU vendors take them.
template <class T>
struct ColumnMajor {
  T* data;
  int rows, cols, ld;
  Index count = 1;
  T** pointers = nullptr;  ///< to each matrix, on the device

  ColumnMajor operator[](Index b) const { return {data + b * ld * cols, rows, cols, ld}; }
  int cols_of(Op op) const { return op == Op::NoTrans ? cols : rows; }
};

/// Stands where a subroutine takes info, which the call then returns.
struct ReturnedInfo {};
inline constexpr ReturnedInfo info;

/// This thread's workspace, with enough for blocks of 64 rows or columns of this length.
template <class T>
std::vector<T>& work(int longest) {
  static thread_local std::vector<T> kept;
  kept.resize(std::max<std::size_t>(kept.size(), 128 * static_cast<std::size_t>(longest) + 8192));
  return kept;
}

template <class A, class... Types>
inline constexpr bool is_one_of = (std::is_same_v<A, Types> || ...);

/// The one or two Fortran arguments that an argument of `call` stands for.
template <class T, class A>
auto expand(A& argument, [[maybe_unused]] int* returned) {
  using R = detail::Real<T>;
  using Plain = std::remove_const_t<A>;
  if constexpr (is_one_of<Plain, ReturnedInfo>) {
    return std::make_tuple(returned);
  } else if constexpr (std::is_enum_v<Plain>) {
    return std::make_tuple(letter(argument));
  } else if constexpr (is_one_of<Plain, ColumnMajor<T>>) {
    return std::make_tuple(argument.data, argument.ld);
  } else if constexpr (is_one_of<A, std::vector<T>, std::vector<R>, std::vector<int>>) {
    return std::make_tuple(argument.data(), static_cast<int>(argument.size()));
  } else if constexpr (is_one_of<Plain, Index>) {
    return std::make_tuple(static_cast<int>(argument));
  } else {
    static_assert(
        is_one_of<Plain, char, int, T, R, int*, T*, R*, const int*, const T*, const R*>,
        "gabbro::lapack::call: an argument has a type that a subroutine of this precision cannot take");
    return std::make_tuple(argument);
  }
}

template <class A>
auto* address(A& value) {
  if constexpr (std::is_pointer_v<A>) {
    return value;
  } else {
    return &value;
  }
}

template <std::size_t... String, class... Types>
void call_with_lengths(void (*subroutine)(), std::index_sequence<String...> /*strings*/,
                       Types*... addresses) {
  // GCC may drop the arguments if it can see that the subroutine was declared without any.
  void (*const volatile hidden)() = subroutine;
  reinterpret_cast<void (*)(Types * ..., decltype(String)...)>(hidden)(addresses..., (0 * String + 1)...);
}

/// Calls a subroutine as Fortran does: everything by address, and then the length of each string.
///
/// A number, a char or an enumerator is an input, so an output needs a pointer. A ColumnMajor stands for A
/// and lda, and a std::vector for work and lwork. Nothing checks the number or the order of the arguments.
template <class T, class... Arguments>
int call(void (*subroutine)(), Arguments&... arguments) {
  int returned = 0;
  const auto with_values = [subroutine](auto... values) {
    constexpr std::size_t strings = (0 + ... + (is_one_of<decltype(values), char> ? 1 : 0));
    call_with_lengths(subroutine, std::make_index_sequence<strings>(), address(values)...);
  };
  std::apply(with_values, std::tuple_cat(expand<T>(arguments, &returned)...));
  return returned;
}

}  // namespace gabbro::lapack
