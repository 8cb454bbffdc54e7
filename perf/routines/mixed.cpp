#include "../reflector_trial.hpp"

namespace gabbro::tester::for_mixed {
namespace {

enum class Solver { Gesv, Posv, Gels };

template <class T>
void run([[maybe_unused]] Trial<T>& trial, [[maybe_unused]] Solver solver) {
  if constexpr (sizeof(Real<T>) == 8 && detail::is_built_scalar<detail::Twin<T>>) {
    const Index m = trial.size.m, n = trial.size.n, nrhs = trial.options.nrhs.value_or(1);
    const Uplo uplo = trial.options.uplo;
    const auto products = trial.options.tf32         ? mixed::Products::TensorFloat
                          : trial.options.split_tf32 ? mixed::Products::SplitTensorFloat
                          : trial.options.single     ? mixed::Products::Single
                                                     : mixed::Products::Fastest;
    auto& a = trial.matrix(m, n, solver == Solver::Posv ? Role::PositiveDefinite : Role::General);
    auto& b = trial.matrix(std::max(m, n), nrhs);
    auto& x = trial.matrix(n, nrhs);
    const auto given = Kokkos::subview(b.view(), std::pair<Index, Index>(0, m), Kokkos::ALL);
    const Kokkos::View<int*, Exec::memory_space> ipiv("ipiv", n);
    const double of_lu = solver == Solver::Gels ? 2 : solver == Solver::Gesv ? 1 : 0.5;
    trial.describe({{"m", m}, {"n", n}, {"nrhs", nrhs}}, of_lu * lu_multiply_adds(m, n));
    trial.row.settings.emplace_back(
        "products", std::array{"single", "tf32", "split-tf32", "fastest"}.at(static_cast<int>(products)));

    mixed::Outcome outcome;
    trial.time(
        [&] {
          outcome = solver == Solver::Gesv
                        ? mixed::gesv(trial.exec, a.view(), ipiv, given, x.view(), products)
                    : solver == Solver::Posv
                        ? mixed::posv(trial.exec, uplo, a.view(), given, x.view(), products)
                        : mixed::gels(trial.exec, Op::NoTrans, a.view(), given, x.view(), products);
        },
        [&] {
          return gels_residual(
              solver == Solver::Posv ? symmetric(a.original(), uplo, true) : whole(a.original()), x.result(),
              b.original());
        });
    trial.row.info = outcome.info;
    trial.row.extents.emplace_back("steps", outcome.iterations);
    trial.row.extents.emplace_back("fallback", static_cast<int>(outcome.fallback));
    trial.time_peer("double", [&, info = trial.info()] {
      if (solver == Solver::Gesv) gesv(trial.exec, a.view(), ipiv, b.view(), info);
      if (solver == Solver::Posv) posv(trial.exec, uplo, a.view(), b.view(), info);
      if (solver == Solver::Gels) gels(trial.exec, Op::NoTrans, a.view(), b.view(), info);
    });
  }
}

const std::string built =
    std::string(GABBRO_HAS_FLOAT != 0 ? "d" : "") + (GABBRO_HAS_COMPLEX_FLOAT != 0 ? "z" : "");
using Shape = Routine::Shape;
const bool added =
    add_routine(
        "gesv_mixed", "gesv in mixed precision, for d and z, with --single, --tf32 or --split-tf32",
        Shape::Square, [](auto& trial) { run(trial, Solver::Gesv); }, built) &&
    add_routine(
        "posv_mixed", "posv likewise", Shape::Square, [](auto& trial) { run(trial, Solver::Posv); }, built) &&
    add_routine(
        "gels_mixed", "gels likewise", Shape::Any, [](auto& trial) { run(trial, Solver::Gels); }, built);

}  // namespace
}  // namespace gabbro::tester::for_mixed
