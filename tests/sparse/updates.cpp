// New values on the same pattern.
#include "meshes.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(SparseUpdates, EveryScalar);

TYPED_TEST(SparseUpdates, AssemblySumsNewValuesAndSkipsNegativeIndices) {
  GABBRO_CASE;
  std::mt19937 bits(3);
  for (const int count : {0, 1, 900}) {
    Triplets<T> a{12, 9};
    const auto draw = [&](int extent) { return static_cast<int>(bits() % (extent + 2)) - 2; };
    for (int k = 0; k < count; ++k) a.row.push_back(draw(a.rows)), a.column.push_back(draw(a.cols));
    const auto expected = [&] {
      Dense<T> sum(a.rows, a.cols);
      for (int k = 0; k < count; ++k) {
        if (std::min(a.row[k], a.column[k]) >= 0) sum(a.row[k], a.column[k]) += a.values[k];
      }
      return sum.entries;
    };
    const auto refill = [&](unsigned seed) {
      a.values = random<T>(count, 1, seed).entries;
      a = a.map([](int i, int j, T x) { return std::min(i, j) < 0 ? poison<T>() : x; });
    };
    refill(1);
    const sparse::Assembly assembly(exec, a.template coo<Exec>(), sparse::Negative::Skip);
    const auto& matrix = assembly.matrix();
    EXPECT_EQ(dense_of(exec, matrix).entries, expected());

    refill(2);
    Dense<T> values(count, 1);
    values.entries = a.values;
    assembly.update(exec, Stored<Exec, T>(values, Storage::Scattered).vector());
    EXPECT_EQ(dense_of(exec, matrix).entries, expected());
  }
}

TYPED_TEST(SparseUpdates, AssemblyRefusesWhatItCannotPlace) {
  GABBRO_CASE;
  Triplets<T> a{2, 2, {0, -1, 1}, {0, 1, 1}, {1, 2, 3}};
  const std::string outside =
      "gabbro::sparse::Assembly: A is 2 x 2 with 3 entries, but its entry 1 (counted from 0) "
      "has an index or offset outside that";
  using Assembly = sparse::Assembly<sparse::Csr<T, Exec>>;
  EXPECT_TRUE(refuses([&] { return Assembly(exec, a.template coo<Exec>()); }, outside));
  const Assembly assembly(exec, a.template coo<Exec>(), sparse::Negative::Skip);
  EXPECT_TRUE(refuses(
      [&] {
        assembly.update(exec, on<Exec, T>({1, 2}));
      },
      "gabbro::sparse::Assembly::update: values has 2 entries but must have 3"));
  a.column[1] = 2;
  EXPECT_TRUE(
      refuses([&] { return Assembly(exec, a.template coo<Exec>(), sparse::Negative::Skip); }, outside));
}

TYPED_TEST(SparseUpdates, PreconditionersBecomeThoseOfTheNewValues) {
  GABBRO_CASE;
  const auto before = csr_of<Exec>(grid_matrix<T>(9, 0, -4.5)), after = csr_of<Exec>(grid_matrix<T>(9, 0, 1));
  const auto x = on<Exec>(random<T>(81, 1).entries);
  const auto all_of = [&](const auto& a) {
    return std::vector<sparse::Preconditioner<T, Exec>>{
        sparse::jacobi(exec, a),
        sparse::block_jacobi(exec, a, 4),
        sparse::ilu(exec, a, 1, 0.1),
        sparse::ic(exec, a),
        sparse::amg(exec, a),
        sparse::triangle(exec, Uplo::Upper, Op::ConjTrans, Diag::NonUnit, a),
        {}};
  };
  auto updated = all_of(before);
  const auto copies = updated, fresh = all_of(after);
  EXPECT_EQ(copies[3].info(), 1);
  for (std::size_t k = 0; k < fresh.size(); ++k) {
    const Vector<Exec, T> y("y", 81), expected("expected", 81);
    updated[k].update(exec, after);
    copies[k](exec, x, y), fresh[k](exec, x, expected);
    EXPECT_EQ(fetched(y), fetched(expected)) << k;
  }
}

TYPED_TEST(SparseUpdates, AnotherPatternIsRefusedAndChangesNothing) {
  GABBRO_CASE;
  auto m = sparse::ilu(exec, csr_of<Exec>(Dense<T>{{2, 1}, {0, 4}}));
  const std::string name = "gabbro::sparse::Preconditioner::update: ";
  EXPECT_TRUE(refuses(
      [&] {
        m.update(exec, csr_of<Exec>(Dense<T>{{2, 0}, {1, 4}}));
      },
      name + "A must have the format and the indices of the first A, in the same order"));
  EXPECT_TRUE(refuses([&] { m.update(exec, csr_of<Exec>(identity<T>(2))); },
                      name + "A is 2 x 2 with 4 entries, but the first A was 2 x 2 with 6"));
  const auto x = on<Exec, T>({4, 8});
  m(exec, x, x);
  EXPECT_EQ(fetched(x), (std::vector<T>{1, 2}));
}

}  // namespace
}  // namespace gabbro::test
