#include "../routine.hpp"

namespace gabbro::tester {
namespace {

template <class T>
void run(Trial<T>& trial) {
  const Index m = trial.size.m;
  const Index n = trial.size.n;
  const Index order = std::min(m, n);
  auto& a = trial.batch(m, n, Role::Dominant);
  const Index count = a.original().count;
  const auto infos = trial.infos(count);
  const double steps =
      volume(m, n, order) - volume(m + n, order, order) / 2 + volume(order, order, order) / 3;
  trial.describe({{"m", m}, {"n", n}, {"batch", count}}, volume(count) * steps);

  const auto residual = [&] {
    auto l = triangle(a.result(), Uplo::Lower, Diag::Unit);
    auto u = triangle(a.result(), Uplo::Upper);
    l.batch.first.cols = u.batch.first.rows = order;
    const auto given = whole(a.original());
    const auto x = given.signs();
    return scaled_residual<T>(l * (u * x), given * x, std::max(m, n), given.norm());
  };
  if (trial.options.layout(true) == Layout::Pointers) {
    const auto batch = batched::pointers(a.pointers(), m, n, a.result().first.col_stride, count);
    trial.time([&] { batched::getrf_nopiv(trial.exec, batch, infos); }, residual);
  } else {
    trial.time([&] { batched::getrf_nopiv(trial.exec, a.views(), infos); }, residual);
  }
  trial.time_copy(a);
  // LAPACK has no LU without pivoting. On a dominant matrix its getrf searches, but finds nothing to swap.
  trial.time_lapack([&] {
    std::vector<int> pivots(order);
    for (Index b = 0; b < count; ++b) lapack::getrf(a.on_host()[b], pivots.data());
  });
  trial.time_vendor([&](auto peer) { return peer.getrf_nopiv_batched(a.on_device(), a.pointers()); });
}

const bool added = add_routine("getrf_nopiv_batched", "LU without pivoting of --batch matrices of m x n",
                               Routine::Shape::Batch, [](auto& trial) { run(trial); });

}  // namespace
}  // namespace gabbro::tester
