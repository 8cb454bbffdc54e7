// From C's letters, pointers and sizes to the arguments of the C++ routines, for one scalar.
#pragma once

#include <algorithm>
#include <cstring>
#include <gabbro/gabbro.hpp>
#include <interfaces/c/queue.hpp>

#define GABBRO_JOIN(letter, name) gabbro_##letter##name
#define GABBRO_EXPAND_AND_JOIN(letter, name) GABBRO_JOIN(letter, name)
#define GABBRO_C_NAME(name) GABBRO_EXPAND_AND_JOIN(GABBRO_PRECISION, name)
#define GABBRO_THIS_PRECISION GABBRO_C_NAME(precision)

// For names that start with `sy` or `or` if real, and with `he` or `un` if complex.
#if GABBRO_IS_COMPLEX
#define GABBRO_HERMITIAN(name) GABBRO_C_NAME(he##name)
#define GABBRO_ORTHOGONAL(name) GABBRO_C_NAME(un##name)
#else
#define GABBRO_HERMITIAN(name) GABBRO_C_NAME(sy##name)
#define GABBRO_ORTHOGONAL(name) GABBRO_C_NAME(or ##name)
#endif

namespace gabbro::c {
inline namespace GABBRO_THIS_PRECISION {

namespace scalars {
using s = float;
using d = double;
using c = gabbro_complex_float;
using z = gabbro_complex_double;
}  // namespace scalars

/// The scalar as C has it, and as Kokkos does.
using C = scalars::GABBRO_PRECISION;
using R = decltype(std::real(C()));
using T = std::conditional_t<std::is_same_v<C, R>, R, Kokkos::complex<R>>;

/// The option whose place in its enum is that of the letter in `letters`.
template <class Option>
Option option(const char* name, char letter, std::string_view letters) {
  const auto place =
      letters.find(letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter);
  if (place != std::string_view::npos) return static_cast<Option>(place);
  const std::string given =
      letter > ' ' && letter <= '~' ? std::string{'\'', letter, '\''} : std::to_string(letter);
  throw Error(name + (" is " + given) + " but must be one of " + std::string(letters));
}
inline Side as_side(char side) { return option<Side>("side", side, "LR"); }
inline Uplo as_uplo(char uplo) { return option<Uplo>("uplo", uplo, "LU"); }
inline Op as_op(char trans) { return option<Op>("trans", trans, "NTC"); }
inline Diag as_diag(char diag) { return option<Diag>("diag", diag, "NU"); }
inline Job as_job(char jobz) { return option<Job>("jobz", jobz, "NV"); }
inline Norm as_norm(char norm) {
  const Norm norms[] = {Norm::Max, Norm::One, Norm::One, Norm::Inf, Norm::Frobenius, Norm::Frobenius};
  return norms[option<int>("norm", norm, "M1OIFE")];
}

/// How many singular vectors a job asks for. `letters` is a leading part of "NSA".
inline Index vectors_for(const char* name, char job, std::string_view letters, Index thin, Index all) {
  const Index counts[] = {0, thin, all};
  return counts[option<int>(name, job, letters)];
}

/// What Kokkos has in place of C's type.
template <class Given>
using ValueOf = detail::Native<Given>;

/// Where a result goes on the host.
template <class Result>
Result& place_for(const char* name, Result* pointer) {
  if (pointer == nullptr) throw Error(std::string(name) + " is null");
  return *pointer;
}

template <class Given>
auto number(const char* name, const Given* pointer) {
  ValueOf<Given> value;
  std::memcpy(static_cast<void*>(&value), &place_for(name, pointer), sizeof(value));
  return value;
}

/// A caller's array: `count` matrices of rows x cols.
template <class Value>
struct Array {
  Value* data;
  Index rows, cols, ld, stride, count;

  template <class Given>
  Array(const char* name, Given* given, Index m, Index n, Index leading, Index between = 0,
        Index matrices = 1)
      : data(reinterpret_cast<Value*>(given)),
        rows(m),
        cols(n),
        ld(leading),
        stride(between),
        count(matrices) {
    const auto refuse = [&](const std::string& reason) { throw Error(name + reason); };
    using std::to_string;
    if (count < 0) throw Error("count is " + to_string(count) + " but must not be negative");
    if (m < 0 || n < 0)
      refuse(" is " + to_string(m) + " x " + to_string(n) + " but no extent may be negative");
    if (ld < m) refuse(" has " + to_string(m) + " rows but a leading dimension of " + to_string(ld));
    if (m == 0 || n == 0 || count == 0) return;
    if (given == nullptr) refuse(" is null");
    if (reinterpret_cast<std::uintptr_t>(given) % alignof(Value) != 0)
      refuse(" must be aligned to " + to_string(alignof(Value)) + " bytes");
  }

  template <class Exec, class Data>
  using View = Kokkos::View<Data, Kokkos::LayoutStride, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;

  template <class Exec>
  auto matrix(const Exec& /*exec*/) const {
    return View<Exec, Value**>(data, Kokkos::LayoutStride(rows, 1, cols, ld));
  }
  template <class Exec>
  auto transposed(const Exec& /*exec*/) const {
    return View<Exec, Value**>(data, Kokkos::LayoutStride(cols, ld, rows, 1));
  }
  template <class Exec>
  auto vector(const Exec& /*exec*/) const {
    return View<Exec, Value*>(data, Kokkos::LayoutStride(rows, 1));
  }
  /// A vector for each matrix.
  template <class Exec>
  auto vectors(const Exec& /*exec*/) const {
    return View<Exec, Value**>(data, Kokkos::LayoutStride(count, stride, rows, 1));
  }
};

template <class Given>
using ArrayOf = Array<ValueOf<Given>>;

/// With `op`, the matrix for which op(A) is m x n.
template <class Exec, class Given>
auto matrix(const Exec& exec, const char* name, Given* a, Index m, Index n, Index ld, Op op = Op::NoTrans) {
  if (op != Op::NoTrans) std::swap(m, n);
  return ArrayOf<Given>(name, a, m, n, ld).matrix(exec);
}

template <class Exec, class Given>
auto vector(const Exec& exec, const char* name, Given* x, Index length) {
  return ArrayOf<Given>(name, x, length, 1, length).vector(exec);
}

inline Index off_diagonal(Index n, Index distance = 1) { return std::max(n, distance) - distance; }

inline Index bandwidth(const char* name, Index diagonals) {
  if (diagonals < 0) throw Error(name + (" is " + std::to_string(diagonals)) + " but must not be negative");
  return diagonals;
}

// The rows of band storage: without pivoting, with it, and of one triangle.
inline Index band_rows(Index kl, Index ku) { return bandwidth("kl", kl) + bandwidth("ku", ku) + 1; }
inline Index pivoted_band_rows(Index kl, Index ku) { return kl + band_rows(kl, ku); }
inline Index band_rows(Index kd) { return bandwidth("kd", kd) + 1; }

template <class Exec, class Int>
auto pivots(const Exec& exec, Int* ipiv, Index count) {
  return Array<Int>("ipiv", ipiv, count, 1, count).vector(exec);
}

/// One value in the queue's memory, such as an info or a norm.
template <class Exec, class Value>
auto value_at(const Exec& /*exec*/, Value* value) {
  return Kokkos::View<Value, typename Exec::memory_space, Kokkos::MemoryUnmanaged>(value);
}

}  // namespace GABBRO_THIS_PRECISION
}  // namespace gabbro::c
