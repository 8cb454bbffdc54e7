// NaN, Inf and zero pivots at random places, in one matrix of a batch: each info is the reference LAPACK's.
#include <support/batches.hpp>

#include "draws.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Failures, EveryScalar);

/// Dominant matrices, so that rounding cannot change which pivot fails. One of them is spoiled.
template <class T>
struct Spoiled {
  int n, count, which;
  Matrices<T> matrices;
  testing::Message what;

  /// With NaN or Inf in one place and its mirror image, or with zeros in one row and column.
  explicit Spoiled(Draw& draw, bool only_zeros = false)
      : n(draw.order()),
        count(draw.from(1, n > 50 ? 3 : 19)),
        which(draw.from(0, count - 1)),
        matrices(count, mirrored(tame<T>(n, n), true)) {
    const int row = draw.from(0, n - 1), col = draw.from(0, 2) == 0 ? row : draw.from(0, n - 1);
    const double value =
        only_zeros ? 0 : draw.one_of(std::array<double, 4>{0, std::nan(""), HUGE_VAL, -HUGE_VAL});
    matrices[which].update([&](int i, int j, T x) {
      const bool is_hit =
          value == 0 ? i == row || j == row : (i == row && j == col) || (i == col && j == row);
      return is_hit ? scalar<T>(value) : x;
    });
    what << value << " at (" << row << ", " << col << ") in matrix " << which << " of order " << n;
  }

  Dense<T> one() const { return matrices[which]; }
  std::vector<int> infos_with(int info) const {
    std::vector<int> infos(count, 0);
    infos[which] = info;
    return infos;
  }

  /// The others must have come out as if nothing were wrong.
  void expect_others(const Matrices<T>& results, const Dense<T>& expected) const {
    for (int b = 0; b < count; ++b)
      EXPECT_TRUE(b == which || agrees(results[b], expected, n)) << "matrix " << b;
  }
  Dense<T> sound() const { return mirrored(tame<T>(n, n), true); }
};

TYPED_TEST(Failures, OfCholesky) {
  GABBRO_CASE;
  for_each_draw([&](Draw& draw) {
    const Spoiled<T> s(draw);
    SCOPED_TRACE(s.what);
    const Uplo uplo = draw.one_of(triangles);
    const int expected = lapack::potrf(uplo, s.one().raw());
    EXPECT_EQ(potrf(exec, uplo, Stored<Exec, T>({s.one()}, draw.placement()).view()), expected);

    const Stored<Exec, T> batch(s.matrices, draw.placement());
    const Infos<Exec> infos(s.count);
    batched::potrf(exec, uplo, batch.views(), infos.all());
    EXPECT_EQ(infos.fetch(), s.infos_with(expected));
    auto factor = s.sound();
    lapack::potrf(uplo, factor.raw());
    s.expect_others(batch.fetch_all(), factor);
  });
}

// Its column of L is zero, also where a later tile divides by it.
TYPED_TEST(Failures, AnInfinitePivotIsNone) {
  GABBRO_CASE;
  auto a = mirrored(tame<T>(200, 200), true);
  a(20, 20) = scalar<T>(HUGE_VAL);
  const Stored<Exec, T> factor(a), b(random<T>(200, 3));
  EXPECT_EQ(posv(exec, Uplo::Lower, factor.view(), b.view()), 0);
  EXPECT_EQ(factor.fetch()(199, 20), T(0));
  EXPECT_EQ(b.fetch()(20, 2), T(0));
}

testing::AssertionResult name_later_rows(const std::vector<int>& pivots, int n) {
  for (int k = 0; k < n; ++k) {
    if (pivots.at(k) <= k || pivots[k] > n)
      return testing::AssertionFailure() << "pivot " << k << " is " << pivots[k];
  }
  return testing::AssertionSuccess();
}

TYPED_TEST(Failures, OfLu) {
  GABBRO_CASE;
  for_each_draw([&](Draw& draw) {
    const Spoiled<T> s(draw);
    SCOPED_TRACE(s.what);
    std::vector<int> rows(s.n);
    const int expected = lapack::getrf(s.one().raw(), rows.data());
    const Ipiv<Exec> ipiv(s.n);
    EXPECT_EQ(getrf(exec, Stored<Exec, T>({s.one()}, draw.placement()).view(), ipiv.view()), expected);
    EXPECT_TRUE(name_later_rows(ipiv.fetch(), s.n));
    EXPECT_EQ(getrf_nopiv(exec, Stored<Exec, T>({s.one()}, draw.placement()).view()), expected);

    auto factors = s.sound();
    lapack::getrf(factors.raw(), rows.data());
    for (const bool has_pivots : {true, false}) {
      const Stored<Exec, T> batch(s.matrices, draw.placement());
      const Infos<Exec> infos(s.count);
      const Pivots<Exec> pivots(s.count, s.n);
      has_pivots ? batched::getrf(exec, batch.views(), pivots.all(), infos.all())
                 : batched::getrf_nopiv(exec, batch.views(), infos.all());
      EXPECT_EQ(infos.fetch(), s.infos_with(expected));
      EXPECT_TRUE(!has_pivots || name_later_rows(pivots.fetch()[s.which], s.n));
      s.expect_others(batch.fetch_all(), factors);
    }
  });
}

TYPED_TEST(Failures, OfLdl) {
  GABBRO_CASE;
  for_each_draw([&](Draw& draw) {
    // The reference's blocked and unblocked code disagree on whether a NaN is a failure.
    const Spoiled<T> s(draw, true);
    SCOPED_TRACE(s.what);
    const Uplo uplo = draw.one_of(triangles);
    std::vector<int> rows(s.n);
    std::vector<T> work(64 * s.n);
    const Ipiv<Exec> ipiv(s.n);
    EXPECT_EQ(hetrf(exec, uplo, Stored<Exec, T>({s.one()}, draw.placement()).view(), ipiv.view()),
              lapack::sytrf(true, uplo, s.one().raw(), rows.data(), work));
    EXPECT_EQ(ipiv.fetch(), rows);
  });
}

TYPED_TEST(Failures, OfInversesAndLeastSquares) {
  GABBRO_CASE;
  for_each_draw([&](Draw& draw) {
    const Spoiled<T> s(draw);
    SCOPED_TRACE(s.what);
    const Uplo uplo = draw.one_of(triangles);
    const auto stored = [&] { return Stored<Exec, T>({s.one()}, draw.placement()); };
    EXPECT_EQ(trtri(exec, uplo, Diag::NonUnit, stored().view()),
              lapack::trtri(uplo, Diag::NonUnit, s.one().raw()));
    EXPECT_EQ(potri(exec, uplo, stored().view()), lapack::potri(uplo, s.one().raw()));

    // The reference scales an infinite matrix to zero, and only then looks at its rank.
    if (std::isinf(s.one().largest())) return;
    const auto b = random<T>(s.n, 2);
    EXPECT_EQ(gels(exec, Op::NoTrans, stored().view(), Stored<Exec, T>(b).view()),
              lapack::gels(Op::NoTrans, s.one().raw(), Dense<T>(b).raw()));
  });
}

}  // namespace
}  // namespace gabbro::test
