#include "../routine.hpp"

namespace gabbro::tester::for_sygst {

GABBRO_LAPACK(sygst, hegst)

namespace {

template <class T>
void run(Trial<T>& trial) {
  const Uplo uplo = trial.options.uplo;
  const int itype = trial.options.itype;
  const Index n = trial.size.n;
  auto& a = trial.matrix(n, n);
  auto& b = trial.matrix(n, n, Role::PositiveDefinite);  // in one triangle, a factor
  trial.describe({{"n", n}, {"itype", itype}}, volume(n, n, n) / 2, uplo);

  // With itype 1, A = L C L^H. Otherwise C = L^H A L.
  const auto residual = [&] {
    const auto l = cholesky_factor(b.original(), uplo).with(itype == 1 ? Op::NoTrans : Op::ConjTrans);
    const auto lh = l.with(Op::ConjTrans);
    const auto inner = symmetric(itype == 1 ? a.result() : a.original(), uplo, true);
    const auto outer = symmetric(itype == 1 ? a.original() : a.result(), uplo, true);
    const auto p = inner.signs();
    return scaled_residual<T>(l * (inner * (lh * p)), outer * p, n, l.norm() * inner.reach() * lh.norm());
  };
  trial.time([&] { hegst(trial.exec, itype, uplo, a.view(), b.view()); }, residual);
  trial.time_lapack([&] { return xhegst<T>(itype, uplo, n, a.on_host(), b.on_host(), lapack::info); });
  // No vendor has this routine. Its peer is a product with as many operations.
  auto& c = trial.matrix(n, n / 2);
  trial.time_vendor(
      [&](auto peer) {
        return peer.gemm(Op::NoTrans, Op::NoTrans, T(1), a.on_device(), b.on_device(), T(0), c.on_device());
      },
      false);
}

const bool added = add_routine("hegst", "Generalized eigenproblem of order n to standard form, with --itype",
                               Routine::Shape::Square, [](auto& trial) { run(trial); }) &&
                   add_routine("sygst", "The same", Routine::Shape::Square, [](auto& trial) { run(trial); });

}  // namespace
}  // namespace gabbro::tester::for_sygst
