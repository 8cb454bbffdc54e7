// gabbro::multi, on one to four instances.
#include "support/cases.hpp"
#include "support/faults.hpp"
#if GABBRO_HAS_GPU
#include <runtime.hpp>
#endif

namespace gabbro::test {
namespace tested = multi;
}

#include "grid_routines.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Multi, EveryScalar);
GABBRO_SUITE(MultiMatrix, OneScalar);

using multi::Deal;
constexpr std::array deals{Deal::Rows, Deal::Columns};

template <class Exec, class T>
multi::Matrix<T, Exec> dealt(const std::vector<Exec>& on, const Dense<T>& a, Deal deal, int block,
                             int turn = 0) {
  multi::Matrix<T, Exec> result(on, a.rows, a.cols, deal, block);
  multi::scatter(on, Stored<Host, T>(a, storage_at(turn)).view(), result);
  return result;
}

template <class Exec, class T>
Dense<T> gathered(const std::vector<Exec>& on, const multi::Matrix<T, Exec>& a, int turn = 0) {
  const Stored<Host, T> result(Dense<T>(static_cast<int>(a.rows()), static_cast<int>(a.cols())),
                               storage_at(turn));
  multi::gather(on, a, result.view());
  return result.fetch();
}

TYPED_TEST(Multi, CholeskyMatchesTheReference) {
  using T = typename TypeParam::T;
  int turn = 0;
  for (const auto& [n, block] : {std::pair{0, 8}, {1, 8}, {20, 1}, {20, 16}, {20, 500}, {75, 7}, {300, 64}}) {
    for (const Uplo uplo : triangles) {
      const DefiniteSystem<T> system(uplo, n, 1 + turn % 3 * 10);
      for (int way = 0; way < 8; ++way) {
        SCOPED_TRACE(testing::Message() << "order " << n << ", block " << block << ", turn " << ++turn);
        const auto on = some_instances<typename TypeParam::Exec>(1 + way / 2);
        const auto a = dealt(on, system.a, deals[way % 2], block, turn / 3);
        const auto b = dealt(on, system.b, deals[turn / 5 % 2], turn % 3 == 0 ? 5 : block);
        if (turn / 3 % 2 == 0) {
          ASSERT_EQ(multi::posv(on, uplo, a, b), 0);
        } else {
          ASSERT_EQ(multi::potrf(on, uplo, a), 0);
          multi::potrs(on, uplo, a, b);
        }
        ASSERT_TRUE(agrees(gathered(on, a, turn), system.factor, n));
        ASSERT_TRUE(agrees(gathered(on, b), system.x, n));
      }
    }
  }
}

template <class Value>
struct HostVector {
  Kokkos::View<Value*, Kokkos::HostSpace> values;

  const auto& view() const { return values; }
  std::vector<Value> fetch() const { return {values.data(), values.data() + values.size()}; }
};

template <class Exec, class T>
class FramedParts {
 public:
  FramedParts(const std::vector<Exec>& on, const Dense<T>& a, const on_grid::Framing& how, Deal deal)
      : on_(on),
        m_(a.rows),
        n_(a.cols),
        top_(how.top),
        left_(how.left),
        whole_(dealt(on, framed(a), deal, how.row_block)) {}

  auto matrix() const {
    return whole_.submatrix(top_ + 1, 1, m_, n_ + left_).submatrix(1, left_ + 1, m_, n_);
  }
  HostVector<int> pivots() const { return {decltype(HostVector<int>::values)("ipiv", std::min(m_, n_))}; }
  HostVector<T> tau() const { return {decltype(HostVector<T>::values)("tau", std::min(m_, n_))}; }

  /// Fails the test if the frame has changed.
  Dense<T> fetch() const {
    auto a = gathered(on_, matrix());
    EXPECT_TRUE(equal(gathered(on_, whole_), framed(a)));
    return a;
  }

 private:
  Dense<T> framed(const Dense<T>& a) const {
    return placed(a, m_ + 2 * top_, n_ + 2 * left_, top_, left_, poison<T>());
  }

  std::vector<Exec> on_;
  int m_, n_, top_, left_;
  multi::Matrix<T, Exec> whole_;
};

template <class Space, class T>
struct InstancesSite {
  using Exec = Space;
  std::vector<Exec> on;

  template <class F>
  auto apply(const F& f) const {
    return f(on);
  }
  FramedParts<Exec, T> deal(const Dense<T>& a, const on_grid::Framing& how, on_grid::Dice& dice) const {
    return {on, a, how, a.rows > 1000 ? Deal::Rows : deals[dice.below(2)]};
  }
};

template <class Exec, class T, class F>
void for_each_site(const F& f) {
  for (const int count : {1, 2, 3}) f(InstancesSite<Exec, T>{some_instances<Exec>(count)});
}

GABBRO_GRID_TESTS(Multi)

TYPED_TEST(Multi, ReportsTheFirstBadPivotAndLeavesB) {
  using T = typename TypeParam::T;
  const int n = 70;
  const auto on = some_instances<typename TypeParam::Exec>(3);
  for (const int k : {0, 7, 8, 21, 42, 69}) {
    const Uplo uplo = triangles[k % 2];
    DefiniteSystem<T> system(uplo, n, 2);
    system.a(n - 1, n - 1) = T(-1), system.a(k, k) = k % 3 == 0 ? poison<T>() : T(-1);
    const auto a = dealt(on, system.a, deals[k / 2 % 2], 8), b = dealt(on, system.b, Deal::Rows, 8);
    EXPECT_EQ(multi::posv(on, uplo, a, b), k + 1);
    EXPECT_TRUE(agrees(gathered(on, a).leading(k, k), system.factor.leading(k, k), n));
    EXPECT_TRUE(equal(gathered(on, b), system.b));
  }
}

TYPED_TEST(MultiMatrix, DealsItsBlocksInTurn) {
  using T = typename TypeParam::T;
  const auto on = some_instances<typename TypeParam::Exec>(4);
  const auto numbers = Dense<T>(8, 8).map([](int i, int j, T /*zero*/) { return scalar<T>(10 * i + j); });
  const std::vector<std::vector<int>> held{{0, 1, 2}, {3, 4, 5}, {6, 7}, {}};
  for (const Deal deal : deals) {
    const auto a = dealt(on, numbers, deal, 3);
    ASSERT_EQ(a.parts(), 4);
    for (int p = 0; p < 4; ++p) {
      const Kokkos::View<T**, Kokkos::LayoutLeft, Kokkos::HostSpace> part("part", a.part(p).extent(0),
                                                                          a.part(p).extent(1));
      gabbro::copy(on[p], a.part(p), part);
      ASSERT_EQ(part.extent(deal == Deal::Rows ? 0 : 1), held[p].size());
      for (int k = 0; k < static_cast<int>(held[p].size()); ++k) {
        EXPECT_EQ(a.global_index(p, k), held[p][k]);
        EXPECT_TRUE(deal == Deal::Rows ? part(k, 5) == numbers(held[p][k], 5)
                                       : part(5, k) == numbers(5, held[p][k]));
      }
    }
  }
}

// Kernels and copies are long enough here to run into each other, if they were not in order.
TYPED_TEST(MultiMatrix, FactorsALargeOneRepeatably) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const int n = 2100;
  const auto given = tame<T>(n, n).poisoned(Uplo::Lower);
  const Stored<Exec, T> resident(given);
  ASSERT_EQ(potrf(Exec(), Uplo::Lower, resident.view()), 0);
  const auto on = some_instances<Exec>(3);
  for (const Deal deal : deals) {
    const auto first = dealt(on, given, deal, 128), second = dealt(on, given, deal, 128);
    for (const auto& a : {first, second}) EXPECT_EQ(multi::potrf(on, Uplo::Lower, a), 0);
    EXPECT_TRUE(agrees(gathered(on, first), resident.fetch(), n));
    EXPECT_TRUE(equal(gathered(on, first), gathered(on, second)));
  }
}

TYPED_TEST(MultiMatrix, ThrowsBeforeWritingIfMemoryFails) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const auto on = some_instances<Exec>(2);
  // The solves need less than the factorization, larger panels, and more counters.
  const int sizes[][3] = {{50, 8, 3}, {50, 8, 400}, {1100, 1100, 1}};
  for (const int* size : sizes) {
    const int n = size[0], block = size[1], count = size[2];
    const auto given_a = tame<T>(n, n).poisoned(Uplo::Lower), given_b = random<T>(n, count);
    const Stored<Exec, T> factor(given_a), x(given_b);
    ASSERT_EQ(posv(Exec(), Uplo::Lower, factor.view(), x.view()), 0);
    for (int failing = 0, trials = 1; failing < trials; ++failing) {
      SCOPED_TRACE(testing::Message() << n << " x " << count << ", allocation " << failing);
      const auto a = dealt(on, given_a, Deal::Columns, block), b = dealt(on, given_b, Deal::Rows, block);
      for (const Exec& exec : on) release_workspace(exec);
      bool has_thrown = false;
      try {
        const Allocations allocations("gabbro::", failing, INT_MAX);
        EXPECT_EQ(multi::posv(on, Uplo::Lower, a, b), 0);
      } catch (const Error&) {
        has_thrown = true, ++trials;
      }
      EXPECT_TRUE(has_thrown ? equal(gathered(on, a), given_a) : agrees(gathered(on, a), factor.fetch(), n));
      EXPECT_TRUE(has_thrown ? equal(gathered(on, b), given_b) : agrees(gathered(on, b), x.fetch(), n));
      EXPECT_TRUE(has_thrown || failing > 2);
    }
  }
}

#if GABBRO_HAS_GPU
TYPED_TEST(MultiMatrix, LeavesTheCurrentDevice) {
  using T = typename TypeParam::T;
  const int device = runtime::current_device();
  const auto on = instances<typename TypeParam::Exec>();
  const DefiniteSystem<T> system(Uplo::Lower, 50, 0);
  EXPECT_EQ(multi::potrf(on, Uplo::Lower, dealt(on, system.a, Deal::Rows, 4)), 0);
  EXPECT_EQ(offload::potrf(on, Uplo::Lower, Stored<Host, T>(system.a).view(), {1 << 20, 4}).info, 0);
  EXPECT_EQ(runtime::current_device(), device);
  for (const auto& exec : on) release_workspace(exec);
}
#endif

TYPED_TEST(MultiMatrix, RefusesWrongArguments) {
  using Exec = typename TypeParam::Exec;
  using Matrix = multi::Matrix<typename TypeParam::T, Exec>;
  const auto on = some_instances<Exec>(2);
  const Matrix a(on, 4, 4, Deal::Rows), b(on, 5, 2, Deal::Columns);
  const Kokkos::View<typename TypeParam::T**, Kokkos::HostSpace> host("host", 4, 3);
  EXPECT_TRUE(refuses([&] { Matrix(on, -1, 4, Deal::Rows); },
                      "gabbro::multi::Matrix: it is -1 x 4 but no extent may be negative"));
  EXPECT_TRUE(refuses([&] { Matrix(on, 4, 4, Deal::Rows, 0); },
                      "gabbro::multi::Matrix: block is 0 but must be at least 1"));
  EXPECT_TRUE(refuses([&] { a.part(2); }, "gabbro::multi::Matrix: there is no part 2 among its 2"));
  EXPECT_TRUE(refuses([&] { return multi::potrf(on[0], Uplo::Lower, a); },
                      "gabbro::multi::potrf: A has 2 parts but there are 1 instances"));
  EXPECT_TRUE(refuses([&] { return multi::potrf(on, Uplo::Lower, b); },
                      "gabbro::multi::potrf: A is 5 x 2 but must be square"));
  EXPECT_THROW(multi::potrs(on, Uplo::Lower, a, b), Error);
  EXPECT_THROW(multi::trsm(on, Side::Right, Uplo::Lower, Op::NoTrans, Diag::Unit, 1, a, b), Error);
  EXPECT_THROW(multi::scatter(on, host, a), Error);
  EXPECT_THROW(multi::gather(on, a, host), Error);
}

}  // namespace
}  // namespace gabbro::test
