// The checks of a batch of eigenproblems or SVDs, and LAPACK's loops over one.
#pragma once

#include "../small_trial.hpp"

namespace gabbro::tester::small {

GABBRO_LAPACK(syevd, heevd)
GABBRO_LAPACK(sygvd, hegvd)
GABBRO_LAPACK(gesdd, gesdd)

/// The values of each matrix, one vector after another.
template <class R>
Vectors gathered(const Columns<R>& values) {
  const Batch<R> batch = values.batch();
  const Index n = batch.first.rows;
  Vectors x("values", batch.count * n);
  Kokkos::parallel_for(
      "gabbro-tester::gather", Range(0, batch.count * n),
      KOKKOS_LAMBDA(Index e) { x(e) = static_cast<double>(batch.uniform(e / n)(e % n, 0)); });
  return x;
}

/// The product of x and y, entry by entry.
Vectors weighted(const Vectors& x, const Vectors& y);

/// The largest magnitude in x.
double extent_of(const Vectors& x);

/// 0 if each n values ascend, or else descend and are not negative, and otherwise infinity.
double disorder(const Vectors& values, Index n, bool ascend);

/// How far two results for the same values are apart.
template <class T>
double values_error(const Vectors& values, const Vectors& reference, Index n) {
  return scaled_residual<T>(values, reference, n, extent_of(reference));
}

/// Of a Hermitian eigenproblem if itype is 0, when B is not read, and otherwise of that of a pair.
template <class T>
double pairs_residual(int itype, const Meaning<T>& a, const Meaning<T>& b, const Vectors& w,
                      const Meaning<T>& z) {
  const Index n = z.batch.first.rows;
  const auto zh = z.with(Op::ConjTrans);
  const auto p = z.signs(), x = z * p, xw = z * weighted(w, p);
  const double of_b = itype == 0 ? 1 : b.norm();
  // The largest eigenvalue gives the 2-norm, which the row sums bound.
  const double norm = std::min(extent_of(w), a.norm() * of_b) * of_b;
  const Vectors left = itype < 2 ? a * x : itype == 2 ? a * (b * x) : b * (a * x);
  const double of_pairs = scaled_residual<T>(left, itype == 1 ? b * xw : xw, n, norm);
  const double of_basis = itype == 3 ? scaled_residual<T>(z * (zh * p), b * p, 2 * n, 2 * of_b)
                                     : scaled_residual<T>(zh * (itype == 0 ? x : b * x), p, 2 * n, 2);
  return std::max({disorder(w, n, true), of_pairs, of_basis});
}

/// Of A V = U diag(s), A^H U = V diag(s), U^H U = I and V^H V = I.
template <class T>
double triplets_residual(const Meaning<T>& a, const Vectors& s, const Meaning<T>& u, const Meaning<T>& vh) {
  const Index longer = std::max(a.batch.first.rows, a.batch.first.cols);
  const auto v = vh.with(Op::ConjTrans), ah = a.with(Op::ConjTrans);
  const auto p = u.signs(), sp = weighted(s, p), up = u * p, vp = v * p;
  const double norm = std::min(extent_of(s), std::max(a.norm(), ah.norm()));
  return std::max({disorder(s, u.batch.first.cols, false), scaled_residual<T>(a * vp, u * sp, longer, norm),
                   scaled_residual<T>(ah * up, v * sp, longer, norm),
                   scaled_residual<T>(u.with(Op::ConjTrans) * up, p, 2 * longer, 2),
                   scaled_residual<T>(vh * vp, p, 2 * longer, 2)});
}

inline double heevd_multiply_adds(Index n, Job job) {
  return volume(n, n, n) * (job == Job::Vectors ? 5 : 2) / 3;
}

inline double gesvd_multiply_adds(Index m, Index n, Job job) {
  const Index k = std::min(m, n), vectors = job == Job::Vectors ? k : 0;
  return 4 * volume(k, k, k) / 3 + 2 * volume(k, k, vectors) + volume(std::max(m, n) - k, k, k + 2 * vectors);
}

/// heevd if itype is 0, when B is not read, and otherwise hegvd.
template <class T>
void time_lapack_heevd(Trial<T>& trial, int itype, Job job, Uplo uplo, const Operand<T>& a,
                       const Operand<T>& b, const Columns<Real<T>>& values) {
  const Index n = trial.size.n, count = a.original().count;
  const char letter = job == Job::Vectors ? 'V' : 'N';
  std::vector<Real<T>> w(trial.options.lapack ? count * n + 1 : 0);
  trial.time_checked_lapack(
      [&] {
        return with_queried_workspace<T, int>([&, as = a.on_host(), bs = b.on_host()](auto... work) {
          return loop_over(count, [&](Index e) {
            return itype == 0 ? xheevd<T>(letter, uplo, n, as[e], w.data() + e * n, work..., lapack::info)
                              : xhegvd<T>(itype, letter, uplo, n, as[e], bs[e], w.data() + e * n, work...,
                                          lapack::info);
          });
        });
      },
      values.from_host(w.data()));
}

template <class T>
void time_lapack_gesdd(Trial<T>& trial, Job job, const Operand<T>& a, const Operand<T>& u,
                       const Operand<T>& vh, const Columns<Real<T>>& values) {
  const Index m = trial.size.m, n = trial.size.n, k = std::min(m, n), count = a.original().count;
  const char letter = job == Job::Vectors ? 'S' : 'N';
  std::vector<Real<T>> s(trial.options.lapack ? count * k + 1 : 0);
  std::vector<int> integers(8 * k + 1);
  trial.time_checked_lapack(
      [&] {
        return with_queried_work<T>(
            k * (5 * k + 2 * std::max(m, n) + 7),
            [&, as = a.on_host(), us = u.on_host(), vhs = vh.on_host()](auto... work) {
              return loop_over(count, [&](Index e) {
                return xgesdd<T>(letter, m, n, as[e], s.data() + e * k, us[e], vhs[e], work...,
                                 integers.data(), lapack::info);
              });
            });
      },
      values.from_host(s.data()));
}

}  // namespace gabbro::tester::small
