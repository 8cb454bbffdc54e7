#include "../batch_trial.hpp"
#if GABBRO_HAS_KOKKOS_KERNELS
#include <KokkosBatched_LU_Decl.hpp>
#endif

namespace gabbro::tester::for_team_getrf_nopiv {
namespace {

using Policy = Kokkos::TeamPolicy<Exec>;

/// A user's kernel, with a team to each matrix in global memory.
template <class View, bool IsPeer>
struct Factor {
  View matrices;
  Kokkos::View<int*, Exec::memory_space> infos;

  KOKKOS_FUNCTION void operator()(const Policy::member_type& member) const {
    const auto a = Kokkos::subview(matrices, member.league_rank(), Kokkos::ALL, Kokkos::ALL);
    if constexpr (!IsPeer) {
      const int info = team::getrf_nopiv(member, a);
      Kokkos::single(Kokkos::PerTeam(member), [&] { infos(member.league_rank()) = info; });
    } else {
#if GABBRO_HAS_KOKKOS_KERNELS
      KokkosBatched::TeamLU<Policy::member_type, KokkosBatched::Algo::LU::Unblocked>::invoke(member, a);
#endif
    }
  }
};

/// The kernel with whichever size of team suits it best.
template <class T, class Kernel>
std::function<void()> fastest(Trial<T>& trial, int count, const Kernel& kernel) {
  std::vector<std::function<void()>> calls;
  for (const int threads : GABBRO_HAS_GPU ? std::vector{32, 64, 128, 256} : std::vector{1}) {
    calls.emplace_back([=] { Kokkos::parallel_for("gabbro-tester::team", Policy(count, threads), kernel); });
  }
  return trial.fastest(calls);
}

template <class T>
void run(Trial<T>& trial) {
  const Index n = trial.size.n;
  if (trial.options.variable) throw UsageError("--variable is not for team_getrf_nopiv");
  BatchTrial<T> batch(trial, n, n);
  const auto a = batch.add(n, n, Role::Dominant);
  const auto count = static_cast<int>(batch.count);
  batch.describe({{"n", n}}, volume(n, n, n) / 3);

  const auto residual = [&] {
    const auto given = whole(a.data.original());
    const auto x = given.signs();
    const auto product =
        triangle(a.data.result(), Uplo::Lower, Diag::Unit) * (triangle(a.data.result(), Uplo::Upper) * x);
    return scaled_residual<T>(product, given * x, n, given.norm());
  };
  const auto time = [&](auto matrices) {
    using View = decltype(matrices);
    trial.time(fastest(trial, count, Factor<View, false>{matrices, batch.infos}), residual);
    trial.time_copy(a.data);
    if constexpr (GABBRO_HAS_KOKKOS_KERNELS)
      trial.time_peer("TeamLU", fastest(trial, count, Factor<View, true>{matrices, batch.infos}));
  };
  // The type of the View matters here, since the routine is compiled for it.
  if (trial.options.layout(true) == Layout::RowMajor && trial.options.align == 1) {
    time(
        Kokkos::View<T***, Kokkos::LayoutRight, Exec::memory_space>(a.data.result().first.data, count, n, n));
  } else {
    time(a.data.views());
  }
}

const bool added =
    add_routine("team_getrf_nopiv", "team::getrf_nopiv in a kernel, on --batch matrices of order n",
                Routine::Shape::SquareBatch, [](auto& trial) { run(trial); });

}  // namespace
}  // namespace gabbro::tester::for_team_getrf_nopiv
