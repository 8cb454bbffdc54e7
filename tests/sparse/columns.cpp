// Several right-hand sides in one solve.
#include "solved.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(SparseColumns, EveryScalar);

template <class T>
Dense<T> column_of(const Dense<T>& a, int j) {
  return Dense<T>(a.rows, 1).map([&](int i, int /*j*/, T /*zero*/) { return a(i, j); });
}

/// Each column must end as it does alone, in about as many steps.
template <class Exec, class T, class A, class... M>
void check_columns(const Exec& exec, Method method, const Dense<T>& dense, const A& a, const Dense<T>& b,
                   const sparse::Options& options, const M&... m) {
  const Stored<Exec, T> bs(b, storage_at(b.cols)), xs(Dense<T>(dense.cols, b.cols), storage_at(b.cols + 1));
  const std::vector<sparse::Report> reports =
      sparse::solve(exec, method, a, bs.view(), xs.view(), options, m...);
  ASSERT_EQ(static_cast<int>(reports.size()), b.cols);
  const auto x = xs.fetch();
  for (int j = 0; j < b.cols; ++j) {
    SCOPED_TRACE(testing::Message() << "method " << static_cast<int>(method) << ", column " << j);
    const auto own = column_of(b, j);
    if (!std::isfinite(frobenius(own))) {
      EXPECT_EQ(reports[j].status, Status::Breakdown);
      continue;
    }
    const auto alone = solved(exec, method, dense, a, own, options, m...);
    EXPECT_EQ(reports[j].status, alone.status);
    EXPECT_NEAR(reports[j].iterations, alone.iterations, 0.15 * alone.iterations);
    EXPECT_EQ(reports[j].history.size(), reports[j].iterations + 1U);
    EXPECT_NEAR(reports[j].residual, frobenius(residual_of(dense, column_of(x, j), own)),
                30 * eps<T> * (dense.largest() * frobenius(alone.x) + frobenius(own)));
  }
}

/// Among them are zeros, a NaN, very different sizes, and one that is solved at once.
template <class T>
Dense<T> mixed_columns(int rows, int cols) {
  return random<T>(rows, cols).map([](int i, int j, T x) {
    return j == 1                        ? x * Real<T>(1e20)
           : j == 2 || (j == 3 && i > 0) ? T(0)
           : j == 4 && i == 1            ? poison<T>()
                                         : x;
  });
}

TYPED_TEST(SparseColumns, EachEndsAsItDoesAlone) {
  GABBRO_CASE;
  for (const Method method : krylov_methods) {
    auto dense = matrix_for<T>(method, 18);
    dense = dense.map([](int i, int j, T x) { return i != j && std::min(i, j) == 0 ? T(0) : x; });
    const auto a = csr_of<Exec>(dense);
    sparse::Options options;
    options.restart = 20;
    for (const int count : {0, 2, 11})
      check_columns(exec, method, dense, a, mixed_columns<T>(dense.rows, count), options);
    options.max_iterations = 7, options.scale = sparse::Scale::UnitDiagonal;
    check_columns(exec, method, dense, sparse::to_ell(exec, a), mixed_columns<T>(dense.rows, 5), options);
  }
  const auto tall = scattered<T>(150, 20, 6);
  check_columns(exec, Method::Lsqr, tall, csr_of<Exec>(tall), mixed_columns<T>(150, 3), {});
}

TYPED_TEST(SparseColumns, ShareAnyPreconditionerOrCallable) {
  GABBRO_CASE;
  const auto dense = grid_matrix<T>(18, 0, 0.1);
  const auto a = csr_of<Exec>(dense);
  const auto b = mixed_columns<T>(dense.rows, 6);
  const auto multiply = [&](const auto& x, const auto& y) { sparse::spmv(exec, 1, a, x, 0, y); };
  for (const Method method : {Method::Cg, Method::Gmres, Method::Bicgstab}) {
    check_columns(exec, method, dense, a, b, {}, sparse::jacobi(exec, a));
    check_columns(exec, method, dense, a, b, {}, sparse::amg(exec, a));
    check_columns(exec, method, dense, multiply, b, {}, sparse::ic(exec, a));
  }
}

}  // namespace
}  // namespace gabbro::test
