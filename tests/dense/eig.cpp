// heevd, heevdx, hegvd and hegvdx.
#include "support/faults.hpp"
#include "support/spectra.hpp"

namespace gabbro::test::for_eig {
namespace {

GABBRO_SUITE(Eig, EveryScalar);

using detail::Stages;

template <class T>
struct Pairs {
  Dense<Real<T>> w;
  Dense<T> z;
  int info;
};

/// Through the inner entry, which can be told how to reduce. What lies beyond the results must keep its
/// poison.
template <class Exec, class T>
Pairs<T> solve(const Dense<T>& given, Stages stages, int turn = 0, Job job = Job::Vectors,
               const Range& range = Range::all()) {
  const Uplo uplo = triangles[turn % 2];
  const int n = given.rows;
  const auto triangle =
      given.map([](int i, int j, T x) { return i == j ? scalar<T>(widen(x).real(), std::nan("")) : x; })
          .poisoned(uplo);
  const Stored<Exec, T> a(triangle, storage_at(turn / 2)),
      z(Dense<T>(n, n, poison<T>()), storage_at(turn / 2, 1));
  const Stored<Exec, Real<T>> w(Dense<Real<T>>(n, 1, poison<Real<T>>()), storage_at(turn));
  const Infos<Exec> info;
  const auto count = static_cast<int>(
      detail::heevdx(detail::ContextFor(Exec()), job, range,
                     detail::Eigenproblem<T>{uplo, a.shape().first.as_input(), 0, {}, {}, stages},
                     w.shape().first, z.shape().first, info.all().data()));
  const auto values = w.fetch();
  const auto vectors = z.fetch();
  Pairs<T> found{values.leading(count, 1), vectors.leading(n, job == Job::Vectors ? count : 0),
                 info.fetch()[0]};
  EXPECT_TRUE(equal(a.fetch(), triangle));
  EXPECT_TRUE(equal(values, placed(found.w, n, 1, 0, 0, poison<Real<T>>())));
  EXPECT_TRUE(equal(vectors, placed(found.z, n, n, 0, 0, poison<T>())));
  return found;
}

template <class Exec, class T>
void expect_solved(const Dense<T>& a, int turn = 0) {
  for (const Stages stages : {Stages::One, Stages::Two}) {
    SCOPED_TRACE(testing::Message() << "order " << a.rows << ", turn " << turn << ", stages "
                                    << static_cast<int>(stages));
    const auto pairs = solve<Exec>(a, stages, turn);
    EXPECT_EQ(pairs.info, 0);
    EXPECT_TRUE(are_eigenvalues(pairs.w, a));
    EXPECT_TRUE(are_eigenvectors(pairs.z, pairs.w, a));
    EXPECT_TRUE(are_eigenvalues(solve<Exec>(a, stages, turn + 1, Job::Values).w, a));
  }
}

TYPED_TEST(Eig, SolvesEveryOrderInEveryLayout) {
  using T = typename TypeParam::T;
  int turn = 0;
  for (const int n :
       {0, 1, 2, 3, 4, 5, 7, 12, 13, 14, 31, 32, 33, 34, 35, 64, 65, 66, 97, 128, 129, 130, 161, 257, 300})
    expect_solved<typename TypeParam::Exec>(hermitian_part(random<T>(n, n, n)), turn += 3);
}

TYPED_TEST(Eig, SolvesHardSpectra) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const int n = 90;
  const std::function<double(int)> spectra[] = {
      [](int /*i*/) { return 1.0; },
      [](int i) { return i == 0 ? 1.0 : 0.0; },
      [](int i) { return i % 3 - 1.0; },
      [](int i) { return 1 + i * eps<T>; },
      [](int i) { return i % 4 + i * 40 * eps<T>; },
      [](int i) { return 1 + i * std::sqrt(eps<T>); },
      [](int i) { return (i % 2 == 0 ? 1 : -1) * std::pow(eps<T>, i / 60.0); }};
  for (const auto& spectrum : spectra) expect_solved<Exec>(with_eigenvalues<T>(n, spectrum));
  expect_solved<Exec>(Dense<T>(n, n));
  expect_solved<Exec>(Dense<T>(n, n, T(1)));

  // Its squares underflow in the far corner, whichever triangle is given.
  const double ratio = std::pow(std::numeric_limits<Real<T>>::min(), 0.5 / n);
  const auto graded = hermitian_part(random<T>(n, n)).map([&](int i, int j, T x) {
    return x * static_cast<Real<T>>(std::pow(ratio, i + j));
  });
  auto reversed = graded;
  std::reverse(reversed.entries.begin(), reversed.entries.end());
  expect_solved<Exec>(graded), expect_solved<Exec>(reversed);
}

TYPED_TEST(Eig, SmallMatricesOnWhichOthersHaveFailed) {
  GABBRO_CASE;
  const Dense<T> stalls = hermitian_part(Dense<T>{{22391.839134, 0, 0},
                                                  {-79303.375391, 294606.941173, 0},
                                                  {44018.262128, -172004.515247, 521170.455823}});
  const Stored<Exec, T> a(stalls);
  const Stored<Exec, Real<T>> w(Dense<Real<T>>(3, 1));
  EXPECT_EQ(heevd(exec, Job::Vectors, Uplo::Upper, a.view(), w.vector()), 0);
  EXPECT_NEAR(w.fetch()(0, 0), 960.70, sizeof(Real<T>) == 8 ? 0.005 : 0.5);
  EXPECT_TRUE(near(w.fetch(), {{960.70}, {2.1357e5}, {6.2364e5}}, 5));
  EXPECT_TRUE(are_eigenvectors(a.fetch(), w.fetch(), stalls));
  for (const auto& values : {std::array<double, 3>{1.0, 1.0, 1.0}, {1.0, 1 + 1e-9, 2.0}, {0.0, 0.0, 1.0}})
    expect_solved<Exec>(with_eigenvalues<T>(3, [&](int i) { return values[i]; }));
}

TYPED_TEST(Eig, GivesADiagonalMatrixItsOwnElements) {
  using T = typename TypeParam::T;
  const Dense<T> a{{3, 0, 0, 0}, {0, -0.1, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 1e-20}};
  for (const Job job : {Job::Values, Job::Vectors})
    EXPECT_TRUE(
        equal(solve<typename TypeParam::Exec>(a, Stages::Fastest, 0, job).w, {{-0.1}, {0}, {1e-20}, {3}}));
}

TYPED_TEST(Eig, AScaleNearOverflowOrUnderflowChangesOnlyTheExponents) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const auto a = hermitian_part(random_whole<T>(70, 70));
  for (const Stages stages : {Stages::One, Stages::Two}) {
    for (const Job job : {Job::Values, Job::Vectors}) {
      const auto plain = solve<Exec>(a, stages, 0, job);
      for (const int exponent : {std::numeric_limits<Real<T>>::max_exponent - 12, subnormal_exponent<T>}) {
        const auto scaled = solve<Exec>(times(a, std::ldexp(1.0, exponent)), stages, 0, job);
        EXPECT_TRUE(near(scaled.w, times(plain.w, std::ldexp(1.0, exponent)),
                         std::numeric_limits<Real<T>>::denorm_min()));
        EXPECT_TRUE(equal(scaled.z, plain.z));
      }
    }
  }
}

TYPED_TEST(Eig, ReportsAnInfOrNanAndWritesNoVector) {
  using T = typename TypeParam::T;
  for (const int n : {1, 3, 100}) {
    for (const double bad : {HUGE_VAL, std::nan("")}) {
      for (const Stages stages : {Stages::One, Stages::Two}) {
        Dense<T> a(n, n, T(1));
        a(n - 1, n / 2) = scalar<T>(bad);
        const auto pairs =
            solve<typename TypeParam::Exec>(a, stages, 0, n == 3 && bad > 0 ? Job::Values : Job::Vectors);
        EXPECT_EQ(pairs.info, 1);
        EXPECT_TRUE(std::all_of(pairs.w.entries.begin(), pairs.w.entries.end(),
                                [](auto x) { return std::isnan(x); }));
        EXPECT_TRUE(equal(pairs.z, Dense<T>(n, pairs.z.cols, poison<T>())));
      }
    }
  }
}

TYPED_TEST(Eig, FindsARangeOfIndicesOrOfValues) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const int n = 150;
  int turn = 0;
  for (const auto& a :
       {hermitian_part(random<T>(n, n)), with_eigenvalues<T>(n, [](int i) { return i / 10; })}) {
    const auto all = eigenvalues_of(a);
    for (const auto& [first, count] :
         {std::pair(0, 1), {0, 20}, {60, 70}, {140, 10}, {0, n}, {50, 0}, {33, 5}}) {
      const auto below = [&](int k) {
        return k == 0 ? -HUGE_VAL : k == n ? HUGE_VAL : (all(k - 1, 0) + all(k, 0)) / 2;
      };
      std::vector ranges{Range::indices(first + 1, first + count)};
      if (count % 10 == 0 && count > 0) ranges.push_back(Range::values(below(first), below(first + count)));
      for (const Range& range : ranges) {
        SCOPED_TRACE(testing::Message() << count << " from " << first << ", turn " << ++turn);
        const Stages stages = turn % 3 == 0 ? Stages::Two : Stages::One;
        const auto pairs = solve<Exec>(a, stages, turn, Job::Vectors, range);
        ASSERT_EQ(pairs.w.rows, count);
        EXPECT_TRUE(are_eigenvalues(pairs.w, a, first));
        EXPECT_TRUE(are_eigenvectors(pairs.z, pairs.w, a));
        EXPECT_TRUE(
            near(solve<Exec>(a, stages, turn, Job::Values, range).w, pairs.w, 100 * eps<T> * all.largest()));
      }
    }
  }
}

TYPED_TEST(Eig, ARangeMayCutAClusterHoldNothingOrHoldTooMuch) {
  GABBRO_CASE;
  const auto given = with_eigenvalues<T>(6, [](int i) { return i < 5 ? 1 : 2; });
  const Stored<Exec, T> a(given), z(Dense<T>(6, 3));
  const Stored<Exec, Real<T>> w(Dense<Real<T>>(3, 1));
  const auto find = [&](const Range& range) {
    const auto [count, info] = heevdx(exec, Job::Vectors, range, Uplo::Lower, a.view(), w.vector(), z.view());
    return std::pair(count, info);
  };
  EXPECT_EQ(find(Range::indices(2, 4)), std::pair(3, 0));
  const auto vectors = z.fetch();
  EXPECT_TRUE(agrees(w.fetch(), {{1}, {1}, {1}}));
  EXPECT_TRUE(are_eigenvectors(vectors, w.fetch(), given));
  EXPECT_EQ(find(Range::values(1.1, 1.9)), std::pair(0, 0));
  EXPECT_EQ(find(Range::values(0, 1.5)), std::pair(5, wrong_extents));
  EXPECT_TRUE(equal(z.fetch(), vectors));

  // The upper bound belongs to the range, and the lower one does not.
  const Dense<T> diagonal{{0, 0, 0}, {0, 1, 0}, {0, 0, 2}};
  for (const Job job : {Job::Values, Job::Vectors}) {
    EXPECT_TRUE(equal(solve<Exec>(diagonal, Stages::Fastest, 0, job, Range::values(0, 2)).w, {{1}, {2}}));
    EXPECT_TRUE(
        equal(solve<Exec>(diagonal, Stages::Fastest, 0, job, Range::values(-1, 0)).w, Dense<Real<T>>(1, 1)));
  }
}

template <class T>
void expect_generalized(int itype, const Dense<T>& a, const Dense<T>& b, const Dense<Real<T>>& w,
                        const Dense<T>& x) {
  const int n = a.rows;
  const auto left = itype == 1   ? product(a, x)
                    : itype == 2 ? product(a, product(b, x))
                                 : product(b, product(a, x));
  const auto right = times_values(itype == 1 ? product(b, x) : x, w);
  EXPECT_TRUE(near(left, right, 30 * eps<T> * n * a.largest() * b.largest()));
  auto other = x, factor = b;
  if (itype == 3)
    lapack::potrf(Uplo::Lower, factor.raw()), lapack::potrs(Uplo::Lower, factor.raw(), other.raw());
  EXPECT_TRUE(agrees(product(x, itype == 3 ? other : product(b, x), Op::ConjTrans), identity<T>(x.cols), n));
}

TYPED_TEST(Eig, SolvesEachTypeOfGeneralizedProblem) {
  GABBRO_CASE;
  int turn = 0;
  for (const int n : {0, 1, 2, 40, 131}) {
    for (const int itype : {1, 2, 3}) {
      for (const Uplo uplo : triangles) {
        SCOPED_TRACE(testing::Message() << "order " << n << ", itype " << itype << ", turn " << ++turn);
        const auto given = hermitian_part(random<T>(n, n)), mass = positive_definite<T>(n);
        const Stored<Exec, T> a(given.poisoned(uplo), storage_at(turn)),
            b(mass.poisoned(uplo), storage_at(turn, 1));
        const Stored<Exec, Real<T>> w(Dense<Real<T>>(n, 1)), some(Dense<Real<T>>(n / 3, 1));
        ASSERT_EQ(hegvd(exec, itype, Job::Vectors, uplo, a.view(), b.view(), w.vector()), 0);
        expect_generalized(itype, given, mass, w.fetch(), a.fetch());
        auto factor = mass.poisoned(uplo);
        lapack::potrf(uplo, factor.raw());
        EXPECT_TRUE(agrees(b.fetch(), factor, n));

        const Stored<Exec, T> again(given.poisoned(uplo)), z(Dense<T>(n, n / 3), storage_at(turn + 1));
        const auto [count, info] = hegvdx(exec, itype, Job::Vectors, Range::indices(1, n / 3), uplo,
                                          again.view(), factored(b.view()), some.vector(), z.view());
        EXPECT_EQ(std::pair(count, info), std::pair(n / 3, 0));
        expect_generalized(itype, given, mass, some.fetch(), z.fetch());
        EXPECT_TRUE(near(some.fetch(), w.fetch().leading(n / 3, 1), 100 * eps<T> * w.fetch().largest()));
      }
    }
  }
}

TYPED_TEST(Eig, ReportsABThatIsNotDefiniteAndLeavesA) {
  GABBRO_CASE;
  const Dense<T> given{{1, 2}, {2, 3}};
  const Stored<Exec, T> a(given), b(Dense<T>{{1, 0}, {0, -1}});
  const Stored<Exec, Real<T>> w(Dense<Real<T>>(2, 1));
  EXPECT_EQ(hegvd(exec, 1, Job::Vectors, Uplo::Lower, a.view(), b.view(), w.vector()), 2 + 2);
  EXPECT_TRUE(equal(a.fetch(), given));
}

TYPED_TEST(Eig, GivesTheSameBitsAfterOtherCalls) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const auto a = hermitian_part(random<T>(200, 200));
  for (const Stages stages : {Stages::One, Stages::Two}) {
    const auto first = solve<Exec>(a, stages);
    solve<Exec>(Dense<T>(230, 230, poison<T>()), stages);
    const auto second = solve<Exec>(a, stages);
    EXPECT_TRUE(equal(first.w, second.w) && equal(first.z, second.z));
  }
}

TYPED_TEST(Eig, TakesThreeSquaresOfWorkspaceInOneAllocation) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  const int n = std::is_same_v<Exec, Host> ? 330 : 6000;
  const Kokkos::View<T**, typename Exec::memory_space> a("A", n, n);
  const Kokkos::View<Real<T>*, typename Exec::memory_space> w("w", n);
  const Infos<Exec> info;
  for (const Stages stages : {Stages::One, Stages::Two}) {
    release_workspace(Exec());
    const Allocations allocations("gabbro::workspace");
    const auto matrix = detail::describe(a);
    detail::heevdx(detail::ContextFor(Exec()), Job::Vectors, Range::all(),
                   detail::Eigenproblem<T>{Uplo::Lower, matrix.as_input(), 0, {}, {}, stages},
                   detail::describe(w), matrix, info.all().data());
    EXPECT_EQ(info.fetch()[0], 0);
    EXPECT_EQ(allocations.count(), 1);
    EXPECT_LE(allocations.bytes(), (3.0 * n + (n < 1000 ? 600 : 2300)) * n * sizeof(T));
  }
}

TYPED_TEST(Eig, RefusesWrongArgumentsByName) {
  GABBRO_CASE;
  const Stored<Exec, T> a(identity<T>(4)), b(identity<T>(4)), z(Dense<T>(4, 2));
  const Stored<Exec, Real<T>> w(Dense<Real<T>>(4, 1)), few(Dense<Real<T>>(2, 1));
  const Infos<Exec> info;
  const auto some = [&](const Range& range, const auto& vectors) {
    return [&, range, vectors] {
      heevdx(exec, Job::Vectors, range, Uplo::Lower, a.view(), w.vector(), vectors, info.one());
    };
  };
  const std::pair<std::function<void()>, std::string> cases[] = {
      {[&] { heevd(exec, Job::Values, Uplo::Lower, z.view(), w.vector(), info.one()); },
       "heevd: A is 4 x 2 but must be square"},
      {[&] { heevd(exec, Job::Values, Uplo::Lower, a.view(), few.vector(), info.one()); },
       "heevd: w has 2 entries but 4 eigenvalues are wanted"},
      {some(Range::indices(0, 1), z.view()),
       "heevdx: the range is from 0 to 1 but must go upwards within 1 to 4, as A is 4 x 4"},
      {some(Range::indices(1, 3), z.view()), "heevdx: Z is 4 x 2 but must be 4 x 3 or wider, as A is 4 x 4"},
      {some(Range::values(2, 1), z.view()),
       "heevdx: the range is from 2 to 1 but its lower bound must be less than its upper one"},
      {some(Range::all(), a.view()), "heevdx: Z is written, so it must not share elements with A"},
      {[&] { hegvd(exec, 4, Job::Values, Uplo::Lower, a.view(), b.view(), w.vector(), info.one()); },
       "hegvd: itype is 4 but must be 1, 2 or 3"},
      {[&] { hegvd(exec, 1, Job::Values, Uplo::Lower, a.view(), a.view(), w.vector(), info.one()); },
       "hegvd: B is written, so it must not share elements with A"}};
  for (const auto& [call, message] : cases) EXPECT_TRUE(refuses(call, "gabbro::" + message));
  EXPECT_EQ(info.fetch()[0], -77);
}

}  // namespace
}  // namespace gabbro::test::for_eig
