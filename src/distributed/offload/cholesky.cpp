// The Cholesky factorization of a host matrix, and the solves that use it.
#include <distributed/offload/slabs.hpp>
#include <gabbro/detail/entries/cholesky.hpp>

namespace gabbro::detail {
namespace {

/// A = L L^H in the lower triangle. Returns info.
template <class T>
int factor(Job& job, Slabs<T>& slabs, const Matrix<T>& a) {
  using Slab = typename Slabs<T>::Slab;
  Index done = 0;
  const auto update = [&](Slab& slab, const Slab& /*source*/, Index k, Index next) {
    DeviceContext& device = slab.slot.device;
    const auto l = slab.slot.panels.bring(device, a.block(slab.first, k, a.rows, next - k).as_input());
    step::cholesky_update(device, l, slab.copy);
  };
  // Left-looking, so that a panel is first needed when its turn comes and is final after it.
  const auto factor_slab = [&](Slab& slab) {
    DeviceContext& device = slab.slot.device;
    for (Index k = 0; k < slab.copy.cols; k += job.panel_width) {
      const auto panel = slab.copy.block(k, k, a.rows, job.panel_width);
      const auto on_host = slab.host.block(k, k, a.rows, panel.cols);
      slabs.load(slab, k + panel.cols);
      step::cholesky_update(device, slab.copy.from(k, 0).first_cols(k).as_input(), panel);
      step::cholesky_columns(device, panel, slab.first + k, slab.slot.info);
      device.download(panel.first_rows(panel.cols), on_host.first_rows(panel.cols), Uplo::Lower);
      device.download(panel.from(panel.cols, 0), on_host.from(panel.cols, 0));
      if (job.is_sound()) done += panel.cols;
    }
  };
  slabs.sweep(update, factor_slab);
  job.schedule.finish();

  int info = 0;
  for (const auto& slot : slabs.slots()) {
    // A device that never factored a panel may not have had its info zeroed either.
    if (done > 0) info = earlier_info(info, slot.device.read(as_matrix(slot.info))[0]);
  }
  cholesky_update(host_context(), a.from(done, 0).first_cols(done).as_input(), a.from(done, done));
  cholesky_columns(host_context(), a.from(done, done), done, &info);
  return info;
}

template <class T>
void solve_factored(Job& job, Uplo uplo, const Matrix<const T>& a, const Matrix<T>& b) {
  const bool is_lower = uplo == Uplo::Lower;
  solve(job, Side::Left, uplo, is_lower ? Op::NoTrans : Op::ConjTrans, Diag::NonUnit, T(1), a, b);
  solve(job, Side::Left, uplo, is_lower ? Op::ConjTrans : Op::NoTrans, Diag::NonUnit, T(1), a, b);
}

}  // namespace

template <class Space, class T>
offload::Result offload_potrs(const std::vector<Space>& instances, const offload::Options& options, Uplo uplo,
                              Matrix<const T> a, Matrix<T> b) {
  Job job(instances, options, max(b.rows, b.cols));
  solve_factored(job, uplo, a, b);
  return job.result(0);
}

template <class Space, class T>
offload::Result offload_posv(const std::vector<Space>& instances, const offload::Options& options, Uplo uplo,
                             Matrix<T> a, Matrix<T> b) {
  Job job(instances, options, max(b.rows, b.cols));
  const auto turned = [&](const Matrix<T>& x) { return uplo == Uplo::Lower ? x : x.transposed(); };
  Slabs<T> slabs(job, turned(a), Method::Cholesky, Arena::bytes_for<T>(b.rows, b.cols));
  const int info = factor(job, slabs, turned(a));
  const auto solve_there = [&](const Context& context, const auto& slab, const Matrix<T>& x) {
    potrs(context, uplo, turned(slab.copy).as_input(), x);
  };
  if (info == 0 && !slabs.solve_beside_factors(b, solve_there)) solve_factored(job, uplo, a.as_input(), b);
  return job.result(info);
}

template offload::Result offload_potrs(const std::vector<Exec>&, const offload::Options&, Uplo,
                                       Matrix<const Scalar>, Matrix<Scalar>);
template offload::Result offload_posv(const std::vector<Exec>&, const offload::Options&, Uplo, Matrix<Scalar>,
                                      Matrix<Scalar>);

}  // namespace gabbro::detail
