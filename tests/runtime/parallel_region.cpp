// Calls from inside the caller's OpenMP parallel region, by several threads at once.
#include <gtest/gtest.h>

#include <gabbro/gabbro.hpp>
#if HAS_SPARSE
#include <gabbro/sparse.hpp>
#endif

namespace gabbro::test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using Dense = Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace>;

/// Kokkos would launch a kernel to fill it.
template <class Entry>
Dense dense(int rows, int cols, const Entry& entry) {
  Dense a(Kokkos::view_alloc(Kokkos::WithoutInitializing, "a"), rows, cols);
  for (int j = 0; j < cols; ++j) {
    for (int i = 0; i < rows; ++i) a(i, j) = entry(i, j);
  }
  return a;
}

/// A region of one thread, one of more threads than Kokkos has, and a region inside a region.
template <class Work>
void in_regions(const Work& work) {
  for (const int threads : {1, 6}) {
#pragma omp parallel num_threads(threads)
    work();
  }
#pragma omp parallel num_threads(2)
  {
#pragma omp parallel num_threads(2)
    work();
  }
}

TEST(ParallelRegion, SolvesDenseSystems) {
  in_regions([] {
    constexpr int n = 150;
    const auto a = dense(n, n, [](int i, int j) { return i == j ? n + 1 : 1; });
    const auto b = dense(n, 3, [](int /*i*/, int j) { return 2 * n * (j + 1); });
    EXPECT_EQ(posv(Host(), Uplo::Lower, a, b), 0);
    for (int j = 0; j < 3; ++j) {
      for (int i = 0; i < n; ++i) EXPECT_NEAR(b(i, j), j + 1, 1e-12);
    }

    a(70, 70) = 0;
    EXPECT_EQ(trtri(Host(), Uplo::Lower, Diag::NonUnit, a), 71);
  });
}

TEST(ParallelRegion, MakesAMatrixOfZeros) {
  in_regions([] {
    const multi::Matrix<double, Host> a(std::vector<Host>(1), 300, 300, multi::Deal::Columns);
    const auto part = a.part(0);
    EXPECT_EQ(std::count(part.data(), part.data() + part.span(), 0.0), 300 * 300);
  });
}

#if HAS_SPARSE
TEST(ParallelRegion, BuildsAndSolvesSparseSystems) {
  in_regions([] {
    using Csr = sparse::Csr<double, Host>;
    constexpr int n = 20000;  // Kokkos copies less than 80 KB without a launch.
    const Host exec;
    const auto laplacian = sparse::laplace2d<Csr>(exec, n, 1);
    const auto a = sparse::add(exec, 3, laplacian, -1, sparse::copy<Csr>(exec, laplacian));
    const auto b = dense(n, 1, [](int i, int /*j*/) { return i == 0 || i == n - 1 ? 6 : 4; });
    const auto x = dense(n, 1, [](int /*i*/, int /*j*/) { return 0; });
    const auto m = sparse::ilu(exec, a);  // which is exact, since A is tridiagonal
    m(exec, Kokkos::subview(b, Kokkos::ALL, 0), Kokkos::subview(x, Kokkos::ALL, 0));
    for (int i = 0; i < n; i += 99) EXPECT_NEAR(x(i, 0), 1, 1e-14);
    const auto y = dense(n, 1, [](int /*i*/, int /*j*/) { return 0; });
    EXPECT_TRUE(sparse::cg(exec, a, b, y, {}, sparse::amg(exec, a))[0].converged());
  });
}
#endif

}  // namespace
}  // namespace gabbro::test
