// Routines on many matrices at once. Every call is queued on exec and does not wait.
//
// A batch is a rank-3 View As(b, i, j) in any layout, or what `strided` or `pointers` returns.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/describe.hpp>
#include <gabbro/detail/entries.hpp>

namespace gabbro::batched {

/// Column-major matrices in memory that the caller owns. Made by `strided` or `pointers`.
template <class T>
struct RawBatch {
  detail::Batch<T> batch;
};

/// `count` matrices of m x n, where element (i, j) of matrix b is data[b * stride + i + j * ld].
/// The execution space that they are given to must be able to reach `data`.
template <class T>
RawBatch<T> strided(T* data, Index m, Index n, Index ld, Index stride, Index count) {
  detail::check_raw_batch("batched::strided", data, m, n, ld, count);
  return {{{data, m, n, 1, ld}, count, stride}};
}

/// `count` matrices of m x n, where element (i, j) of matrix b is array[b][i + j * ld].
/// The execution space that they are given to must be able to reach both the array and the matrices.
template <class T>
RawBatch<T> pointers(T* const* array, Index m, Index n, Index ld, Index count) {
  detail::check_raw_batch("batched::pointers", array, m, n, ld, count);
  return {{{nullptr, m, n, 1, ld}, count, 0, array}};
}

/// Factors each m x n matrix as A = L U in place, without pivoting: U on and above the diagonal, and L,
/// whose unit diagonal is not stored, below it. This is stable only for matrices that need no pivoting,
/// such as diagonally dominant or positive definite ones.
///
/// `infos`, a rank-1 View of int with an entry per matrix, becomes 0, or k if U(k, k), counted from 1, is
/// the first pivot that is exactly zero. Elimination then goes on without dividing by it, as LAPACK's
/// getf2 does.
template <class Exec, class AView, class InfoView>
void getrf_nopiv(const Exec& exec, const AView& As, const InfoView& infos) {
  using T = detail::ScalarOf<AView>;
  GABBRO_REQUIRE_BUILT("batched::getrf_nopiv", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::getrf_nopiv", "As", Exec, AView, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::getrf_nopiv", "infos", Exec, InfoView, int, 1, 1, "1");
  const auto batch = detail::describe_batch(As);
  const auto results = detail::describe(infos);
  detail::check_batch("batched::getrf_nopiv", detail::Argument("As", batch.first), batch.count,
                      detail::Argument("infos", results));
  detail::getrf_nopiv(exec, batch, results);
}

/// The same on a raw batch, whose matrices must not overlap.
template <class Exec, class T, class InfoView>
void getrf_nopiv(const Exec& exec, const RawBatch<T>& As, const InfoView& infos) {
  static_assert(!std::is_const_v<T>,
                "gabbro::batched::getrf_nopiv: As is written, so it must not point to const");
  GABBRO_REQUIRE_BUILT("batched::getrf_nopiv", Exec, std::remove_const_t<T>);
  GABBRO_REQUIRE_OUTPUT("batched::getrf_nopiv", "infos", Exec, InfoView, int, 1, 1, "1");
  const auto& [first, count, stride, array] = As.batch;
  const auto results = detail::describe(infos);
  detail::check_infos("batched::getrf_nopiv", detail::Argument("infos", results), count);
  if (array == nullptr) {
    detail::check_disjoint("batched::getrf_nopiv", first.rows, first.cols, first.col_stride, stride, count);
  }
  detail::getrf_nopiv(exec, As.batch, results);
}

}  // namespace gabbro::batched
