#include <distributed/offload/qr.hpp>
#include <distributed/offload/slabs.hpp>
#include <gabbro/detail/entries/qr.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// C := op(Q) C for the reflectors of a panel on the host. Their tau is brought to the start of a buffer.
template <class T>
void reflect_with(DeviceContext& device, PanelBuffers& panels, const Matrix<T>& buffer, Op op,
                  const Matrix<const T>& panel, const Matrix<const T>& tau, const Matrix<T>& c) {
  const auto v = panels.bring(device, panel);
  auto factors = buffer.first_rows(panel.cols);
  device.upload(tau.first_rows(panel.cols), factors);
  factors.conjugated = tau.conjugated;
  device.compute({reads(v), reads(factors), writes(c)},
                 [&](const Context& context) { ormqr(context, Side::Left, op, v, factors.as_input(), c); });
}

}  // namespace

template <class T>
void factor_in_slabs(Job& job, const Matrix<T>& a, const Matrix<T>& tau) {
  using Slab = typename Slabs<T>::Slab;
  Slabs<T> slabs(job, a, Method::Qr, 0);
  Index done = 0;
  const auto update = [&](Slab& slab, const Slab& /*source*/, Index k, Index next) {
    reflect_with(slab.slot.device, slab.slot.panels, slab.slot.tau, Op::ConjTrans,
                 a.block(k, k, a.rows, next - k).as_input(), tau.from(k, 0).as_input(), slab.copy.from(k, 0));
  };
  slabs.sweep(update, [&](Slab& slab) {
    DeviceContext& device = slab.slot.device;
    const Index top = min(slab.first, a.rows);
    const auto rest = slab.copy.from(top, 0), factors = slab.slot.tau.first_rows(min(rest.rows, rest.cols));
    slabs.load(slab, a.cols);
    device.compute({writes(rest), writes(factors)},
                   [&](const Context& context) { geqrf(context, rest, factors); });
    device.download(slab.copy, slab.host);
    device.download(factors, tau.block(top, 0, factors.rows, 1));
    if (job.is_sound()) done = slab.last;
  });
  job.schedule.finish();

  const Index known = min(done, a.rows);
  ormqr(host_context(), Side::Left, Op::ConjTrans, a.as_input(), tau.first_rows(known).as_input(),
        a.from(0, done));
  geqrf(host_context(), a.from(known, done), tau.from(known, 0));
}

// B's columns are distributed to the devices, and the reflectors stream past them.
template <class T>
void stream_q(Job& job, Op op, const Matrix<const T>& a, const Matrix<const T>& tau, const Matrix<T>& b) {
  const Index m = b.rows, each = ceil_div(b.cols, max(static_cast<int>(job.schedule.devices.size()), 1));
  const Index width = min(job.panel_width, tau.rows), small = Arena::bytes_for<T>(width, 1),
              share_bytes = Arena::bytes_for<T>(m, each);
  const auto sites = job.reserve(small + share_bytes + 2 * Arena::bytes_for<T>(m, width),
                                 small + 3 * Arena::bytes_for<T>(m, 4));
  Index done = 0;
  for (std::size_t turn = 0; !sites.empty() && done < b.cols && job.is_sound(); ++turn) {
    DeviceContext& device = sites[turn % sites.size()].device;
    Arena arena = sites[turn % sites.size()].arena;
    const auto factors = arena.matrix<T>(width, 1);
    const auto depth = static_cast<int>(
        max<Index>(columns_in<T>(max(arena.left() / 16, (arena.left() - share_bytes) / 2), m, width), 4));
    PanelBuffers panels(arena, Arena::bytes_for<T>(m, depth));
    const auto columns = b.block(0, done, m, min(each, columns_in<T>(arena.left(), m, each))),
               x = arena.matrix_like(columns);
    device.upload(columns, x);
    for (Index p = 0, count = ceil_div(tau.rows, depth); p < count; ++p) {
      const Index k = (op == Op::NoTrans ? count - 1 - p : p) * depth;
      reflect_with(device, panels, factors, op, a.block(k, k, m, min<Index>(depth, tau.rows - k)),
                   tau.from(k, 0), x.from(k, 0));
    }
    device.download(x, columns);
    if (job.is_sound()) done += columns.cols;
  }
  job.schedule.finish();
  ormqr(host_context(), Side::Left, op, a, tau, b.from(0, done));
}

template void factor_in_slabs(Job&, const Matrix<Scalar>&, const Matrix<Scalar>&);
template void stream_q(Job&, Op, const Matrix<const Scalar>&, const Matrix<const Scalar>&,
                       const Matrix<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
