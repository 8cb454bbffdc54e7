// The inverses, the condition estimates, and the reduction to standard form.
#include "support/factors.hpp"

namespace gabbro::test {

GABBRO_LAPACK(sygst, hegst)

namespace {

GABBRO_SUITE(Inverses, EveryScalar);

constexpr std::array diagonals{Diag::NonUnit, Diag::Unit};
constexpr std::array inverse_orders{0, 1, 2, 17, 65, 96, 97, 210};

template <class T>
Dense<T> inverse_of(Dense<T> a) {
  std::vector<int> pivots(a.rows);
  std::vector<T> work(a.rows + 1);
  lapack::getrf(a.raw(), pivots.data()), lapack::getri(a.raw(), pivots.data(), work);
  return a;
}

TYPED_TEST(Inverses, OfATriangleMatchTheReference) {
  GABBRO_CASE;
  int turn = 0;
  for (const int n : inverse_orders) {
    for (const Uplo uplo : triangles) {
      for (const Diag diag : diagonals) {
        SCOPED_TRACE(testing::Message() << "order " << n << ", turn " << ++turn);
        auto expected = tame<T>(n, n).poisoned(uplo, diag);
        const Stored<Exec, T> a(expected, storage_at(turn + turn / 4));
        lapack::trtri(uplo, diag, expected.raw());
        ASSERT_EQ(trtri(exec, uplo, diag, a.view()), 0);
        ASSERT_TRUE(agrees(a.fetch(), expected, n));
      }
    }
  }
}

// A random triangle's condition grows exponentially with its order.
TYPED_TEST(Inverses, OfAnIllConditionedTriangleHaveASmallResidual) {
  GABBRO_CASE;
  const int n = 110;
  for (const Uplo uplo : triangles) {
    const auto a = random<T>(n, n).triangle(uplo, T(0), Diag::Unit);
    const Stored<Exec, T> stored(a);
    ASSERT_EQ(trtri(exec, uplo, Diag::Unit, stored.view()), 0);
    const auto x = stored.fetch();
    EXPECT_TRUE(near(product(x, a), identity<T>(n), 30 * eps<T> * x.largest() * std::sqrt(n)));
  }
}

TYPED_TEST(Inverses, OfDiagonalBlocksAreWrittenInFull) {
  GABBRO_CASE;
  int turn = 0;
  for (const auto& sizes :
       {std::tuple(0, 4, 0), {5, 1, 5}, {5, 8, 8}, {64, 16, 64}, {70, 32, 70}, {150, 70, 210}}) {
    const int n = std::get<0>(sizes), nb = std::get<1>(sizes), cols = std::get<2>(sizes);
    for (const Uplo uplo : triangles) {
      const Diag diag = diagonals[++turn / 2 % 2];
      const auto a = tame<T>(n, n);
      const auto blocks = identity<T>(std::max(cols, nb) + nb).map([&](int i, int j, T x) {
        return i < n && j < n && i / nb == j / nb ? a(i, j) : x;
      });
      const auto all = inverse_of(blocks.triangle(uplo, T(0), diag));
      const Stored<Exec, T> inverses(Dense<T>(nb, cols, poison<T>()), storage_at(turn));
      trtri_diag(exec, uplo, diag, Stored<Exec, T>(a.poisoned(uplo, diag), storage_at(turn / 3)).view(),
                 inverses.view());
      ASSERT_TRUE(agrees(inverses.fetch(),
                         Dense<T>(nb, cols).map([&](int i, int j, T) { return all(j / nb * nb + i, j); }),
                         nb));
    }
  }
}

TYPED_TEST(Inverses, FromFactorsMatchTheReference) {
  GABBRO_CASE;
  int turn = 0;
  for (const int n : inverse_orders) {
    SCOPED_TRACE(testing::Message() << "order " << n);
    const auto definite = positive_definite<T>(n);
    for (const Uplo uplo : triangles) {
      const Stored<Exec, T> a(definite.poisoned(uplo), storage_at(++turn));
      ASSERT_EQ(potrf(exec, uplo, a.view()), 0);
      ASSERT_EQ(potri(exec, uplo, a.view()), 0);
      ASSERT_TRUE(agrees(a.fetch(), inverse_of(definite).poisoned(uplo), n));
      if (n > 0) {
        ASSERT_EQ(widen(a.fetch()(0, 0)).imag(), 0);
      }
    }
    const auto general = random<T>(n, n);
    const Stored<Exec, T> a(general, storage_at(++turn));
    const Ipiv<Exec> ipiv(n);
    ASSERT_EQ(getrf(exec, a.view(), ipiv.view()), 0);
    ASSERT_EQ(getri(exec, a.view(), ipiv.view()), 0);
    const auto x = a.fetch();
    ASSERT_TRUE(near(product(x, general), identity<T>(n),
                     30 * eps<T> * x.largest() * one_norm(general) * std::sqrt(n)));
  }
}

TYPED_TEST(Inverses, LeaveASingularMatrixAsItWas) {
  GABBRO_CASE;
  auto a = random<T>(210, 210);
  a(100, 100) = a(200, 200) = T(0);
  const Stored<Exec, T> stored(a);
  for (const Uplo uplo : triangles) {
    EXPECT_EQ(trtri(exec, uplo, Diag::NonUnit, stored.view()), 101);
    EXPECT_EQ(potri(exec, uplo, stored.view()), 101);
  }
  EXPECT_EQ(getri(exec, stored.view(), Ipiv<Exec>(std::vector<int>(210, 210)).view()), 101);
  EXPECT_TRUE(equal(stored.fetch(), a));
}

TYPED_TEST(Inverses, AnInfOrNanReachesOnlyWhatDependsOnIt) {
  GABBRO_CASE;
  int turn = 0;
  for (const auto& sizes : {std::tuple(3, 1, 1), {3, 2, 1}, {70, 40, 9}, {210, 150, 130}, {210, 180, 20}}) {
    const int n = std::get<0>(sizes), p = std::get<1>(sizes), q = std::get<2>(sizes);
    for (const Uplo uplo : triangles) {
      SCOPED_TRACE(testing::Message() << "order " << n << ", turn " << ++turn);
      const auto clean = tame<T>(n, n, 2);
      auto spoiled = tame<T>(n, n);
      (uplo == Uplo::Lower ? spoiled(p, q) : spoiled(q, p)) =
          p == q || turn % 3 == 0 ? poison<T>() : scalar<T>(HUGE_VAL);
      const auto expect_same = [&](const char* routine, Dense<T> expected, const auto& reference,
                                   const auto& call) {
        const Stored<Exec, T> a(expected, storage_at(turn + turn / 4));
        reference(expected.raw()), call(a.view());
        EXPECT_TRUE(agrees(finite_part(a.fetch()), finite_part(expected), n)) << routine;
      };
      for (const Diag diag : diagonals) {
        const auto triangle = spoiled.poisoned(uplo, diag);
        const auto invert = [&](auto a) { lapack::trtri(uplo, diag, a); };
        expect_same("trtri", triangle, invert, [&](auto a) { EXPECT_EQ(trtri(exec, uplo, diag, a), 0); });
        expect_same("trtri_diag", spoiled.triangle(uplo, T(0), diag), invert,
                    [&](auto a) { trtri_diag(exec, uplo, diag, Stored<Exec, T>(triangle).view(), a); });
      }
      expect_same(
          "potri", mirrored(spoiled, true, uplo).poisoned(uplo), [&](auto a) { lapack::potri(uplo, a); },
          [&](auto a) { EXPECT_EQ(potri(exec, uplo, a), 0); });

      std::vector<int> pivots(n, n);
      std::vector<T> work(n);
      expect_same(
          "getri", spoiled, [&](auto a) { lapack::getri(a, pivots.data(), work); },
          [&](auto a) { EXPECT_EQ(getri(exec, a, Ipiv<Exec>(pivots).view()), 0); });

      for (const int itype : {1, 2, 3}) {
        const bool is_in_a = (turn / 2 + itype) % 2 == 0;
        const auto b = mirrored(is_in_a ? clean : spoiled, true, uplo).poisoned(uplo);
        expect_same(
            "hegst", mirrored(is_in_a ? spoiled : clean, true, uplo).poisoned(uplo),
            [&](auto a) { xhegst<T>(itype, uplo, a.rows, a, b.raw(), lapack::info); },
            [&](auto a) { hegst(exec, itype, uplo, a, Stored<Exec, T>(b).view()); });
      }
    }
  }
}

template <class T>
testing::AssertionResult estimates(double rcond, const Dense<T>& a) {
  const double ratio = rcond * one_norm(a) * one_norm(inverse_of(a));
  return ratio > 0.98 && ratio < 3 ? testing::AssertionSuccess()
                                   : testing::AssertionFailure() << "off by " << ratio;
}

TYPED_TEST(Inverses, ConditionEstimatesAreCloseAtAnyScale) {
  GABBRO_CASE;
  using Limits = std::numeric_limits<Real<T>>;
  int turn = 0;
  for (const int n : {1, 2, 30, 130}) {
    // The scaled rows make the two norms differ.
    const auto general =
        tame<T>(n, n).map([&](int i, int j, T x) { return i == 0 ? x + T(j % 3) * Real<T>(5) : x; });
    const auto turned = product(general, identity<T>(n), Op::Trans);
    for (const Real<T> scale : {Real<T>(1), Limits::min() * (1 << 14), Limits::max() / (1 << 20)}) {
      const auto scaled = [&](const Dense<T>& x) {
        return x.map([&](int, int, T element) { return element * scale; });
      };
      const Stored<Exec, T> a(scaled(general), storage_at(++turn));
      const Kokkos::View<Real<T>, typename Exec::memory_space> by_rows("norm");
      lange(exec, Norm::Inf, a.view(), by_rows);
      const auto by_columns = lange(exec, Norm::One, a.view());
      ASSERT_EQ(getrf(exec, a.view(), Ipiv<Exec>(n).view()), 0);
      EXPECT_TRUE(estimates(gecon(exec, Norm::One, a.view(), by_columns), general));
      EXPECT_TRUE(estimates(gecon(exec, Norm::Inf, a.view(), by_rows), turned));

      const Uplo uplo = triangles[turn % 2];
      const Stored<Exec, T> b(scaled(gram(general)).poisoned(uplo), storage_at(turn / 2));
      const auto anorm = lanhe(exec, Norm::One, uplo, b.view());
      ASSERT_EQ(potrf(exec, uplo, b.view()), 0);
      EXPECT_TRUE(estimates(pocon(exec, uplo, b.view(), anorm), gram(general)));
    }
  }
}

TYPED_TEST(Inverses, ConditionEstimatesAtTheEdges) {
  GABBRO_CASE;
  const auto rcond = [&](const Dense<T>& factors, double anorm) {
    return gecon(exec, Norm::One, Stored<Exec, T>(factors).view(), anorm);
  };
  EXPECT_EQ(rcond(Dense<T>(0, 0), 0), 1);
  EXPECT_EQ(rcond(identity<T>(3), 0), 0);
  EXPECT_EQ(rcond(identity<T>(3), HUGE_VAL), 0);
  EXPECT_EQ(rcond({{1, 1}, {1, 0}}, 2), 0);
  EXPECT_TRUE(std::isnan(rcond(identity<T>(3), std::nan(""))));
}

TYPED_TEST(Inverses, StandardFormMatchesTheReference) {
  GABBRO_CASE;
  int turn = 0;
  for (const int n : inverse_orders) {
    for (const Uplo uplo : triangles) {
      auto factor = positive_definite<T>(n).poisoned(uplo);
      lapack::potrf(uplo, factor.raw());
      for (const int itype : {1, 2, 3}) {
        SCOPED_TRACE(testing::Message() << "order " << n << ", itype " << itype << ", turn " << (turn += 3));
        auto expected = mirrored(random<T>(n, n), true).poisoned(uplo);
        const Stored<Exec, T> a(expected, storage_at(turn, 0));
        const Stored<Exec, T> b(factor, storage_at(turn, 1));
        xhegst<T>(itype, uplo, expected.rows, expected.raw(), factor.raw(), lapack::info);
        if constexpr (is_complex<T>) {
          hegst(exec, itype, uplo, a.view(), b.view());
        } else {
          sygst(exec, itype, uplo, a.view(), b.view());
        }
        ASSERT_TRUE(agrees(a.fetch(), expected, n));
      }
    }
  }
}

}  // namespace
}  // namespace gabbro::test
