// What every form of heevd, gesvd and gelsd for small matrices must get right.
#pragma once

#include "problems.hpp"

namespace gabbro::test {

extern "C" void zgelss_();

template <class T>
inline constexpr double huge_scale = sizeof(Real<T>) == 4 ? 1e30 : 1e290;

template <class T>
Dense<T> ones_but_for(int m, int n, double odd_one) {
  Dense<T> a(m, n, T(1));
  a(m - 1, std::min(m, n) / 2) = scalar<T>(odd_one);
  return a;
}

/// Matrices on which an SVD, or with `is_hermitian` an eigensolver, loses digits or never ends.
template <class T>
Matrices<T> hard_matrices(int m, int n, bool is_hermitian) {
  const int count = std::min(m, n);
  const auto plain = random<T>(m, n, 7);
  const auto with_values = [&](const auto& value) {
    return is_hermitian ? with_eigenvalues<T>(n, value) : with_singular_values<T>(m, n, value);
  };
  const auto falling = [&](int k) { return std::pow(eps<T>, static_cast<double>(k) / count); };
  Matrices<T> all{
      with_values([](int /*k*/) { return 1.0; }),
      with_values([](int k) { return k < 2 ? 1 + k * 1e-9 : 2.0; }),
      with_values([](int k) { return 1 + 3 * k * eps<T>; }),
      ones_but_for<T>(m, n, INFINITY),
      with_values([](int k) { return k == 0 ? 1.0 : 0.0; }),
      with_values([](int k) { return k % 3 - 1.0; }),
      with_values(falling),
      plain.map([&](int i, int j, T x) { return x * static_cast<Real<T>>(falling(i) * falling(j)); }),
      plain.map(
          [&](int /*i*/, int j, T x) { return x * static_cast<Real<T>>(falling(std::max(count - j, 0))); }),
      ones_but_for<T>(m, n, NAN),
      Dense<T>(m, n),
      Dense<T>(m, n, T(1)),
      band(plain, 0, 0),
      band(plain, 1, 1),
      plain.map([](int i, int j, T x) { return i == 0 || j % 3 == 0 ? T(0) : x; }),
      plain.map([&](int i, int j, T /*x*/) {
        return T(i == j ? std::abs(i - count / 2) : std::abs(i - j) == 1 ? 1 : 0);
      }),
      times(plain, huge_scale<T>),
      times(plain, 1 / huge_scale<T>)};
  if (is_hermitian) {
    for (auto& a : all) a = hermitian_part(a);
  }
  return all;
}

/// One triangle, with poison in the other and in the imaginary part of the diagonal.
template <class T>
Dense<T> triangle_of(const Dense<T>& a, Uplo uplo) {
  return a.map([](int i, int j, T x) { return i == j ? scalar<T>(widen(x).real(), NAN) : x; }).poisoned(uplo);
}

template <class T>
Problem<T> eigenproblem(const Dense<T>& a, Uplo uplo) {
  Problem<T> problem;
  problem.a = triangle_of(a, uplo), problem.values = unwritten<Real<T>>(a.rows);
  return problem;
}

/// What becomes of a matrix with an Inf or a NaN.
template <class T>
void expect_given_up(Level level, const Problem<T>& given, Problem<T> result) {
  EXPECT_GT(result.info, 0);
  EXPECT_TRUE(is_all_nan(result.values));
  result.values = given.values;
  if (level == Level::Batched) {
    EXPECT_TRUE(is_same_problem(result, given));
  }
}

template <class T>
void expect_eigenpairs(const Solver<T>& solver, const Matrices<T>& matrices, int turn) {
  for (const Job job : {Job::Vectors, Job::Values}) {
    const Uplo uplo = triangles[turn++ % 2];
    Problems<T> problems;
    for (const auto& a : matrices) problems.push_back(eigenproblem(a, uplo));
    const auto check = [&](const Problem<T>& given, const Problem<T>& result, int e) {
      if (!is_finite(matrices[e])) return expect_given_up(solver.level, given, result);
      ASSERT_EQ(result.info, 0);
      EXPECT_TRUE(are_eigenvalues(result.values, matrices[e]));
      if (job == Job::Vectors) {
        EXPECT_TRUE(are_eigenvectors(result.a, result.values, matrices[e]));
      } else {
        EXPECT_TRUE(equal(result.a, solver.level == Level::Batched ? given.a : result.a.poisoned(uplo)));
      }
    };
    for_each_result(solver, Request::on(uplo, Request::Heevd, job), problems, check);
  }
}

enum class Wanted { None, Thin, Full };

template <class T>
Problem<T> svd_problem(const Dense<T>& a, Wanted left, Wanted right) {
  const int count = std::min(a.rows, a.cols);
  Problem<T> problem;
  problem.a = a, problem.values = unwritten<Real<T>>(count);
  if (left != Wanted::None) problem.u = unwritten<T>(a.rows, left == Wanted::Thin ? count : a.rows);
  if (right != Wanted::None) problem.vh = unwritten<T>(right == Wanted::Thin ? count : a.cols, a.cols);
  return problem;
}

/// Whether U is orthonormal, and A^H U has orthogonal columns of the lengths s.
template <class T>
testing::AssertionResult are_left_vectors(const Dense<T>& u, const Dense<Real<T>>& s, const Dense<T>& a) {
  if (auto result = has_orthonormal_columns(u); !result) return result << " in U^H U";
  const double scale = s.largest() > 0 ? 1 / s.largest() : 1;
  const auto images = product(times(a, scale), u, Op::ConjTrans);
  const auto squares = Dense<T>(u.cols, u.cols).map([&](int i, int j, T zero) {
    return i == j && i < s.rows ? scalar<T>(std::pow(s(i, 0) * scale, 2)) : zero;
  });
  return agrees(product(images, images, Op::ConjTrans), squares, std::max(a.rows, a.cols));
}

template <class T>
void expect_svds(const Solver<T>& solver, const Matrices<T>& matrices, Wanted left, Wanted right) {
  SCOPED_TRACE(testing::Message() << "U " << static_cast<int>(left) << ", VH " << static_cast<int>(right));
  Problems<T> problems;
  for (const auto& a : matrices) problems.push_back(svd_problem(a, left, right));
  const auto check = [&](const Problem<T>& given, const Problem<T>& result, int /*e*/) {
    const auto& a = given.a;
    if (!is_finite(a)) return expect_given_up(solver.level, given, result);
    ASSERT_EQ(result.info, 0);
    if (a.entries.empty()) return;
    EXPECT_TRUE(solver.level == Level::InKernel || equal(result.a, a));
    EXPECT_TRUE(agrees(result.values, singular_values_of(a), std::max(a.rows, a.cols)));
    if (left != Wanted::None && right != Wanted::None) {
      EXPECT_TRUE(is_svd_of(result.u, result.values, result.vh, a));
    } else if (left != Wanted::None) {
      EXPECT_TRUE(are_left_vectors(result.u, result.values, a));
    } else if (right != Wanted::None) {
      EXPECT_TRUE(
          are_left_vectors(turned(result.vh, Op::ConjTrans), result.values, turned(a, Op::ConjTrans)));
    }
  };
  const bool has_vectors = left != Wanted::None || right != Wanted::None;
  for_each_result(solver, {has_vectors ? Request::Gesvd : Request::GesvdValues}, problems, check);
}

/// With both sets of vectors, and then with the choice that comes in this turn.
template <class T>
void expect_svds(const Solver<T>& solver, const Matrices<T>& matrices, int turn) {
  const Wanted both = turn % 2 == 0 ? Wanted::Thin : Wanted::Full;
  expect_svds(solver, matrices, both, both);
  expect_svds(solver, matrices, static_cast<Wanted>(turn % 3), static_cast<Wanted>(turn / 3 % 3));
}

/// The rows of B that are only written hold poison.
template <class T>
Problem<T> least_norm_problem(const Dense<T>& a, const Dense<T>& b) {
  auto problem = svd_problem(a, Wanted::None, Wanted::None);
  problem.b = placed(b, std::max(a.rows, a.cols), b.cols, 0, 0, poison<T>());
  return problem;
}

/// X and the rank, by the reference LAPACK's gelss in double precision. The system is scaled first, since
/// gelss loses digits just above the size at which it would scale.
template <class T>
std::pair<Dense<T>, int> least_norm_solution(const Problem<T>& given, double rcond) {
  using Z = lapack::Z;
  const int m = given.a.rows, n = given.a.cols, nrhs = given.b.cols;
  const double scale = given.a.largest() > 0 ? std::ldexp(1.0, -std::ilogb(given.a.largest())) : 1;
  const auto a = Dense<Z>(m, n).map([&](int i, int j, Z /*zero*/) { return widen(given.a(i, j)) * scale; });
  const auto b = Dense<Z>(given.b.rows, nrhs).map([&](int i, int j, Z zero) {
    return i < m ? widen(given.b(i, j)) * scale : zero;
  });
  std::vector<double> s(m + 1), real_work(5 * m + 1);
  int rank = 0;
  const auto call = [](auto&&... arguments) { return lapack::call<Z>(zgelss_, arguments...); };
  EXPECT_EQ(call(m, n, nrhs, a.raw(), b.raw(), s.data(), rcond, &rank, lapack::work<Z>(m + n + nrhs),
                 real_work.data(), lapack::info),
            0);
  return {Dense<T>(n, nrhs).map(
              [&](int i, int j, T /*zero*/) { return scalar<T>(b(i, j).real(), b(i, j).imag()); }),
          rank};
}

/// Each A is well conditioned but for its null space, so that X can be compared. The ranks, the scales and a
/// NaN take turns.
template <class T>
void expect_least_norm(const Solver<T>& solver, const std::vector<std::pair<int, int>>& shapes, int nrhs) {
  Problems<T> problems;
  for (const auto& shape : shapes) {
    const int e = static_cast<int>(problems.size()), m = shape.first, n = shape.second,
              count = std::min(m, n);
    const int rank = std::array{count, count / 2, count - 1, 0, 1}[e % 5];
    const double scale = std::array{1.0, huge_scale<T>, 1 / huge_scale<T>}[e % 3];
    const auto a =
        e == 6 && count > 0 ? ones_but_for<T>(m, n, NAN) : with_singular_values<T>(m, n, [&](int k) {
          return k < rank ? scale * (1 - 0.5 * k / count) : 0;
        });
    problems.push_back(least_norm_problem(a, times(random<T>(m, nrhs, e), scale)));
  }
  Request request{Request::Gelsd};
  request.rcond = 1e-3;
  for_each_result(
      solver, request, problems, [&](const Problem<T>& given, const Problem<T>& result, int /*e*/) {
        if (!is_finite(given.a)) return expect_given_up(solver.level, given, result);
        ASSERT_EQ(result.info, 0);
        const auto [x, rank] = least_norm_solution(given, request.rcond);
        EXPECT_EQ(result.rank, rank);
        EXPECT_TRUE(solver.level == Level::InKernel || equal(result.a, given.a));
        EXPECT_TRUE(agrees(result.values, singular_values_of(given.a), given.b.rows));
        const double size =
            rank == 0 ? 0 : std::max(x.largest(), given.b.largest() / result.values.largest());
        EXPECT_TRUE(near(result.b.leading(x.rows, nrhs), x, 30 * eps<T> * std::sqrt(given.b.rows) * size));
      });
}

/// Inputs on which other libraries have failed.
template <class T>
void expect_known_spectra(const Solver<T>& solver) {
  expect_svds(solver, {Dense<T>{{-1.23}}}, 0);
  const auto stalls = hermitian_part(Dense<T>{{22391.839134, 0, 0},
                                              {-79303.375391, 294606.941173, 0},
                                              {44018.262128, -172004.515247, 521170.455823}});
  for (const int turn : {0, 1}) expect_eigenpairs(solver, {stalls, stalls}, turn);

  const auto expect_fit = [&](const Dense<T>& a, const Dense<T>& b, const Dense<T>& x, int rank) {
    const auto result = solver.run({Request::Gelsd}, {least_norm_problem(a, b)})[0];
    EXPECT_EQ(result.info, 0);
    EXPECT_EQ(result.rank, rank);
    EXPECT_TRUE(agrees(result.b.leading(x.rows, 1), x));
  };
  expect_fit({{0, 1}, {0, 2}, {0, 3}}, {{2}, {4}, {6}}, placed(Dense<T>(1, 1, T(2)), 2, 1, 1), 1);
  expect_fit({{1, 0, 0}, {1, 1, 1}, {1, 2, 2}}, {{1}, {3}, {5}}, Dense<T>(3, 1, T(1)), 2);
  expect_fit({{1, 1}}, Dense<T>(1, 1, T(2)), Dense<T>(2, 1, T(1)), 1);
  // A plane through points on the line y = 0.7 x, which rounding has moved off it.
  const auto points = Dense<T>(9, 3).map(
      [](int i, int j, T /*zero*/) { return scalar<T>(j == 0 ? 1 : (i - 4) * 0.3 * (j == 1 ? 1 : 0.7)); });
  const Dense<T> plane{{2}, {1}, {0.7}};
  expect_fit(points, product(points, plane), plane, 2);
}

}  // namespace gabbro::test
