#include "meshes.hpp"

namespace gabbro::test {
namespace {

using sparse::Method, sparse::Status;

GABBRO_SUITE(SparseBatches, EveryScalar);

constexpr std::array batched_methods{Method::Cg, Method::Bicgstab, Method::Gmres};

template <class T>
struct SolvedBatch {
  std::vector<sparse::Outcome> outcomes;
  Dense<T> x;
};

/// Solves systems whose values(s, i, j, entry) take the place of each entry of A, and checks the residuals.
template <class Exec, class T, class Values>
SolvedBatch<T> solved_batch(const Exec& exec, Method method, const Triplets<T>& mesh, const Values& value_of,
                            const Dense<T>& b, Storage storage, const sparse::Options& options = {}) {
  SCOPED_TRACE(testing::Message() << "method " << static_cast<int>(method) << ", order " << mesh.rows);
  const auto coo = sparse::to_coo(exec, mesh.template coo<Exec>());
  const Triplets<T> a{mesh.rows, mesh.rows, fetched(coo.row), fetched(coo.column), fetched(coo.values)};
  const auto values = Dense<T>(b.rows, static_cast<int>(a.values.size())).map([&](int s, int k, T /*zero*/) {
    return value_of(s, a.row[k], a.column[k], a.values[k]);
  });
  const Stored<Exec, T> vs(values, storage), bs(b, storage), xs(Dense<T>(b.rows, b.cols, T(1)), storage);
  const Vector<Exec, sparse::Outcome> outcomes("outcomes", b.rows);
  const auto pattern = a.csr(exec);
  if (method == Method::Cg)
    sparse::batched::cg(exec, pattern, vs.view(), bs.view(), xs.view(), outcomes, options);
  if (method == Method::Bicgstab)
    sparse::batched::bicgstab(exec, pattern, vs.view(), bs.view(), xs.view(), outcomes, options);
  if (method == Method::Gmres)
    sparse::batched::gmres(exec, pattern, vs.view(), bs.view(), xs.view(), outcomes, options);
  exec.fence();

  SolvedBatch<T> result{fetched(outcomes), xs.fetch()};
  for (int s = 0; s < b.rows; ++s) {
    std::vector<T> x(a.rows), own(a.rows);
    for (int i = 0; i < a.rows; ++i) x[i] = result.x(s, i), own[i] = b(s, i);
    const double size =
        frobenius(b.map([&](int row, int /*j*/, T entry) { return row == s ? entry : T(0); }));
    if (result.outcomes[s].status == Status::Breakdown || size == 0) continue;
    const double gap =
        relative_gap(a.map([&](int i, int j, T entry) { return value_of(s, i, j, entry); }).times(x), own);
    EXPECT_NEAR(result.outcomes[s].residual / size, gap, 100 * eps<T> * (1 + gap));
    EXPECT_TRUE(result.outcomes[s].status != Status::Converged ||
                result.outcomes[s].residual <= default_rtol<T> * size);
  }
  return result;
}

TYPED_TEST(SparseBatches, SolveEachSystemAtEveryOrder) {
  GABBRO_CASE;
  int turn = 0;
  for (const Box& box :
       {Box{0, 0}, Box{1, 1}, Box{3, 2}, Box{11, 3}, Box{10, 10, 10}, Box{41, 41}, Box{105, 100}}) {
    const Triplets<T> mesh = poisson<T>(box);
    for (const Method method : batched_methods) {
      const auto value_of = [&](int s, int i, int j, T entry) {
        const double wind = method == Method::Cg ? 0 : 0.3;
        return i == j ? entry + scalar<T>(0.5 + (s + i) % 5, 0)
                      : entry * scalar<T>(i < j ? 0.9 - wind : 0.9, 0.02 * (i < j ? 1 : -1));
      };
      sparse::Options options;
      options.restart = 9;
      const int count = mesh.rows < 10 ? 1500 / (mesh.rows + 1) : 5;
      const auto batch = solved_batch(exec, method, mesh, value_of, random<T>(count, mesh.rows),
                                      storage_at(turn++), options);
      for (const sparse::Outcome& outcome : batch.outcomes) {
        EXPECT_EQ(outcome.status, Status::Converged);
        EXPECT_LE(outcome.iterations, 60);
      }
    }
  }
}

TYPED_TEST(SparseBatches, OneThatFailsDisturbsNoOther) {
  GABBRO_CASE;
  const Triplets<T> mesh = poisson<T>({9, 9});
  const auto huge = static_cast<Real<T>>(sizeof(Real<T>) == 8 ? 1e200 : 1e25);
  // A NaN in A, a zero A, a zero b, a NaN in b, a huge b, and a penalty row that must not hide the others.
  const auto value_of = [&](int s, int i, int j, T entry) {
    return s == 1 && i == 3 ? poison<T>() : s == 2 ? T(0) : s == 6 && i + j == 0 ? T(1e15F) : entry;
  };
  const auto b = Dense<T>(8, 81).map([&](int s, int i, T /*zero*/) {
    const T entry = T(i % 2 == 0 ? 1 : -2);
    return s == 3 ? T(0) : s == 4 ? poison<T>() : s == 5 ? entry * huge : s == 6 && i == 0 ? T(1e15F) : entry;
  });
  for (const Method method : batched_methods) {
    const auto batch = solved_batch(exec, method, mesh, value_of, b, Storage::RowMajor);
    for (int s = 0; s < b.rows; ++s)
      EXPECT_EQ(batch.outcomes[s].status, s == 1 || s == 2 || s == 4 ? Status::Breakdown : Status::Converged)
          << s;
    for (int i = 0; i < b.cols; ++i) {
      EXPECT_EQ(batch.x(7, i), batch.x(0, i));
      EXPECT_TRUE(batch.x(1, i) == T(1) && batch.x(2, i) == T(1) && batch.x(3, i) == T(0));
    }
    EXPECT_LE(magnitude(batch.x(6, 80) - batch.x(0, 80)), 0.05);

    sparse::Options brief;
    brief.max_iterations = 3;
    const auto cut = solved_batch(exec, method, mesh, value_of, b, Storage::RowMajor, brief).outcomes[0];
    EXPECT_TRUE(cut.status == Status::IterationLimit && cut.iterations == 3);
  }
}

TYPED_TEST(SparseBatches, TakeZerosOnTheDiagonalAndRefuseMisuse) {
  GABBRO_CASE;
  const Triplets<T> swap{2, 2, {0, 1}, {1, 0}, {2, 4}};
  const auto same = [](int /*s*/, int /*i*/, int /*j*/, T entry) { return entry; };
  EXPECT_TRUE(agrees(solved_batch(exec, Method::Gmres, swap, same, Dense<T>{{6, 8}}, Storage::RowMajor).x,
                     Dense<T>{{2, 3}}, 2));

  const auto a = swap.csr(exec);
  const Kokkos::View<T**, typename Exec::memory_space> values("values", 3, 2), b("B", 3, 2), x("X", 3, 2),
      wide("wide", 3, 4);
  const Vector<Exec, sparse::Outcome> outcomes("outcomes", 3);
  const std::string name = "gabbro::sparse::batched::cg: ";
  EXPECT_TRUE(refuses([&] { sparse::batched::cg(exec, a, wide, b, x, outcomes); },
                      name + "values is 3 x 4 but must have a column for each of the 2 entries of A"));
  EXPECT_TRUE(refuses([&] { sparse::batched::cg(exec, a, values, wide, x, outcomes); },
                      name + "B is 3 x 4 but must be 3 x 2: a row for each system"));
  EXPECT_THROW(sparse::batched::cg(exec, a, values, x, x, outcomes), Error);
  Kokkos::deep_copy(a.graph.entries, 1 << 30);
  sparse::batched::cg(exec, a, values, b, x, outcomes);
  EXPECT_EQ(fetched(outcomes)[2].status, Status::Breakdown);
}

}  // namespace
}  // namespace gabbro::test
