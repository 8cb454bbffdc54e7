#include "solver_kernels.hpp"

namespace gabbro::test {
namespace {

template <int M, int N>
struct Shape {};

template <class Exec, class T>
struct SolverKernel {
  using Member = typename Kokkos::TeamPolicy<Exec>::member_type;
  template <class Data>
  using Batch = Kokkos::View<Data, Kokkos::LayoutStride, typename Exec::memory_space>;
  template <class Data>
  using Strided = Kokkos::View<Data, Kokkos::LayoutStride, Kokkos::AnonymousSpace>;

  Request request;
  int callers;
  Batch<T***> as, bs, us, vhs, dls, ds, dus, du2s;
  Batch<Real<T>***> values;
  Batch<int**> pivots;
  Kokkos::View<int*, typename Exec::memory_space> infos, ranks;  ///< the sums over all callers

  KOKKOS_FUNCTION static Strided<T**> matrix(const Batch<T***>& batch, int e) {
    return Strided<T**>(
        batch.data() + e * batch.stride(0),
        Kokkos::LayoutStride(batch.extent(1), batch.stride(1), batch.extent(2), batch.stride(2)));
  }
  template <class View>
  KOKKOS_FUNCTION static auto column(const View& batch, int e) {
    return Strided<typename View::value_type*>(batch.data() + e * batch.stride(0),
                                               Kokkos::LayoutStride(batch.extent(1), batch.stride(1)));
  }
  KOKKOS_FUNCTION static Ranked ranked(int info) { return {0, info}; }
  KOKKOS_FUNCTION static Ranked ranked(Ranked result) { return result; }

  // Without a member, each of these calls gabbro::serial.
  // clang-format off
#define GABBRO_SOLVE(name, ...) if constexpr (sizeof...(Team) > 0) return ranked(team::name(member..., __VA_ARGS__)); else return ranked(serial::name(__VA_ARGS__))
  template <class A, class B, class... Team>
  KOKKOS_FUNCTION Ranked rectangular(int e, const A& a, const B& b, const Team&... member) const {
    switch (request.routine) {
      case Request::Gesvd: GABBRO_SOLVE(gesvd, a, column(values, e), matrix(us, e), matrix(vhs, e));
      case Request::GesvdValues: GABBRO_SOLVE(gesvd, a, column(values, e));
      case Request::Gelsd: GABBRO_SOLVE(gelsd, a, b, column(values, e), request.rcond);
      case Request::Gels: GABBRO_SOLVE(gels, request.op, a, b);
      case Request::Geqrf: GABBRO_SOLVE(geqrf, a, column(ds, e));
      default: break;
    }
    return {};
  }

  template <class A, class B, class D, class W, class... Team>
  KOKKOS_FUNCTION Ranked square(int e, const A& a, const B& b, const D& d, const W& w, const Team&... member) const {
    const auto dl = column(dls, e), du = column(dus, e), du2 = column(du2s, e);
    switch (request.routine) {
      case Request::Heevd: GABBRO_SOLVE(heevd, request.job, request.uplo, a, w);
      case Request::Gtsv: GABBRO_SOLVE(gtsv, dl, d, du, b);
      case Request::GtsvNopiv: GABBRO_SOLVE(gtsv_nopiv, dl, d, du, b);
      case Request::Gttrf: GABBRO_SOLVE(gttrf, dl, d, du, du2, column(pivots, e));
      case Request::Gttrs: GABBRO_SOLVE(gttrs, request.op, dl, d, du, du2, column(pivots, e), b);
      case Request::Ptsv: GABBRO_SOLVE(ptsv, w, dl, b);
      case Request::Pttrf: GABBRO_SOLVE(pttrf, w, dl);
      case Request::Pttrs: GABBRO_SOLVE(pttrs, w, dl, b);
      default: break;
    }
    if constexpr (sizeof...(Team) > 0) return {}; else return ranked(serial::polar(a, matrix(us, e), matrix(vhs, e)));
  }

  template <class... Team>
  KOKKOS_FUNCTION Ranked dynamic(int e, const Team&... member) const {
    const auto a = matrix(as, e), b = matrix(bs, e);
    const auto ipiv = column(pivots, e);
    switch (request.routine) {
      case Request::Gesvd: case Request::GesvdValues: case Request::Gelsd: case Request::Gels: case Request::Geqrf:
        return rectangular(e, a, b, member...);
      case Request::GtsvPeriodic: GABBRO_SOLVE(gtsv_periodic, column(dls, e), column(ds, e), column(dus, e), b, matrix(us, e), ipiv);
      case Request::Gbsv: GABBRO_SOLVE(gbsv, request.kl, request.ku, a, ipiv, b);
      case Request::Gbtrf: GABBRO_SOLVE(gbtrf, request.kl, request.ku, a, ipiv);
      case Request::Gbtrs: GABBRO_SOLVE(gbtrs, request.op, request.kl, request.ku, a, ipiv, b);
      case Request::Pbsv: GABBRO_SOLVE(pbsv, request.uplo, a, b);
      case Request::Pbtrf: GABBRO_SOLVE(pbtrf, request.uplo, a);
      case Request::Pbtrs: GABBRO_SOLVE(pbtrs, request.uplo, a, b);
      default: break;
    }
    return square(e, a, b, column(ds, e), column(values, e), member...);
  }
#undef GABBRO_SOLVE
  // clang-format on

  KOKKOS_FUNCTION void record(int e, Ranked result) const {
    Kokkos::atomic_add(&infos(e), result.info), Kokkos::atomic_add(&ranks(e), result.rank);
  }

  KOKKOS_FUNCTION void operator()(const int e) const { record(e, dynamic(e)); }

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const Ranked result = dynamic(member.league_rank(), member);
    Kokkos::parallel_for(Kokkos::TeamVectorRange(member, callers),
                         [&](int) { record(member.league_rank(), result); });
  }

  template <int M, int N>
  KOKKOS_FUNCTION void operator()(Shape<M, N> /*tag*/, const int e) const {
    constexpr int rows = detail::max(M, N);
    T a_elements[M * N] = {}, b_elements[rows * 2] = {}, d_elements[M] = {};
    Real<T> w_elements[M] = {};
    const Kokkos::View<T[M][N], Kokkos::AnonymousSpace> a(a_elements);
    const Kokkos::View<T[rows][2], Kokkos::AnonymousSpace> b(b_elements);
    const auto exchange = [&] {
      const auto trade = [](auto& x, auto& y) {
        const auto first = x;
        x = y, y = first;
      };
      for (int k = 0; k < as.extent_int(1) * as.extent_int(2); ++k)
        trade(a(k % M, k / M), as(e, k % M, k / M));
      for (int k = 0; k < bs.extent_int(1) * bs.extent_int(2); ++k)
        trade(b(k % rows, k / rows), bs(e, k % rows, k / rows));
      for (int k = 0; k < (M == N ? ds.extent_int(1) : 0); ++k) trade(d_elements[k], ds(e, k, 0));
      for (int k = 0; k < (M == N ? values.extent_int(1) : 0); ++k) trade(w_elements[k], values(e, k, 0));
    };
    exchange();
    if constexpr (M == N) {
      record(e, square(e, a, b, Kokkos::View<T[M], Kokkos::AnonymousSpace>(d_elements),
                       Kokkos::View<Real<T>[M], Kokkos::AnonymousSpace>(w_elements)));
    } else {
      record(e, rectangular(e, a, b));
    }
    exchange();
  }
};

template <class Exec, class... Tag>
using OnePerThread = Kokkos::RangePolicy<Exec, Kokkos::LaunchBounds<128>, Tag...>;

}  // namespace

template <class Exec, class T>
Problems<T> solve_in_kernel(const Threads& threads, Extents extents, int turn, const Request& request,
                            const Problems<T>& problems) {
  const int count = static_cast<int>(problems.size()), callers = std::max(threads.threads * threads.lanes, 1);
  const Placed<Exec, T, false> p({{}, turn}, problems);
  Kokkos::deep_copy(p.infos.all(), 0), Kokkos::deep_copy(p.ranks.all(), 0);
  const SolverKernel<Exec, T> kernel{request,       callers,       p.a.views(),      p.b.views(),
                                     p.u.views(),   p.vh.views(),  p.dl.views(),     p.d.views(),
                                     p.du.views(),  p.du2.views(), p.values.views(), p.pivots.views(),
                                     p.infos.all(), p.ranks.all()};
  if (threads.threads > 0) {
    Kokkos::parallel_for(
        Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<256>>(count, threads.threads, threads.lanes), kernel);
  } else if (extents == Extents::Dynamic) {
    Kokkos::parallel_for(OnePerThread<Exec>(0, count), kernel);
  } else if (extents == Extents::FourByFour) {
    Kokkos::parallel_for(OnePerThread<Exec, Shape<4, 4>>(0, count), kernel);
  } else if (extents == Extents::FiveByThree) {
    Kokkos::parallel_for(OnePerThread<Exec, Shape<5, 3>>(0, count), kernel);
  } else {
    Kokkos::parallel_for(OnePerThread<Exec, Shape<2, 3>>(0, count), kernel);
  }
  auto results = p.fetch();
  for (auto& result : results) {
    EXPECT_TRUE(result.info % callers == 0 && result.rank % callers == 0) << "the threads disagree";
    result.info /= callers, result.rank /= callers;
  }
  return results;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GABBRO_ON(Exec, T)                                                                    \
  template Problems<T> solve_in_kernel<Exec, T>(const Threads&, Extents, int, const Request&, \
                                                const Problems<T>&);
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
