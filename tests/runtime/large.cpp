// Sizes at which the algorithms split, and at which 32-bit offsets wrap.
#include "support/suites.hpp"

namespace gabbro::test {
namespace {

constexpr bool has_gpu = !std::is_same_v<Device, Host>;

template <class T>
using Square = Kokkos::View<T**, Kokkos::LayoutLeft, Device::memory_space>;
using Range = Kokkos::RangePolicy<Device, Kokkos::IndexType<Index>>;

template <class T>
Square<T> large_identity(Index n) {
  Square<T> a("identity", n, n);
  Kokkos::parallel_for(
      Range(0, n), KOKKOS_LAMBDA(Index i) { a(i, i) = T(1); });
  return a;
}

TEST(Large, InfoCountsFromTheTopOfASplitMatrix) {
  const int n = has_gpu ? 9000 : 3200;
  GABBRO_NEEDS_MEMORY(Device, 1.2 * n * n * sizeof(AnyScalar));
  const auto a = large_identity<AnyScalar>(n);
  Kokkos::deep_copy(Kokkos::subview(a, n - 500, n - 500), AnyScalar(-1));
  Kokkos::deep_copy(Kokkos::subview(a, n - 1, n - 1), AnyScalar(-1));
  EXPECT_EQ(potrf(Device(), Uplo::Upper, a), n - 499);
}

#if GABBRO_HAS_FLOAT && GABBRO_HAS_GPU  // A host would take minutes.
template <class T>
Index entries_unlike_identity(const Square<T>& a) {
  const auto n = static_cast<Index>(a.extent(0));
  Index count = 0;
  Kokkos::parallel_reduce(
      Range(0, n * n),
      KOKKOS_LAMBDA(Index e, Index & sum) { sum += a.data()[e] == T(e % n == e / n ? 1 : 0) ? 0 : 1; },
      count);
  return count;
}

TEST(Large, OffsetsPass2To31) {
  const Index n = 46341;
  GABBRO_NEEDS_MEMORY(Device, 1.3 * n * n * sizeof(float));
  const auto a = large_identity<float>(n);
  EXPECT_EQ(potrf(Device(), Uplo::Lower, a), 0);
  const Stored<Device, float> b(random<float>(n, 1));
  potrs(Device(), Uplo::Lower, a, b.view());
  EXPECT_TRUE(equal(b.fetch(), random<float>(n, 1)));

  // The first and the last block of the diagonal. Anything else would be singular.
  for (const Index order : {8, 100, 200}) {
    const Infos<Device> infos(2);
    batched::getrf_nopiv(Device(), batched::strided(a.data(), order, order, n, (n - order) * (n + 1), 2),
                         infos.all());
    EXPECT_EQ(infos.fetch(), std::vector<int>(2, 0));
  }
  EXPECT_EQ(entries_unlike_identity(a), 0);

  // The last element is the one that a wrapped offset would miss.
  Kokkos::deep_copy(Kokkos::subview(a, n - 1, n - 1), 4.0F);
  const Kokkos::View<int*, Device::memory_space> ipiv("ipiv", n);
  EXPECT_EQ(getrf(Device(), a, ipiv), 0);
  EXPECT_EQ(sytrf(Device(), Uplo::Lower, a, ipiv), 0);
  EXPECT_EQ(lange(Device(), Norm::One, a), 4);
  EXPECT_EQ(trtri(Device(), Uplo::Upper, Diag::NonUnit, a), 0);
  EXPECT_EQ(lange(Device(), Norm::Inf, Kokkos::subview(a, n - 1, Kokkos::ALL)), 0.25);
  laset(Device(), Uplo::Lower, 0, 1, a);
  EXPECT_EQ(entries_unlike_identity(a), 0);
  release_workspace(Device());
}

// A has ones on its diagonal and in its last corner, which is the element that a wrapped index would miss.
TEST(Large, TallOperandsPass2To31) {
  const int n = 64;
  const Index m = (Index{1} << 25) + 3;
  GABBRO_NEEDS_MEMORY(Device, 2.4 * static_cast<double>(m) * n * sizeof(float));
  const Device exec;
  const Square<float> a("a", m, n), b("b", m, 1), gram("gram", n, n);
  const Kokkos::View<int*, Device::memory_space> ipiv("ipiv", n);
  const auto fill = [&] {
    laset(exec, Uplo::General, 0, 1, a);
    Kokkos::deep_copy(Kokkos::subview(a, m - 1, n - 1), 1.0F);
  };
  const auto at = [](const Square<float>& x, Index i, Index j) {
    float value = 0;
    Kokkos::deep_copy(value, Kokkos::subview(x, i, j));
    return value;
  };
  fill();
  gemm(exec, Op::Trans, Op::NoTrans, 1, a, a, 0, gram);
  EXPECT_EQ(at(gram, n - 1, n - 1), 2);
  trsm(exec, Side::Right, Uplo::Lower, Op::NoTrans, Diag::NonUnit, 8, gram, a);
  EXPECT_EQ(at(a, m - 1, n - 1), 4);
  Kokkos::deep_copy(Kokkos::subview(a, m - 1, n - 1), 16.0F);
  EXPECT_EQ(getrf(exec, a, ipiv), 0);
  EXPECT_EQ(at(a, m - 1, n - 1), 0.25);

  fill();
  Kokkos::deep_copy(Kokkos::subview(b, m - 1, 0), 6.0F);
  EXPECT_EQ(gels(exec, Op::NoTrans, a, b), 0);
  EXPECT_NEAR(at(b, n - 1, 0), 3, 1e-5);

  fill();
  const Kokkos::View<float*, Device::memory_space> d("d", n), e("e", n), tauq("tauq", n), taup("taup", n);
  gebrd(exec, a, d, e, tauq, taup);
  EXPECT_NEAR(std::abs(at(a, n - 1, n - 1)), std::sqrt(2), 1e-5);
  release_workspace(exec);
}
#endif

}  // namespace
}  // namespace gabbro::test
