// QR and least squares of host matrices: whole, in slabs of columns, and in chunks of rows.
#include "offload.hpp"
#include "support/faults.hpp"
#include "support/orthogonal.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(OffloadQr, EveryScalar);

/// Those of the other factorizations, and four for tau.
constexpr int fewest_columns = 16;

/// Enough for chunks of a matrix with 6 columns, but not for its 12 columns of 3000 rows.
template <class Exec, class T>
Setting<Exec> for_chunks(int count) {
  return setting<Exec, T>(count, 3000, 2, 0);
}

/// The plain routine is the reference for all of A and B.
template <class Exec, class T, class Memory = Host>
offload::Result expect_least_squares(const Setting<Exec>& on, Op op, const Dense<T>& given, int nrhs,
                                     int turn = 0, double unit = 1) {
  const int m = given.rows, n = given.cols;
  const auto rhs = placed(times(random<T>(op == Op::NoTrans ? m : n, nrhs), unit), std::max(m, n), nrhs, 0, 0,
                          poison<T>());
  const Stored<Memory, T> a(given, storage_at(turn)), b(rhs, storage_at(turn, 1));
  const auto result = offload::gels(on.instances, op, a.view(), b.view(), on.options);
  Kokkos::Tools::Experimental::set_callbacks({});
  const Stored<Host, T> plain_a(given), plain_b(rhs);
  EXPECT_EQ(result.info, gels(Host(), op, plain_a.view(), plain_b.view()));
  const auto x = b.fetch(), expected = plain_b.fetch();
  const int solved = op == Op::NoTrans ? n : m;
  EXPECT_TRUE(agrees(x.leading(solved, nrhs), expected.leading(solved, nrhs), 4 * (m + n)));
  EXPECT_TRUE(result.info == 0 ? agrees(x, expected, 4 * (m + n)) : equal(x, rhs));
  EXPECT_TRUE(result.info != 0 || agrees(a.fetch(), plain_a.fetch(), m + n));
  return result;
}

TYPED_TEST(OffloadQr, FactorsAnyShape) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  int turn = 0;
  for (const auto& size : {std::pair{0, 3}, {1, 1}, {70, 70}, {45, 130}, {200, 61}, {900, 20}, {3000, 6}}) {
    const auto given = random<T>(size.first, size.second);
    for (int way = 0; way < 7; ++way) {
      SCOPED_TRACE(testing::Message() << given.rows << " x " << given.cols << ", turn " << ++turn);
      const auto on = given.rows == 3000 ? for_chunks<Exec, T>(1 + way % 3)
                                         : setting_at<Exec, T>(turn, given.rows, fewest_columns);
      in_memory_at(turn, [&](auto memory) {
        const Stored<decltype(memory), T> a(given, storage_at(turn)),
            tau(Dense<T>(std::min(given.rows, given.cols), 1), storage_at(turn / 2));
        const auto result = offload::geqrf(on.instances, a.view(), tau.vector(), on.options);
        EXPECT_FALSE(result.finished_on_host);
        EXPECT_TRUE(is_qr_of(a.fetch(), tau.fetch(), given));
        EXPECT_TRUE(given.rows < 3000 || result.uploaded_bytes < 3 * 3000 * 6 * Index{sizeof(T)});
      });
    }
  }
}

TYPED_TEST(OffloadQr, SolvesEveryCaseOfLeastSquares) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  int turn = 0;
  for (const auto& [m, n] : {std::pair{0, 4}, {40, 40}, {130, 45}, {45, 130}, {3000, 6}, {6, 3000}}) {
    for (const Op op : ops) {
      SCOPED_TRACE(testing::Message() << m << " x " << n << ", turn " << ++turn);
      const int rows = std::max(m, n);
      const auto on =
          rows == 3000 ? for_chunks<Exec, T>(1 + turn % 2) : setting_at<Exec, T>(turn, rows, fewest_columns);
      const double unit =
          std::ldexp(1.0, (turn / 2 % 3 - 1) * (std::numeric_limits<Real<T>>::max_exponent - 12));
      const auto given = times(tame<T>(m, n), unit);
      EXPECT_FALSE(expect_least_squares(on, op, given, rows == 3000 ? 2 : 1 + turn % 2 * 50, turn, unit)
                       .finished_on_host);
      const auto deficient =
          given.map([is_tall = m >= n](int i, int j, T x) { return (is_tall ? j : i) == 3 ? T(0) : x; });
      EXPECT_EQ(expect_least_squares(on, op, deficient, 2, turn, unit).info, m == 0 ? 0 : 4);
    }
  }
}

TYPED_TEST(OffloadQr, GoesOnOnTheHostWhenALaunchFails) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  static int launches = 0;
  for (const auto& [on, given] : {std::pair{setting<Exec, T>(2, 90, 24, 8), tame<T>(90, 50)},
                                  {for_chunks<Exec, T>(1), tame<T>(3000, 6)}}) {
    int on_host = 0;
    for (int failing = 1; failing < 400; failing += 1 + failing / 4) {
      SCOPED_TRACE(launches = failing);
      // Copies and norms are left out, since the host makes some of those itself.
      Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
          [](const char* label, std::uint32_t, std::uint64_t*) {
            if (std::string_view(label) == "gabbro::reflectors::scale" && --launches == 0)
              throw std::bad_alloc();
          });
      on_host += expect_least_squares(on, Op::NoTrans, given, 2).finished_on_host ? 1 : 0;
    }
    EXPECT_GT(on_host, 5);
  }
}

}  // namespace
}  // namespace gabbro::test
