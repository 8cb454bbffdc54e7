// The C interface's sparse routines give the bits of the C++ ones, from indices of either width and base.
#include "interfaces/c/twins.hpp"
#include "support.hpp"

namespace gabbro::test::c_interface {
namespace {

GABBRO_SUITE(SparseCInterface, EveryScalar);

constexpr int side = 6, order = side * side;

template <class Exec, class T>
struct SparseTwins {
  using Columns = Kokkos::View<T**, Kokkos::LayoutLeft, typename Exec::memory_space>;

  const Exec exec{};
  std::shared_ptr<gabbro_queue_state> queue = make_queue<Exec>();
  gabbro_queue q = queue.get();
  sparse::Csr<T, Exec> matrix = sparse::laplace2d<sparse::Csr<T, Exec>>(exec, side, side);
  Index size = matrix.nnz();
  InC<T>* values = data_of(matrix.values);
  Columns b{"b", order, 2}, in_c{"in C", order, 2}, in_cpp{"in C++", order, 2};

  SparseTwins() { copy(exec, Stored<Exec, T>(random<T>(order, 2)).view(), b), exec.fence(); }

  template <class View>
  static InC<T>* data_of(const View& view) {
    return reinterpret_cast<InC<T>*>(view.data());
  }

  /// The offsets and then the columns.
  template <class Int>
  std::vector<Int> indices(int base) const {
    std::vector<Int> all;
    for (const auto offset : fetched(matrix.graph.row_map)) all.push_back(static_cast<Int>(offset + base));
    for (const auto column : fetched(matrix.graph.entries)) all.push_back(column + base);
    return all;
  }

  template <class Int>
  gabbro_status create(const Vector<Exec, Int>& given, int base, gabbro_csr* a) const {
    const Int* const offsets = given.data();
    if constexpr (sizeof(Int) == 4) {
      return GABBRO_C(csr_create)(q, order, order, size, offsets, offsets + order + 1, values, base, a);
    } else {
      return GABBRO_C(csr_create_64)(q, order, order, size, offsets, offsets + order + 1, values, base, a);
    }
  }

  /// Then starts both afresh.
  void expect_alike(gabbro_status status) const {
    EXPECT_EQ(status, GABBRO_SUCCESS) << gabbro_last_error();
    EXPECT_EQ(fetched(in_c), fetched(in_cpp));
    EXPECT_NE(fetched(in_c)[1], T(0));
    Kokkos::deep_copy(in_c, T(0)), Kokkos::deep_copy(in_cpp, T(0));
  }
};

#define GABBRO_SPARSE_TWINS                                                                 \
  GABBRO_CASE;                                                                              \
  const SparseTwins<Exec, T> twins;                                                         \
  const auto& matrix = twins.matrix;                                                        \
  auto *const b = twins.data_of(twins.b), *const x = twins.data_of(twins.in_c);             \
  gabbro_queue q = twins.q;                                                                 \
  gabbro_csr a = nullptr;                                                                   \
  ASSERT_EQ(twins.create(on<Exec>(twins.template indices<int>(1)), 1, &a), GABBRO_SUCCESS); \
  const std::shared_ptr<gabbro_csr_state> owner(a, gabbro_csr_destroy)

TYPED_TEST(SparseCInterface, Matrices) {
  GABBRO_SPARSE_TWINS;
  const T alpha = scalar<T>(0.5, 2), beta = 0;
  const auto multiply = [&](const auto& indices, int base) {
    gabbro_csr other = nullptr;
    ASSERT_EQ(twins.create(indices, base, &other), GABBRO_SUCCESS) << gabbro_last_error();
    sparse::spmv(exec, alpha, matrix, twins.b, beta, twins.in_cpp);
    twins.expect_alike(GABBRO_C(spmv)(q, in_c(alpha), other, 2, b, order, in_c(beta), x, order));
    EXPECT_EQ(gabbro_csr_destroy(other), GABBRO_SUCCESS);
  };
  for (const int base : {0, 1})
    multiply(on<Exec>(twins.template indices<int>(base)), base),
        multiply(on<Exec>(twins.template indices<Index>(base)), base);

  const auto reason = [&](const std::vector<int>& indices, int base) {
    gabbro_csr refused = a;
    EXPECT_EQ(twins.create(on<Exec>(indices), base, &refused), GABBRO_WRONG_ARGUMENT);
    EXPECT_EQ(refused, nullptr);
    return std::string(std::strchr(gabbro_last_error(), ':') + 2);
  };
  auto indices = twins.template indices<int>(0);
  EXPECT_EQ(reason(indices, 2), "base is 2 but must be 0 or 1");
  EXPECT_EQ(reason(indices, 1), "offset 1 is out of place: with a base of 1 they must ascend from 1 to 157");
  indices.back() = order;
  EXPECT_EQ(reason(indices, 0), "the column of entry 155 must be from 0 to 35, as base is 0");
  std::swap(indices[3], indices[4]);
  EXPECT_EQ(reason(indices, 0), "offset 4 is out of place: with a base of 0 they must ascend from 0 to 156");
}

TYPED_TEST(SparseCInterface, Preconditioners) {
  GABBRO_SPARSE_TWINS;
  gabbro_preconditioner p = nullptr;
  Index info = -1;
  const auto compare = [&](auto expected, gabbro_status status) {
    ASSERT_EQ(status, GABBRO_SUCCESS) << gabbro_last_error();
    EXPECT_EQ(std::exchange(info, -1), 0);
    for (int round = 0; round < 2; ++round) {
      expected(exec, Kokkos::subview(twins.b, Kokkos::ALL, 0), Kokkos::subview(twins.in_cpp, Kokkos::ALL, 0));
      twins.expect_alike(GABBRO_C(precondition)(q, p, order, b, x));
      Kokkos::deep_copy(Kokkos::subview(matrix.values, 0), T(static_cast<Real<T>>(5 + round)));
      expected.update(exec, matrix);
      EXPECT_EQ(GABBRO_C(preconditioner_update)(q, a, p, &info), GABBRO_SUCCESS);
    }
    EXPECT_EQ(gabbro_preconditioner_destroy(p), GABBRO_SUCCESS);
  };
  compare(sparse::jacobi(exec, matrix), GABBRO_C(jacobi)(q, a, &p, &info));
  compare(sparse::block_jacobi(exec, matrix, 5), GABBRO_C(block_jacobi)(q, a, 5, &p, &info));
  compare(sparse::ilu(exec, matrix, 1, 0.25), GABBRO_C(ilu)(q, a, 1, 0.25, &p, &info));
  compare(sparse::ic(exec, matrix, 2, 0.5), GABBRO_C(ic)(q, a, 2, 0.5, &p, &info));
  compare(sparse::triangle(exec, Uplo::Upper, Op::Trans, Diag::NonUnit, matrix),
          GABBRO_C(triangle)(q, 'U', 'T', 'N', a, &p, &info));
  compare(sparse::amg(exec, matrix), GABBRO_C(amg)(q, a, nullptr, 0, nullptr, 0, &p, &info));
  gabbro_amg_options options;
  ASSERT_EQ(gabbro_default_amg_options(&options), GABBRO_SUCCESS);
  options.smoother = 'J', options.degree = 3, options.coarsest_order = 20;
  compare(sparse::amg(exec, matrix, {sparse::Smoother::L1Jacobi, 3, 1, 0.25, 20}, twins.b),
          GABBRO_C(amg)(q, a, &options, 2, b, order, &p, &info));

  Kokkos::deep_copy(Kokkos::subview(matrix.values, 0), T(0));
  ASSERT_EQ(GABBRO_C(jacobi)(q, a, &p, &info), GABBRO_SUCCESS);
  EXPECT_EQ(info, 1);
  gabbro_report report;
  EXPECT_EQ(GABBRO_C(cg)(q, a, p, 1, b, order, x, order, nullptr, &report), GABBRO_SUCCESS);
  EXPECT_EQ(report.status, GABBRO_BREAKDOWN);
  EXPECT_EQ(report.cause,
            sparse::cg(exec, matrix, twins.b, twins.in_cpp, {}, sparse::jacobi(exec, matrix))[0].cause);
  EXPECT_EQ(gabbro_preconditioner_destroy(p), GABBRO_SUCCESS);
}

TYPED_TEST(SparseCInterface, Solvers) {
  GABBRO_SPARSE_TWINS;
  using sparse::Method;
  gabbro_preconditioner p = nullptr;
  Index info = 0;
  ASSERT_EQ(GABBRO_C(jacobi)(q, a, &p, &info), GABBRO_SUCCESS);
  const auto jacobi = sparse::jacobi(exec, matrix);
  gabbro_options options;
  ASSERT_EQ(gabbro_default_options(&options), GABBRO_SUCCESS);
  options.rtol = 1e-2, options.max_iterations = 14, options.restart = 5, options.shadow_vectors = 2;
  sparse::Options same{1e-2, 0, 14, 5, 2};
  gabbro_report reports[2];
  const auto compare = [&](const std::vector<sparse::Report>& expected, gabbro_status status) {
    twins.expect_alike(status);
    for (std::size_t j = 0; j < expected.size(); ++j) {
      EXPECT_EQ(
          std::tuple(reports[j].status, reports[j].iterations, reports[j].residual),
          std::tuple(static_cast<int>(expected[j].status), expected[j].iterations, expected[j].residual));
    }
  };
  for (const auto& [method, solve] : {std::pair(Method::Cg, GABBRO_C(cg)),
                                      {Method::Minres, GABBRO_C(minres)},
                                      {Method::Bicgstab, GABBRO_C(bicgstab)},
                                      {Method::Gmres, GABBRO_C(gmres)},
                                      {Method::Idr, GABBRO_C(idr)},
                                      {Method::Tfqmr, GABBRO_C(tfqmr)},
                                      {Method::Refinement, GABBRO_C(refine)}})
    compare(sparse::solve(exec, method, matrix, twins.b, twins.in_cpp, same, jacobi),
            solve(q, a, p, 2, b, order, x, order, &options, reports));

  const Vector<Exec, Real<T>> w("w", 2);
  compare({sparse::lobpcg(exec, sparse::Which::Largest, matrix, w, twins.in_cpp, same)},
          GABBRO_C(lobpcg)(q, 'L', a, nullptr, nullptr, 2, w.data(), x, order, &options, reports));
  compare({sparse::lobpcg(exec, sparse::Which::Smallest, matrix, matrix, w, twins.in_cpp, same, jacobi)},
          GABBRO_C(lobpcg)(q, 'S', a, a, p, 2, w.data(), x, order, &options, reports));
  options.scale = 'C', same.scale = sparse::Scale::UnitColumn;
  compare(sparse::lsqr(exec, matrix, twins.b, twins.in_cpp, same),
          GABBRO_C(lsqr)(q, a, 2, b, order, x, order, &options, reports));

  EXPECT_EQ(GABBRO_C(cg)(q, reinterpret_cast<gabbro_csr>(p), p, 2, b, order, x, order, nullptr, reports),
            GABBRO_WRONG_ARGUMENT);
  EXPECT_STREQ(std::strchr(gabbro_last_error(), ':'),
               ": a was made for another scalar, or by a queue with other memory");
  EXPECT_EQ(gabbro_preconditioner_destroy(p), GABBRO_SUCCESS);
}

TYPED_TEST(SparseCInterface, Batches) {
  GABBRO_SPARSE_TWINS;
  using Rows = Kokkos::View<T**, Kokkos::LayoutRight, typename Exec::memory_space>;
  const Rows values("values", 2, twins.size), bs(twins.b.data(), 2, order), xs(twins.in_cpp.data(), 2, order);
  for (const int s : {0, 1})
    geadd(exec, T(static_cast<Real<T>>(1 + s)), matrix.values, 0, Kokkos::subview(values, s, Kokkos::ALL));
  const Vector<Exec, sparse::Outcome> expected("expected", 2);
  const Vector<Exec, gabbro_outcome> outcomes("outcomes", 2);
  const auto compare = [&](auto solve) {
    twins.expect_alike(
        solve(q, a, twins.data_of(values), twins.size, b, order, x, order, nullptr, outcomes.data(), 2));
    EXPECT_EQ(fetched(outcomes)[1].status, GABBRO_CONVERGED);
    EXPECT_EQ(fetched(outcomes)[1].residual, fetched(expected)[1].residual);
  };
  sparse::batched::cg(exec, matrix, values, bs, xs, expected), compare(GABBRO_C(cg_strided));
  sparse::batched::bicgstab(exec, matrix, values, bs, xs, expected), compare(GABBRO_C(bicgstab_strided));
  sparse::batched::gmres(exec, matrix, values, bs, xs, expected), compare(GABBRO_C(gmres_strided));
}

}  // namespace
}  // namespace gabbro::test::c_interface
