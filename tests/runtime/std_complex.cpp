// Views of std::complex give the bits that those of Kokkos::complex do, or are refused for their alignment.
#include "support/suites.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(StdComplex, EveryScalar);

template <class Value, class Space>
struct Problem {
  static constexpr int n = 6;
  Kokkos::View<Value***, Kokkos::LayoutRight, Space> all{"all", 4, n, n};

  auto matrix(int b) const { return Kokkos::subview(all, b, Kokkos::ALL, Kokkos::ALL); }
  auto on_host() const { return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), all); }
};

/// One call for each way in which a header describes an argument.
template <class Exec, class Value>
auto solved_in(const Exec& exec) {
  using Space = typename Exec::memory_space;
  const Problem<Value, Space> problem;
  constexpr int n = problem.n;
  const auto mirror = problem.on_host();
  for (int e = 0; e < 4 * n * n; ++e)
    mirror.data()[e] = Value(e % (n * n) % (n + 1) == 0 ? 99 : e % 7, e % 3);
  Kokkos::deep_copy(problem.all, mirror);

  const auto a = problem.matrix(0), b = problem.matrix(1);
  const Kokkos::View<const Value**, Kokkos::LayoutRight, Space> input = problem.matrix(2);
  const auto row = [&](int i) { return Kokkos::subview(input, i, Kokkos::ALL); };
  const Kokkos::View<typename Value::value_type*, Space> w("w", n);
  const Infos<Exec> infos(4);
  gemm(exec, Op::ConjTrans, Op::NoTrans, Value(0.5, 0.25), input, b, Value(2), problem.matrix(3));
  EXPECT_EQ(posv(exec, Uplo::Lower, a, b), 0);
  EXPECT_EQ(heevd(exec, Job::Vectors, Uplo::Upper, a, w), 0);
  EXPECT_EQ(gtsv_periodic(exec, row(1), row(0), row(2), along(b, 1)), 0);
  batched::getrf_nopiv(exec, problem.all, infos.all());
  batched::getrf_nopiv(exec, batched::strided(problem.all.data(), n, n, n, n * n, 4), infos.all());
  const auto result = problem.on_host();
  return std::string(reinterpret_cast<const char*>(result.data()), result.size() * sizeof(Value));
}

TYPED_TEST(StdComplex, GivesTheSameBits) {
  GABBRO_CASE;
  if constexpr (is_complex<T>) {
    EXPECT_EQ((solved_in<Exec, std::complex<Real<T>>>(exec)), (solved_in<Exec, T>(exec)));
  }
}

TYPED_TEST(StdComplex, IsRefusedWhereItIsLessAligned) {
  GABBRO_CASE;
  using Value = std::complex<Real<T>>;
  if constexpr (is_complex<T> && alignof(Value) < alignof(T)) {
    using Space = typename Exec::memory_space;
    const Kokkos::View<Real<T>*, Space> parts("parts", 9), w("w", 2);
    auto* const data = reinterpret_cast<Value*>(parts.data() + 1);
    const Kokkos::View<Value**, Space> odd(data, 2, 2), even("even", 2, 2);
    const Kokkos::View<Value*, Space> odd_vector(data, 2);
    const auto complaint = [](const std::string& start) {
      return "gabbro::" + start + " but its data must be aligned to " + std::to_string(alignof(T)) +
             " bytes, as that of a managed View is";
    };
    EXPECT_TRUE(refuses([&] { return potrf(exec, Uplo::Lower, odd); }, complaint("potrf: A is 2 x 2")));
    EXPECT_TRUE(refuses([&] { gemm(exec, Op::NoTrans, Op::NoTrans, 0, even, even, 0, odd); },
                        complaint("gemm: C is 2 x 2")));
    EXPECT_TRUE(refuses([&] { geqrf(exec, even, odd_vector); }, complaint("geqrf: tau is 2 x 1")));
    EXPECT_TRUE(
        refuses([&] { return gesvd(exec, even, w, odd, decltype(odd)()); }, complaint("gesvd: U is 2 x 2")));
    EXPECT_TRUE(refuses([&] { return ptsv(exec, w, Kokkos::subview(even, std::pair(0, 1), 0), odd); },
                        complaint("ptsv: B is 2 x 2")));
    EXPECT_TRUE(refuses(
        [&] { batched::getrf_nopiv(exec, batched::strided(data, 2, 2, 2, 4, 1), Infos<Exec>(1).all()); },
        complaint("batched::getrf_nopiv: As is 2 x 2")));
  }
}

}  // namespace
}  // namespace gabbro::test
