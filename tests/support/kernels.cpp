#include "kernels.hpp"

namespace gabbro::test {
namespace {

template <class Exec, class T>
struct Kernel {
  using Member = typename Kokkos::TeamPolicy<Exec>::member_type;
  using Batch = Kokkos::View<T***, Kokkos::LayoutStride, typename Exec::memory_space>;
  using Matrix = Kokkos::View<T**, Kokkos::LayoutStride, Kokkos::AnonymousSpace>;

  Threads threads;
  Call call;
  Batch as, bs, cs;
  Kokkos::View<int**, typename Exec::memory_space> pivots;
  Kokkos::View<int*, typename Exec::memory_space> infos;  ///< the sum over all threads, which must agree

  KOKKOS_FUNCTION static Matrix matrix(const Batch& batch, int e) {
    return Matrix(batch.data() + e * batch.stride(0),
                  Kokkos::LayoutStride(batch.extent(1), batch.stride(1), batch.extent(2), batch.stride(2)));
  }

  /// Without a member, gabbro::serial's.
  template <class... Team>
  KOKKOS_FUNCTION int invoke(int e, const Matrix& a, const Team&... member) const {
    const Matrix b = matrix(bs, e), c = matrix(cs, e);
    const auto ipiv = Kokkos::subview(pivots, e, Kokkos::ALL);
    const auto alpha = static_cast<Real<T>>(call.alpha), beta = static_cast<Real<T>>(call.beta);
    // clang-format off
#define GABBRO_CALL(name, ...) if constexpr (sizeof...(Team) > 0) return team::name(member..., __VA_ARGS__); else return serial::name(__VA_ARGS__)
    switch (call.routine) {
      case Call::Gemm: GABBRO_CALL(gemm, call.op, call.op_b, alpha, a, b, beta, c);
      case Call::Trsm: GABBRO_CALL(trsm, call.side, call.uplo, call.op, call.diag, alpha, a, b);
      case Call::Potrf: GABBRO_CALL(potrf, call.uplo, a);
      case Call::Potrs: GABBRO_CALL(potrs, call.uplo, a, b);
      case Call::Posv: GABBRO_CALL(posv, call.uplo, a, b);
      case Call::Getrf: GABBRO_CALL(getrf, a, ipiv);
      case Call::GetrfNopiv: GABBRO_CALL(getrf_nopiv, a);
      case Call::Getrs: GABBRO_CALL(getrs, call.op, a, ipiv, b);
      case Call::Gesv: GABBRO_CALL(gesv, a, ipiv, b);
    }
    // clang-format on
    return 0;
  }

  KOKKOS_FUNCTION void operator()(const int e) const { infos(e) = invoke(e, matrix(as, e)); }

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const int e = member.league_rank();
    const Matrix global = matrix(as, e);
    const int m = global.extent_int(0), n = global.extent_int(1);
    const Matrix a =
        !threads.uses_scratch
            ? global
            : Matrix(static_cast<T*>(member.team_scratch(0).get_shmem_aligned(m * n * sizeof(T), 16)),
                     Kokkos::LayoutStride(m, 1, n, m));
    const auto copy = [&](const Matrix& to, const Matrix& from) {
      Kokkos::parallel_for(Kokkos::TeamVectorRange(member, threads.uses_scratch ? m * n : 0),
                           [&](int k) { to(k % m, k / m) = from(k % m, k / m); });
    };
    copy(a, global);
    const int info = invoke(e, a, member);
    copy(global, a);
    Kokkos::parallel_for(Kokkos::TeamVectorRange(member, threads.threads * threads.lanes),
                         [&](int) { Kokkos::atomic_add(&infos(e), info); });
  }
};

}  // namespace

template <class Exec, class T>
Outcome<T> run_in_kernel(const Threads& threads, const Call& call, int turn, const Dense<T>& a,
                         const Dense<T>& b, const Dense<T>& c, const std::vector<int>& pivots) {
  const int count = 3;
  const Stored<Exec, T> as(Matrices<T>(count, a), batch_storages[turn % 5]),
      bs(Matrices<T>(count, b), batch_storages[turn / 2 % 5]),
      cs(Matrices<T>(count, c), batch_storages[turn / 3 % 5]);
  const Pivots<Exec> ipivs(typename Pivots<Exec>::Rows(count, pivots), std::min(a.rows, a.cols));
  const Infos<Exec> infos(count);
  Kokkos::deep_copy(infos.all(), 0);
  const Kernel<Exec, T> kernel{threads, call, as.views(), bs.views(), cs.views(), ipivs.all(), infos.all()};
  if (threads.threads == 0) {
    Kokkos::parallel_for(Kokkos::RangePolicy<Exec, Kokkos::LaunchBounds<128>>(0, count), kernel);
  } else {
    Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<256>> policy(count, threads.threads, threads.lanes);
    policy.set_scratch_size(0, Kokkos::PerTeam(threads.uses_scratch ? a.entries.size() * sizeof(T) + 16 : 0));
    Kokkos::parallel_for(policy, kernel);
  }
  const int sum = infos.fetch()[0], callers = std::max(threads.threads * threads.lanes, 1);
  EXPECT_EQ(infos.fetch(), std::vector<int>(count, sum / callers * callers));
  EXPECT_TRUE(equal(as.fetch_all().back(), as.fetch()) && equal(bs.fetch_all().back(), bs.fetch()));
  return {as.fetch(), bs.fetch(), cs.fetch(), ipivs.fetch()[0], sum / callers};
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_ON(Exec, T)                                                                      \
  template Outcome<T> run_in_kernel<Exec, T>(const Threads&, const Call&, int, const Dense<T>&, \
                                             const Dense<T>&, const Dense<T>&, const std::vector<int>&);
// NOLINTEND(bugprone-macro-parentheses)
#if GABBRO_HAS_GPU
#define GABBRO_INSTANTIATE(T) GABBRO_ON(Device, T) GABBRO_ON(Host, T)
#else
#define GABBRO_INSTANTIATE(T) GABBRO_ON(Host, T)
#endif
#if GABBRO_HAS_DOUBLE
GABBRO_INSTANTIATE(double)
#endif
#if GABBRO_HAS_COMPLEX_FLOAT
GABBRO_INSTANTIATE(lapack::C)
#endif

}  // namespace gabbro::test
