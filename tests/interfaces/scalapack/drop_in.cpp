// libgabbro_scalapack beside the ScaLAPACK that this program is linked with.
#include <distributed/mpi/local_arrays.hpp>
#include <support/faults.hpp>

namespace {
int blacs_queries = 0;
}

// NOLINTBEGIN(readability-identifier-naming): ScaLAPACK's names
extern "C" {
void Cblacs_gridinfo(int context, int* rows, int* cols, int* row, int* col);

/// ScaLAPACK's routines start with this call, and the drop-in never makes it.
void blacs_gridinfo_(const int& context, int* rows, int* cols, int* row, int* col) {
  ++blacs_queries, Cblacs_gridinfo(context, rows, cols, row, col);
}
void pxerbla_() {}
}
// NOLINTEND(readability-identifier-naming)

namespace gabbro::test {
namespace {

template <class Exec>
using OnDeviceOnly = std::conditional_t<std::is_same_v<Exec, Device>, CasesOn<Exec>, std::tuple<>>;
GABBRO_SUITE(DropIn, OnEachSpace<OnDeviceOnly>);

/// From here the drop-in redistributes small blocks.
constexpr int large = GABBRO_HAS_GPU != 0 ? 1030 : 260;

template <class T>
scalapack::Routines<T> drop_in() {
  setenv("GABBRO_LAPACK_THRESHOLD", "0", 1);
  return {scalapack::open_drop_in()};
}

/// Gives copies of some matrices to call(routines, the copies), with the drop-in's and with ScaLAPACK's.
/// Expects the same info and arrays. Returns whether the drop-in has passed the call on.
template <class T, class Call>
bool compare(std::vector<LocalArray<T>> ours, const Call& call) {
  auto theirs = ours;
  const int before = blacs_queries, info = call(drop_in<T>(), ours);
  const bool has_passed_on = blacs_queries > before + 30;  // A query for workspace makes a few.
  EXPECT_EQ(info, call(scalapack::Routines<T>(), theirs));
  for (std::size_t x = 0; x < ours.size(); ++x)
    EXPECT_TRUE(theirs[x].is_near(ours[x].values, 4 * ours[0].descriptor[2])) << "matrix " << x;
  return has_passed_on;
}

TYPED_TEST(DropIn, SolvesOnAnyContext) {
  using T = typename TypeParam::T;
  int turn = 0;
  for_each_context([&](int context) {
    const int n = ++turn % 2 == 0 ? large : 37, start = 1 + turn % 3 * 12;
    const LocalArray<T> a(context, shuffled<T>(n), {12, 12, turn}, start),
        b(context, random<T>(n, 3), {12, 12, turn}, start);
    std::vector<std::vector<int>> pivots;
    EXPECT_FALSE(compare<T>({a, b}, [&](const auto& routines, auto& x) {
      return routines.gesv(x[0], pivots.emplace_back(a.values.rows + 12).data(), x[1]);
    }));
    EXPECT_TRUE(std::equal(pivots[0].begin(), pivots[0].end() - 12, pivots[1].begin()));
  });
}

TYPED_TEST(DropIn, RedistributesForEveryRoutine) {
  using T = typename TypeParam::T;
  if (rank_count() != 4) GTEST_SKIP() << "ScaLAPACK's own test programs cover other grids";
  const scalapack::Context context(2, {3, 0, 1, 2});
  const auto local = [&](const Dense<T>& a) { return LocalArray<T>(context.handle(), a, {8, 8, 1}, 9); };
  const auto general = local(shuffled<T>(large)),
             definite = local(mirrored(tame<T>(large, large), true).poisoned(Uplo::Upper));
  const auto square = local(random<T>(large, large)), tall = local(tame<T>(large + 30, large)),
             rhs = local(random<T>(large + 30, 2));
  const T alpha = scalar<T>(0.5, -1);
  std::vector<int> ipiv(general.values.rows + 8);
  std::vector<Dense<T>> taus;
  const auto expect_taken = [&](const std::vector<LocalArray<T>>& arrays, const auto& call) {
    EXPECT_FALSE(compare<T>(arrays, call));
  };
  expect_taken({general, square, square}, [&](const auto& p, auto& x) {
    return p.gemm(Op::ConjTrans, Op::NoTrans, alpha, x[0], x[1], T(2), x[2]), 0;
  });
  expect_taken({definite, square}, [&](const auto& p, auto& x) {
    return p.trsm(Side::Right, Uplo::Upper, Op::Trans, Diag::Unit, alpha, x[0], x[1]), 0;
  });
  expect_taken({definite, square}, [&](const auto& p, auto& x) {
    const int info = p.potrf(Uplo::Upper, x[0]), more = p.potrs(Uplo::Upper, x[0], x[1]);
    return info + more + p.potri(Uplo::Upper, x[0]);
  });
  expect_taken({definite, square}, [&](const auto& p, auto& x) { return p.posv(Uplo::Upper, x[0], x[1]); });
  expect_taken({general, square}, [&](const auto& p, auto& x) {
    const int info = p.getrf(x[0], ipiv.data());
    return info + p.getrs(Op::ConjTrans, x[0], ipiv.data(), x[1]);
  });
  expect_taken({tall}, [&](const auto& p, auto& x) {
    return p.geqrf(x[0], taus.emplace_back(tall.values.cols, 1).entries.data());
  });
  EXPECT_TRUE(agrees(taus[0], taus[1], large));
  expect_taken({tall, rhs}, [&](const auto& p, auto& x) { return p.gels(Op::NoTrans, x[0], x[1]); });
}

TYPED_TEST(DropIn, EndsAFaultAlikeOnAllRanks) {
  using T = typename TypeParam::T;
  const scalapack::Context context(mpi::Grid(MPI_COMM_WORLD, 1, rank_count()), mpi::Order::RowMajor);
  const bool is_last = this_rank() == rank_count() - 1;
  for (const int n : {30, large}) {
    const auto given = shuffled<T>(n);
    const LocalArray<T> a(context.handle(), given, {4, 4}), b(context.handle(), random<T>(n, 1), {4, 4});
    const LocalArray<T> singular(
        context.handle(), given.map([&](int /*i*/, int j, T x) { return j == n - 1 ? T(0) : x; }), {4, 4});
    std::vector<int> ipiv(n + 4);
    const auto solve = [&](const auto& routines, auto& x) { return routines.gesv(x[0], ipiv.data(), x[1]); };
    EXPECT_FALSE(compare<T>({singular, b}, solve));

    for (const int entry : {4, 8}) {  // A wrong size of block, and a wrong leading dimension.
      auto wrong = a;
      wrong.descriptor[entry] -= is_last ? 1 : 0;
      compare<T>({wrong, b}, [&](const auto& routines, auto& x) {
        const int info = solve(routines, x);
        EXPECT_LT(info, 0);
        return info;
      });
    }
    // The drop-in sees this only if it shares the program's Kokkos.
    release_workspace(Device()), release_workspace(Host());
    const Allocations allocations("gabbro", 0, is_last ? INT_MAX : -1);
    const bool has_passed_on = compare<T>({a, b}, solve);
    EXPECT_TRUE(!is_last || has_passed_on == (allocations.count() > 0));
  }
}

// Fortran aligns a complex array only as it does a real one.
TYPED_TEST(DropIn, TakesArraysAtAnyAddress) {
  using T = typename TypeParam::T;
  const scalapack::Context context(mpi::Grid(MPI_COMM_WORLD, rank_count(), 1), mpi::Order::RowMajor);
  const LocalArray<T> a(context.handle(), tame<T>(40, 30), {4, 4});
  EXPECT_FALSE(compare<T>({a}, [&](const auto& routines, auto& x) {
    const std::size_t bytes = x[0].values.entries.size() * sizeof(T);
    std::vector<T> storage(x[0].values.entries.size() + 32);
    auto* const shifted = reinterpret_cast<char*>(storage.data()) + sizeof(Real<T>);
    std::copy_n(reinterpret_cast<char*>(x[0].values.entries.data()), bytes, shifted);
    const int info = routines.geqrf({shifted, a.descriptor}, reinterpret_cast<T*>(shifted + bytes));
    std::copy_n(shifted, bytes, reinterpret_cast<char*>(x[0].values.entries.data()));
    return info;
  }));
}

}  // namespace
}  // namespace gabbro::test
