// The reductions to Hessenberg and bidiagonal form. LAPACK reads the reflectors that they store.
#include "support/orthogonal.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Reductions, EveryScalar);

template <class Exec, class T>
void expect_hessenberg(const Dense<T>& full, int ilo, int ihi, int turn) {
  const int n = full.rows;
  SCOPED_TRACE(testing::Message() << n << ": " << ilo << " to " << ihi << ", turn " << turn);
  const auto given =
      full.map([&](int i, int j, T x) { return i > j && (j < ilo - 1 || i >= ihi) ? T(0) : x; });
  const Stored<Exec, T> a(given, storage_at(turn)),
      tau(Dense<T>(std::max(n - 1, 0), 1, poison<T>()), storage_at(turn, 1));
  gehrd(Exec(), ilo, ihi, a.view(), tau.vector());
  const auto h = band(a.fetch(), -n, 1), factors = tau.fetch();
  EXPECT_TRUE(
      equal(factors, factors.map([&](int i, int, T x) { return i >= ilo - 1 && i < ihi - 1 ? x : T(0); })));
  auto q = a.fetch();
  lapack::orghr(ilo, ihi, q.raw(), factors.entries.data());
  EXPECT_TRUE(has_orthonormal_columns(q));
  EXPECT_TRUE(is_rebuilt(product(product(q, h), q, Op::NoTrans, Op::ConjTrans), given));

  expect_applies<Exec>(q, 3, turn, [&](Side side, Op op, const auto& c) {
    ormhr(Exec(), side, op, ilo, ihi, a.view(), tau.vector(), c);
  });
  orghr(Exec(), ilo, ihi, a.view(), tau.vector());
  EXPECT_TRUE(agrees(a.fetch(), q, n));
}

TYPED_TEST(Reductions, ToHessenbergForm) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  int turn = 0;
  for (const int n : {0, 1, 2, 3, 33, 34, 65, 66, 130, 140, 270, 271})
    expect_hessenberg<Exec>(random<T>(n, n), 1, n, turn++);
  for (const auto& [ilo, ihi] :
       std::vector<std::pair<int, int>>{{1, 1}, {90, 90}, {7, 8}, {1, 70}, {12, 90}, {5, 80}})
    expect_hessenberg<Exec>(random<T>(90, 90), ilo, ihi, turn++);
}

/// Q or P, in full or with only `count` columns.
template <class T>
Dense<T> reference(Vect vect, const Dense<T>& reduced, const Dense<T>& tau, int count) {
  auto x = vect == Vect::Q ? placed(reduced, reduced.rows, count) : placed(reduced, count, reduced.cols);
  lapack::orgbr(vect, vect == Vect::Q ? reduced.cols : reduced.rows, x.raw(), tau.entries.data());
  return vect == Vect::Q ? x : turned(x, Op::ConjTrans);
}

template <class Exec, class T>
void expect_bidiagonal(const Dense<T>& given, int turn) {
  using R = Real<T>;
  const int m = given.rows, n = given.cols, k = std::min(m, n), is_wide = m < n ? 1 : 0;
  SCOPED_TRACE(testing::Message() << m << " x " << n << ", turn " << turn);
  const Storage storage = storage_at(turn, 1);
  const Stored<Exec, T> a(given, storage_at(turn)), tauq(Dense<T>(k, 1, poison<T>()), storage),
      taup(Dense<T>(k, 1, poison<T>()), storage);
  const Stored<Exec, R> d(Dense<R>(k, 1, poison<R>()), storage),
      e(Dense<R>(std::max(k - 1, 0), 1, poison<R>()), storage);
  gebrd(Exec(), a.view(), d.vector(), e.vector(), tauq.vector(), taup.vector());
  const auto reduced = a.fetch(), b = band(reduced.leading(k, k), is_wide - 1, is_wide);
  EXPECT_TRUE(equal(b, b.map([&, diagonal = d.fetch(), beside = e.fetch()](int i, int j, T) {
    return T(i == j ? diagonal(i, 0) : i - j == 2 * is_wide - 1 ? beside(std::min(i, j), 0) : 0);
  })));
  if (k > 0) {
    EXPECT_EQ((is_wide != 0 ? tauq : taup).fetch()(k - 1, 0), T(0));
  }
  const auto q = reference(Vect::Q, reduced, tauq.fetch(), k),
             p = reference(Vect::P, reduced, taup.fetch(), k);
  EXPECT_TRUE(has_orthonormal_columns(q));
  EXPECT_TRUE(has_orthonormal_columns(p));
  EXPECT_TRUE(is_rebuilt(product(product(q, b), p, Op::NoTrans, Op::ConjTrans), given));
  if (m + n > 400) return;

  for (const Vect vect : {Vect::Q, Vect::P}) {
    const auto& tau = vect == Vect::Q ? tauq : taup;
    const int order = vect == Vect::Q ? m : n, count = turn % 2 == 0 ? order : k;
    const auto full = reference(vect, reduced, tau.fetch(), order);
    expect_applies<Exec>(full, 3, turn, [&](Side side, Op op, const auto& c) {
      ormbr(Exec(), vect, side, op, a.view(), tau.vector(), c);
    });
    const Stored<Exec, T> made(
        placed(reduced, vect == Vect::Q ? m : count, vect == Vect::Q ? count : n, 0, 0, poison<T>()),
        storage);
    orgbr(Exec(), vect, m + n - order, made.view(), tau.vector());
    EXPECT_TRUE(agrees(turned(made.fetch(), vect == Vect::Q ? Op::NoTrans : Op::ConjTrans),
                       full.leading(order, count), order));
  }
}

TYPED_TEST(Reductions, ToBidiagonalForm) {
  using T = typename TypeParam::T;
  int turn = 0;
  const std::vector<std::pair<int, int>> shapes{
      {0, 0},   {0, 3},   {3, 0},   {1, 1},   {1, 9},     {9, 1},     {2, 2},     {16, 17},   {17, 17},
      {32, 32}, {33, 33}, {33, 70}, {70, 32}, {150, 130}, {270, 300}, {300, 270}, {17000, 5}, {5, 17000}};
  for (const auto& [m, n] : shapes) {
    for (int repeat = 0; repeat < (m + n > 400 ? 2 : 3); ++repeat)
      expect_bidiagonal<typename TypeParam::Exec>(random<T>(m, n), turn++);
  }
}

TYPED_TEST(Reductions, TakeAnyScaleAndAnyRank) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  using Limits = std::numeric_limits<Real<T>>;
  const auto a = random<T>(100, 100);
  for (const auto& matrix : {times(a, Limits::max() / 4096), times(a, Limits::min() / eps<T>), times(a, 0),
                             Dense<T>(100, 100, T(0.1F))}) {
    expect_hessenberg<Exec>(matrix, 1, 100, 0);
    expect_bidiagonal<Exec>(matrix, 0);
  }
}

}  // namespace
}  // namespace gabbro::test
