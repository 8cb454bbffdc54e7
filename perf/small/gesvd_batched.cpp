#include "spectral.hpp"

namespace gabbro::tester::small::for_gesvd_batched {

GABBRO_LAPACK(gelsd, gelsd)

namespace {

using Ranks = Kokkos::View<int*, Exec::memory_space>;

/// Gabbro's thin SVD of a batch, with its residual, to check other results by.
template <class T>
struct Reference {
  Operand<T> u, vh;
  Vectors s;
  double residual = 0;

  Reference(const Operand<T>& a, Index count, Index m, Index n)
      : u(count, m, std::min(m, n), Layout::ColumnMajor, 1),
        vh(count, std::min(m, n), n, Layout::ColumnMajor, 1) {
    const Columns<Real<T>> values(count, std::min(m, n), Layout::ColumnMajor);
    batched::gesvd(Exec(), batched::RawBatch<T>{a.original()}, values.form(), u.views(), vh.views(),
                   Ranks("infos", count));
    s = gathered(values);
    residual = triplets_residual(whole(a.original()), s, whole(u.result()), whole(vh.result()));
  }

  double residual_of(const Vectors& values) const {
    const Index m = u.result().first.rows, n = vh.result().first.cols;
    return std::max(
        {residual, disorder(values, std::min(m, n), false), values_error<T>(values, s, std::max(m, n))});
  }
};

template <class T>
void time_gpu_peers([[maybe_unused]] Trial<T>& trial, [[maybe_unused]] Operand<T>& a,
                    [[maybe_unused]] const Vectors& reference) {
  if constexpr (vendor::has_small_peers) {
    const Options& o = trial.options;
    const Index m = trial.size.m, n = trial.size.n;
    const Columns<Real<T>> s(a.original().count, std::min(m, n), Layout::ColumnMajor);
    const auto error = [&] {
      const Vectors found = gathered(s);
      Kokkos::deep_copy(s.view(), 0);  // or the next peer could pass with these
      return values_error<T>(found, reference, std::max(m, n));
    };
    const auto gesvdj = [&] { return vendor::SmallPeer<T>::gesvdj_batched(o.job, a.on_device(), s.data()); };
    if (o.vendor)
      trial.row.vendor_routine = time_fastest(trial, "vendor", {{"gesvdjBatched", gesvdj}}, error);
    if constexpr (vendor::has_magma) {
      const auto gesvj = [&] { return vendor::MagmaBatched<T>::gesvj(o.job, a.as_batch(), s.data()); };
      if (o.magma) time_fastest(trial, "magma", {{"gesvj", gesvj}}, error);
    }
  }
}

template <class T>
void decompose(Trial<T>& trial) {
  const Options& o = trial.options;
  refuse_variable(o);
  const Index m = trial.size.m, n = trial.size.n, k = std::min(m, n);
  const Index vectors = o.job == Job::Vectors ? k : 0;
  BatchTrial<T> batch(trial, m, n);
  const auto a = batch.add(m, n, Role::General);
  const auto u = batch.add(m, vectors), vh = batch.add(vectors, n);
  const Columns<Real<T>> s(batch.count, k, o.layout(true));
  batch.describe({{"m", m}, {"n", n}}, gesvd_multiply_adds(m, n, o.job), o.job);

  const auto residual = [&] {
    if (o.job == Job::Values) return Reference<T>(a.data, batch.count, m, n).residual_of(gathered(s));
    return triplets_residual(whole(a.data.original()), gathered(s), whole(u.data.result()),
                             whole(vh.data.result()));
  };
  trial.time([&] { batched::gesvd(trial.exec, a.form, s.form(), u.form, vh.form, batch.infos); }, residual);
  trial.time_copy(a.data, (1 + volume(m + n, vectors) / std::max(volume(m, n), 1.0)) / 2);
  time_lapack_gesdd(trial, o.job, a.data, u.data, vh.data, s);
  if (o.vendor || o.magma) time_gpu_peers(trial, a.data, gathered(s));
}

/// The reciprocals of each matrix's k singular values, or zero beyond its rank.
Vectors pseudoinverse(const Vectors& s, const Ranks& ranks, Index k) {
  Vectors inverse("inverse", s.size());
  Kokkos::parallel_for(
      "gabbro-tester::pseudoinverse", Range(0, static_cast<Index>(s.size())),
      KOKKOS_LAMBDA(Index e) { inverse(e) = e % k < ranks(e / k) ? 1 / s(e).real() : 0.0; });
  return inverse;
}

template <class T>
Meaning<T> leading_rows(Batch<T> batch, Index rows) {
  batch.first.rows = rows;
  return whole(batch);
}

/// X must satisfy the normal equations. Its norm is least if it is A^H Y for some Y, which the SVD supplies.
template <class T>
double least_norm_residual(const Operand<T>& a, const Operand<T>& b, const Vectors& s, const Ranks& ranks) {
  const Index m = a.original().first.rows, n = a.original().first.cols, longer = std::max(m, n);
  const Reference<T> svd(a, a.original().count, m, n);
  const auto given = whole(a.original()), adjoint = given.with(Op::ConjTrans);
  const auto solution = leading_rows(b.result(), n), sides = leading_rows(b.original(), m);
  const auto p = solution.signs(), x = solution * p;
  const auto y = whole(svd.u.result()) *
                 weighted(pseudoinverse(svd.s, ranks, std::min(m, n)), whole(svd.vh.result()) * x);
  const double norm = extent_of(svd.s);
  const Vectors r = combine(1.0, given * x, -1.0, sides * p), normal = adjoint * r;
  return std::max({svd.residual_of(s),
                   scaled_error<T>(extent_of(normal) / (norm > 0 ? norm : 1), longer * longer,
                                   norm * solution.reach() + sides.reach()),
                   scaled_residual<T>(adjoint * y, x, longer * longer, norm * extent_of(y))});
}

template <class T>
void solve(Trial<T>& trial) {
  const Options& o = trial.options;
  refuse_variable(o);
  const Index m = trial.size.m, n = trial.size.n, k = std::min(m, n), longer = std::max(m, n);
  const Index nrhs = o.nrhs.value_or(1);
  BatchTrial<T> batch(trial, m, n);
  const auto a = batch.add(m, n, Role::General);
  const auto b = batch.add(longer, nrhs);
  const Columns<Real<T>> s(batch.count, k, o.layout(true));
  const Ranks ranks("ranks", batch.count);
  const auto rcond = static_cast<Real<T>>(longer) * std::numeric_limits<Real<T>>::epsilon();
  batch.describe({{"m", m}, {"n", n}, {"nrhs", nrhs}},
                 gesvd_multiply_adds(m, n, Job::Values) + 2 * volume(m + n, k, nrhs));

  trial.time([&] { batched::gelsd(trial.exec, a.form, b.form, s.form(), rcond, ranks, batch.infos); },
             [&] { return least_norm_residual(a.data, b.data, gathered(s), ranks); });
  trial.time_copy(a.data, 0.5 + volume(longer, nrhs) / std::max(volume(m, n), 1.0));
  // These bound what gelsd asks for, with 32 levels of divide and conquer.
  const Index integers_needed = 107 * k + 1, reals_needed = (320 + 3 * nrhs) * (k + 25) + n * (1 + nrhs);
  std::vector<Real<T>> values(o.lapack ? batch.count * k + 1 : 0);
  std::vector<int> found(o.lapack ? batch.count : 0);
  std::vector<int> integers(integers_needed);
  trial.time_checked_lapack(
      [&] {
        return with_queried_work<T>(
            reals_needed, [&, as = a.data.on_host(), bs = b.data.on_host()](auto... work) {
              return loop_over(batch.count, [&](Index e) {
                return xgelsd<T>(m, n, nrhs, as[e], bs[e], values.data() + e * k, rcond, &found[e], work...,
                                 integers.data(), lapack::info);
              });
            });
      },
      vendor::both(s.from_host(values.data()), vendor::from_host(ranks, found.data())));
}

const bool added = add_routine("gesvd_batched", "Thin SVDs of --batch matrices of m x n, with -JV or -JN",
                               Routine::Shape::Batch, [](auto& trial) { decompose(trial); }) &&
                   add_routine("gelsd_batched", "Least-norm solutions and ranks of m x n, with --nrhs",
                               Routine::Shape::Batch, [](auto& trial) { solve(trial); });

}  // namespace
}  // namespace gabbro::tester::small::for_gesvd_batched
