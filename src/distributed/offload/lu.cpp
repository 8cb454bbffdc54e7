// The LU factorization of a host matrix, and the solves that use it.
//
// While the devices work, a slab's pivots count from its first row, and its L has only its own swaps.
#include <distributed/offload/slabs.hpp>
#include <gabbro/detail/entries/lu.hpp>

namespace gabbro::detail {
namespace {

template <class T>
using SlabOf = typename Slabs<T>::Slab;

/// The pivots of a slab's columns.
template <class Slab>
Matrix<int> pivots_of(const Slab& slab, const Matrix<int>& pivots) {
  return pivots.block(min(slab.first, pivots.rows), 0, slab.last - slab.first, 1);
}

/// Eliminates in a slab with the columns from k to next, which an earlier slab has stored.
template <class T>
void update(SlabOf<T>& slab, const SlabOf<T>& source, Index k, Index next, const Matrix<int>& pivots) {
  DeviceContext& device = slab.slot.device;
  if (k == source.first) {
    const auto swaps = pivots_of(source, slab.slot.pivots);
    const auto rows = slab.copy.from(k, 0);
    device.upload(pivots_of(source, pivots), swaps);
    device.compute({reads(swaps), writes(rows)}, [&](const Context& context) {
      laswp(context, rows, 0, swaps.rows, swaps.as_input(), false);
    });
  }
  const auto l = slab.slot.panels.bring(
      device, source.host.block(k, k - source.first, slab.copy.rows, next - k).as_input());
  const auto rest = slab.copy.from(k, 0);
  device.compute({reads(l), writes(rest)}, [&](const Context& context) { lu_update(context, l, rest); });
}

/// Factors a slab from its diagonal down, left-looking, and stores it.
template <class T>
void factor_slab(const Slabs<T>& slabs, SlabOf<T>& slab, Index width, const Matrix<int>& pivots) {
  DeviceContext& device = slab.slot.device;
  const Index top = min(slab.first, slab.copy.rows);
  const auto a = slab.copy.from(top, 0), on_host = slab.host.from(top, 0);
  const auto swaps = pivots_of(slab, slab.slot.pivots);
  for (Index k = 0; k < a.cols; k += width) {
    const auto leading = a.first_cols(min(k + width, a.cols));
    slabs.load(slab, leading.cols);
    if (a.rows > 0) {
      // All but the leading square, which is final, is written.
      device.compute({reads(leading), writes(leading.from(0, k)), writes(leading.from(min(k, a.rows), 0)),
                      writes(swaps)},
                     [&](const Context& context) { getrf_from(context, leading, k, swaps, slab.slot.info); });
    }
  }
  // Nothing can fail from here on. Each piece leaves as soon as it is final: a panel's U, and the L to its
  // left.
  device.download(slab.copy.first_rows(top), slab.host.first_rows(top));
  for (Index k = 0; k < max(a.cols, a.rows); k += width) {
    const auto store = [&](Index i, Index j, Index rows, Index cols) {
      if (i < a.rows && j < a.cols)
        device.download(a.block(i, j, rows, cols), on_host.block(i, j, rows, cols));
    };
    store(0, k, k + width, width);
    store(k, 0, width, k);
  }
  device.download(swaps, pivots_of(slab, pivots));
}

/// P A = L U. Returns info.
template <class T>
int factor(Job& job, Slabs<T>& slabs, const Matrix<T>& a, const Matrix<int>& pivots) {
  Index done = 0;
  slabs.sweep(
      [&](auto& slab, const auto& source, Index k, Index next) { update<T>(slab, source, k, next, pivots); },
      [&](auto& slab) {
        factor_slab(slabs, slab, job.panel_width, pivots);
        if (job.is_sound()) done = slab.last;
      });
  job.schedule.finish();

  const Index known = min(done, pivots.rows);
  for (const auto& slab : slabs.all()) {
    for (Index k = slab.first; k < min(slab.last, known); ++k) pivots(k, 0) += static_cast<int>(slab.first);
  }
  for (const auto& slab : slabs.all())
    laswp(host_context(), slab.host, slab.last, known, pivots.as_input(), false);
  int ignored = 0;
  if (done < a.cols && a.rows > 0) getrf_from(host_context(), a, done, pivots, &ignored);
  for (Index k = 0; k < pivots.rows; ++k) {
    if (a(k, k) == T(0)) return static_cast<int>(k + 1);
  }
  return 0;
}

template <class T>
void solve_factored(Job& job, Op op, const Matrix<const T>& a, const Matrix<const int>& pivots,
                    const Matrix<T>& b) {
  const bool is_plain = op == Op::NoTrans;
  if (is_plain) laswp(host_context(), b, 0, a.rows, pivots, false);
  solve(job, Side::Left, is_plain ? Uplo::Lower : Uplo::Upper, op, is_plain ? Diag::Unit : Diag::NonUnit,
        T(1), a, b);
  solve(job, Side::Left, is_plain ? Uplo::Upper : Uplo::Lower, op, is_plain ? Diag::NonUnit : Diag::Unit,
        T(1), a, b);
  if (!is_plain) laswp(host_context(), b, 0, a.rows, pivots, true);
}

}  // namespace

template <class Space, class T>
offload::Result offload_getrs(const std::vector<Space>& instances, const offload::Options& options, Op op,
                              Matrix<const T> a, Matrix<const int> pivots, Matrix<T> b) {
  for (int k = 0; k < a.rows; ++k) {
    if (!is_pivot(pivots(k, 0), k, a.rows)) return fill_with_nan(b), offload::Result{wrong_pivots};
  }
  Job job(instances, options, max(b.rows, b.cols));
  solve_factored(job, op, a, pivots, b);
  return job.result(0);
}

template <class Space, class T>
offload::Result offload_gesv(const std::vector<Space>& instances, const offload::Options& options,
                             Matrix<T> a, Matrix<int> pivots, Matrix<T> b) {
  Job job(instances, options, max(max(a.rows, a.cols), b.cols));
  Slabs<T> slabs(job, a, Method::Lu, Arena::bytes_for<T>(b.rows, b.cols));
  const int info = factor(job, slabs, a, pivots.first_rows(min(a.rows, a.cols)));
  const auto solve_there = [&](const Context& context, const auto& slab, const Matrix<T>& x) {
    getrs(context, Op::NoTrans, slab.copy.as_input(), slab.slot.pivots.as_input(), x);
  };
  if (info == 0 && !slabs.solve_beside_factors(b, solve_there))
    solve_factored(job, Op::NoTrans, a.as_input(), pivots.as_input(), b);
  return job.result(info);
}

template offload::Result offload_getrs(const std::vector<Exec>&, const offload::Options&, Op,
                                       Matrix<const Scalar>, Matrix<const int>, Matrix<Scalar>);
template offload::Result offload_gesv(const std::vector<Exec>&, const offload::Options&, Matrix<Scalar>,
                                      Matrix<int>, Matrix<Scalar>);

}  // namespace gabbro::detail
