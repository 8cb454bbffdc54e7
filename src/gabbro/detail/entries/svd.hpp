// The precompiled SVD and rank-revealing factorizations, and what uses them.
#pragma once

#include <gabbro/detail/checks.hpp>
#include <gabbro/detail/context.hpp>
#include <gabbro/detail/source.hpp>
#include <gabbro/rank_types.hpp>

namespace gabbro::detail {

/// An empty U or VH is not wanted. With `count` >= 0, only so many leading triplets are.
void check_svd(const char* routine, const Argument& a, const Argument& s, const Argument& u,
               const Argument& vh, Index count = -1);
void check_randomized(const char* routine, const Randomized& options);
void check_truncation(const char* routine, const Truncation& stop);
void check_rcond(const char* routine, double rcond);

/// U or VH may lie where A does, since A is copied before anything is written.
template <class Space, class T>
void gesvd(const ContextFor<Space>& context, Matrix<const T> a, Matrix<Real<T>> s, Matrix<T> u, Matrix<T> vh,
           int* info);

template <class Space, class T>
void bdsdc(const ContextFor<Space>& context, Uplo uplo, Matrix<Real<T>> d, Matrix<const Real<T>> e,
           Matrix<T> u, Matrix<T> vh, int* info);

template <class Space, class T>
void gesvd_randomized(const ContextFor<Space>& context, Matrix<const T> a, Matrix<Real<T>> s, Matrix<T> u,
                      Matrix<T> vh, const Randomized& options, Real<T>* error, int* info);

/// If it `has_leading`, the columns whose jpvt is not 0 on entry come first, as in LAPACK. `rank` may be
/// null.
template <class Space, class T>
void geqp3(const ContextFor<Space>& context, Matrix<T> a, Matrix<int> jpvt, bool has_leading, Matrix<T> tau,
           const Truncation& stop, int* rank);

/// The tolerance is absolute if it `is_absolute`.
template <class Space, class T>
void pstrf(const ContextFor<Space>& context, Uplo uplo, Matrix<T> a, Matrix<int> piv, const Truncation& stop,
           bool is_absolute, int* rank, int* info);

/// VH, unless it is empty, gets the min(m, n) right singular vectors. It may lie where A does.
template <class Space, class T>
void gelsd(const ContextFor<Space>& context, Matrix<const T> a, Matrix<T> b, Matrix<Real<T>> s, double rcond,
           Matrix<T> vh, int* rank, int* info);

template <class Space, class T>
void gelsy(const ContextFor<Space>& context, Matrix<const T> a, Matrix<T> b, Matrix<int> jpvt,
           bool has_leading, double rcond, int* rank, int* info);

template <class Space, class T>
void trcon(const ContextFor<Space>& context, Norm norm, Uplo uplo, Diag diag, Matrix<const T> a,
           Real<T>* result);

/// Waits for what call(a View for the rank, a View for info) writes.
template <class Exec, class Call>
Ranked awaited_rank(const Exec& exec, const Call& call) {
  using View = Kokkos::View<int, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;
  return result_of<Ranked>(ContextFor<Exec>(exec),
                           [&](Ranked* both) { call(View(&both->rank), View(&both->info)); });
}

}  // namespace gabbro::detail
