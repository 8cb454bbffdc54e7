// batched::getrf_nopiv.
#include "support/batches.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(BatchedLu, EveryScalar);

template <class T>
Matrices<T> tame_batch(int m, int n, int count) {
  Matrices<T> batch;
  for (int b = 0; b < count; ++b) batch.push_back(tame<T>(m, n, b + 1));
  return batch;
}

/// LAPACK's factors of matrices in which it finds nothing to swap.
template <class T>
void expect_factors(const Matrices<T>& factors, Matrices<T> given) {
  for (std::size_t b = 0; b < given.size(); ++b) {
    std::vector<int> pivots(std::min(given[b].rows, given[b].cols));
    ASSERT_EQ(lapack::getrf(given[b].raw(), pivots.data()), 0);
    for (std::size_t k = 0; k < pivots.size(); ++k) ASSERT_EQ(pivots[k], static_cast<int>(k) + 1);
    ASSERT_TRUE(agrees(factors[b], given[b], given[b].rows)) << "matrix " << b;
  }
}

template <class T>
struct Factored {
  Matrices<T> factors;
  std::vector<int> infos;
};

template <class Exec, class T>
Factored<T> factor(const Matrices<T>& batch, Storage storage = Storage::ColumnMajor) {
  const Stored<Exec, T> stored(batch, storage);
  const Infos<Exec> infos(batch.size());
  batched::getrf_nopiv(Exec(), stored.views(), infos.all());
  return {stored.fetch_all(), infos.fetch()};
}

template <class Exec, class T>
void expect_lu(int m, int n, int count) {
  const auto batch = tame_batch<T>(m, n, count);
  for (const Storage storage : batch_storages) {
    SCOPED_TRACE(testing::Message() << count << " of " << m << " x " << n << ", storage "
                                    << static_cast<int>(storage));
    const auto result = factor<Exec>(batch, storage);
    ASSERT_EQ(result.infos, std::vector<int>(count, 0));
    expect_factors(result.factors, batch);
  }
}

TYPED_TEST(BatchedLu, MatchesTheReferenceAtEverySmallOrder) {
  for (int n = 0; n <= 66; ++n)
    expect_lu<typename TypeParam::Exec, typename TypeParam::T>(n, n, n < 9 ? 301 : n < 25 ? 37 : 5);
}

TYPED_TEST(BatchedLu, MatchesTheReferenceAroundEachTileBoundary) {
  for (const int n : {80, 81, 96, 97, 112, 113, 128, 129, 144, 145, 193, 260})
    expect_lu<typename TypeParam::Exec, typename TypeParam::T>(n, n, 2);
}

TYPED_TEST(BatchedLu, MatchesTheReferenceWhenNotSquare) {
  const std::array extents{0, 1, 3, 8, 20, 32, 45, 64, 70, 130, 200};
  for (const int m : extents) {
    for (const int n : extents) {
      if (m != n) expect_lu<typename TypeParam::Exec, typename TypeParam::T>(m, n, 3);
    }
  }
}

TYPED_TEST(BatchedLu, TakesRawBatches) {
  GABBRO_CASE;
  const int count = 11;
  for (const int n : {3, 16, 31, 33, 100, 150}) {
    const auto batch = tame_batch<T>(n + 1, n, count);
    const Stored<Exec, T> strided(batch, Storage::OddColumns);
    const auto& shape = strided.shape();
    const Infos<Exec> infos(count);
    batched::getrf_nopiv(
        exec, batched::strided(shape.first.data, n + 1, n, shape.first.col_stride, shape.stride, count),
        infos.all());
    expect_factors(strided.fetch_all(), batch);
    EXPECT_EQ(infos.fetch(), std::vector<int>(count, 0));

    const Stored<Exec, T> scattered(batch, Storage::OddColumns);
    const Kokkos::View<std::uintptr_t*, typename Exec::memory_space> array("array", count);
    const auto addresses = Kokkos::create_mirror_view(array);
    for (int b = 0; b < count; ++b)
      addresses(b) = reinterpret_cast<std::uintptr_t>(scattered.shape()[b * 4 % count].data);
    Kokkos::deep_copy(array, addresses);
    batched::getrf_nopiv(
        exec, batched::pointers(reinterpret_cast<T**>(array.data()), n + 1, n, shape.first.col_stride, count),
        infos.all());
    expect_factors(scattered.fetch_all(), batch);
  }
}

TYPED_TEST(BatchedLu, TakesAPackedBatchOneElementIntoItsBuffer) {
  GABBRO_CASE;
  const int count = 50;
  const auto batch = tame_batch<T>(3, 3, count);
  const auto flat = Dense<T>(1 + 9 * count, 1).map([&](int e, int, T) {
    return e == 0 ? poison<T>() : batch[(e - 1) / 9].entries[(e - 1) % 9];
  });
  const Stored<Exec, T> buffer(flat);
  const Infos<Exec> infos(count);
  batched::getrf_nopiv(exec, batched::strided(buffer.view().data() + 1, 3, 3, 3, 9, count), infos.all());
  const auto result = buffer.fetch();
  auto factors = batch;
  for (int e = 0; e < 9 * count; ++e) factors[e / 9].entries[e % 9] = result(e + 1, 0);
  expect_factors(factors, batch);
  EXPECT_TRUE(same_bits(result(0, 0), poison<T>()));
}

TYPED_TEST(BatchedLu, TakesMoreMatricesThanALaunchLimit) {
  using T = typename TypeParam::T;
  const Dense<T> expected{{4, 2}, {0.5, 4}};
  for (const int count : {65536, 600000}) {
    const auto result = factor<typename TypeParam::Exec>(Matrices<T>(count, Dense<T>{{4, 2}, {2, 5}}));
    EXPECT_EQ(result.infos, std::vector<int>(count, 0));
    EXPECT_TRUE(std::all_of(result.factors.begin(), result.factors.end(),
                            [&](const auto& a) { return a.entries == expected.entries; }));
  }
}

TYPED_TEST(BatchedLu, TakesAnEmptyBatch) {
  GABBRO_CASE;
  const Stored<Exec, T> untouched(tame<T>(4, 4));
  batched::getrf_nopiv(exec, batched::strided(untouched.view().data(), 4, 4, 4, 16, 0), Infos<Exec>(0).all());
  batched::getrf_nopiv(exec, Kokkos::View<T***, typename Exec::memory_space>("none", 0, 4, 4),
                       Infos<Exec>(0).all());
  EXPECT_TRUE(equal(untouched.fetch(), tame<T>(4, 4)));
}

TYPED_TEST(BatchedLu, ReportsAZeroPivotWithoutMakingNans) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  EXPECT_EQ(factor<Exec>(Matrices<T>{Dense<T>{{0, 2}, {-3, 0}}}).infos[0], 1);
  for (const int n : {3, 20, 40, 70, 130, 200}) {
    const auto result = factor<Exec>(Matrices<T>{Dense<T>(n, n, T(1))});
    EXPECT_EQ(result.infos[0], 2);
    EXPECT_TRUE(equal(result.factors[0],
                      Dense<T>(n, n).map([](int i, int j, T) { return T(i == 0 || j == 0 ? 1 : 0); })));
  }
}

TYPED_TEST(BatchedLu, ABadMatrixDisturbsNoOther) {
  using T = typename TypeParam::T;
  for (const int n : {2, 7, 24, 32, 47, 64, 130, 200}) {
    for (const int k : {0, n / 2, n - 1}) {
      const auto good = tame_batch<T>(n, n, 3);
      const auto singular = good[0].map([&](int i, int, T x) { return i == k || i == n - 1 ? T(0) : x; });
      const Matrices<T> batch{good[0], singular, good[1], Dense<T>(n, n, poison<T>()), good[2]};
      const auto result = factor<typename TypeParam::Exec>(batch, batch_storages[(n + k) % 5]);
      EXPECT_EQ(result.infos, (std::vector<int>{0, k + 1, 0, 0, 0})) << "order " << n;
      expect_factors({result.factors[0], result.factors[2], result.factors[4]}, good);
    }
  }
}

TYPED_TEST(BatchedLu, DividesByPivotsWhoseReciprocalsAreOutOfRange) {
  using T = typename TypeParam::T;
  using Limits = std::numeric_limits<Real<T>>;
  for (const int n : {2, 30, 110, 200}) {
    for (const double size : {Limits::min() / 64.0, Limits::max() / 8.0}) {
      const auto a = identity<T>(n).map(
          [&](int i, int j, T x) { return j == 0 ? scalar<T>(i == 0 ? size : size / 2) : x; });
      const auto result = factor<typename TypeParam::Exec>(Matrices<T>{a});
      EXPECT_EQ(result.infos[0], 0);
      EXPECT_TRUE(near(result.factors[0],
                       a.map([](int i, int j, T x) { return j == 0 && i > 0 ? scalar<T>(0.5) : x; }),
                       30 * eps<T>));
    }
  }
}

}  // namespace
}  // namespace gabbro::test
