#include "spectral.hpp"

namespace gabbro::tester::small::for_heevd_batched {
namespace {

template <class T>
void time_vendor([[maybe_unused]] Trial<T>& trial, [[maybe_unused]] const Operand<T>& a,
                 [[maybe_unused]] const Vectors& reference) {
  if constexpr (vendor::has_small_peers) {
    using Peer = vendor::SmallPeer<T>;
    const Options& o = trial.options;
    const Columns<Real<T>> w(a.original().count, trial.size.n, Layout::ColumnMajor);
    const auto xsyev = [&] { return Peer::xsyev_batched(o.job, o.uplo, a.on_device(), w.data()); };
    const auto syevj = [&] { return Peer::syevj_batched(o.job, o.uplo, a.on_device(), w.data()); };
    trial.row.vendor_routine =
        time_fastest(trial, "vendor", {{"XsyevBatched", xsyev}, {"syevjBatched", syevj}},
                     [&] { return values_error<T>(gathered(w), reference, trial.size.n); });
  }
}

template <class T>
void run(Trial<T>& trial, bool is_pair) {
  const Options& o = trial.options;
  refuse_variable(o);
  const Index n = trial.size.n;
  const int itype = is_pair ? o.itype : 0;
  BatchTrial<T> batch(trial, n, n);
  const auto a = batch.add(n, n, Role::General);
  const auto b = is_pair ? batch.add(n, n) : a;
  if (is_pair) generate(b.data.original(), MatrixKind(), Role::PositiveDefinite, 2);
  const Columns<Real<T>> w(batch.count, n, o.layout(true));
  std::vector<std::pair<std::string, Index>> extents{{"n", n}};
  if (is_pair) extents.emplace_back("itype", itype);
  const double of_pair = volume(n, n, n) * (o.job == Job::Vectors ? 7 : 4) / 6;
  batch.describe(extents, heevd_multiply_adds(n, o.job) + (is_pair ? of_pair : 0), o.job, o.uplo);

  const auto solve = [&](Job job) {
    is_pair ? batched::hegvd(trial.exec, itype, job, o.uplo, a.form, b.form, w.form(), batch.infos)
            : batched::heevd(trial.exec, job, o.uplo, a.form, w.form(), batch.infos);
  };
  // Values alone are compared with those of a call with vectors, which is checked in turn.
  const auto residual = [&] {
    const Vectors found = gathered(w);
    if (o.job == Job::Values) {
      a.data.restore(Operand<T>::Copy::Gabbro), b.data.restore(Operand<T>::Copy::Gabbro);
      solve(Job::Vectors);
    }
    const Vectors checked = gathered(w);
    return std::max(
        {disorder(found, n, true), values_error<T>(found, checked, n),
         pairs_residual(itype, symmetric(a.data.original(), o.uplo, true),
                        symmetric(b.data.original(), o.uplo, true), checked, whole(a.data.result()))});
  };
  trial.time([&] { solve(o.job); }, residual);
  trial.time_copy(a.data, (is_pair ? 2 : 1) - (o.job == Job::Values ? 0.5 : 0));
  time_lapack_heevd(trial, itype, o.job, o.uplo, a.data, b.data, w);
  if (o.vendor && !is_pair) time_vendor(trial, a.data, gathered(w));
}

const bool added = add_routine("heevd_batched", "Hermitian eigenproblems of order n, with -JV or -JN",
                               Routine::Shape::SquareBatch, [](auto& trial) { run(trial, false); }) &&
                   add_routine("hegvd_batched", "The same for pairs, with --itype",
                               Routine::Shape::SquareBatch, [](auto& trial) { run(trial, true); });

}  // namespace
}  // namespace gabbro::tester::small::for_heevd_batched
