// Pivots that no factorization could have made.
#include <numeric>

#include "support/batches.hpp"
#include "support/factors.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(WrongPivots, EveryScalar);

template <class T>
bool is_all_nan(const Dense<T>& a) {
  return std::all_of(a.entries.begin(), a.entries.end(),
                     [](const T& x) { return std::isnan(detail::real_part(x)); });
}

std::vector<int> unswapped(int n, int first = 1) {
  std::vector<int> pivots(n);
  std::iota(pivots.begin(), pivots.end(), first);
  return pivots;
}

std::vector<int> changed(std::vector<int> pivots, int k, int value) {
  pivots[k] = value;
  return pivots;
}

/// The first two count from 0, and the second has no 0 to show it.
std::vector<std::vector<int>> wrong_for_lu(int n) {
  return {unswapped(n, 0), std::vector<int>(n, n - 1), changed(unswapped(n), n / 2, n + 1),
          changed(unswapped(n), 0, INT_MIN), changed(unswapped(n), n - 1, INT_MAX)};
}

TYPED_TEST(WrongPivots, MakeLuResultsNan) {
  GABBRO_CASE;
  int turn = 0;
  for (const int n : {3, 300}) {
    for (const auto& pivots : wrong_for_lu(n)) {
      const Ipiv<Exec> ipiv(pivots);
      const Stored<Exec, T> a(identity<T>(n), storage_at(++turn));
      for (const Op op : {Op::NoTrans, Op::ConjTrans}) {
        const Stored<Exec, T> b(random<T>(n, turn % 3 == 0 ? 1 : 40), storage_at(turn));
        getrs(exec, op, a.view(), ipiv.view(), b.view());
        EXPECT_TRUE(is_all_nan(b.fetch())) << turn;
      }
      EXPECT_EQ(getri(exec, a.view(), ipiv.view()), wrong_pivots);
      EXPECT_TRUE(is_all_nan(a.fetch())) << turn;

      const Stored<Host, T> factors(identity<T>(n)), b(random<T>(n, 2)), x(random<T>(n, 2));
      const Ipiv<Host> on_host(pivots);
      EXPECT_EQ(offload::getrs(exec, Op::NoTrans, factors.view(), on_host.view(), b.view()).info,
                wrong_pivots);
      EXPECT_EQ(serial::getrs(Op::Trans, factors.view(), on_host.view(), x.view()), wrong_pivots);
      EXPECT_TRUE(is_all_nan(b.fetch()) && is_all_nan(x.fetch())) << turn;
    }
  }
}

TYPED_TEST(WrongPivots, MakeSwappedRowsNan) {
  GABBRO_CASE;
  for (const int m : {5, 1500}) {
    for (const Storage storage : matrix_storages) {
      for (const int incx : {1, -1}) {
        const Stored<Exec, T> a(random<T>(m, 19), storage);
        const Ipiv<Exec> ipiv(changed(std::vector<int>(m, 2), m - 1, incx > 0 ? m + 1 : 0));
        laswp(exec, a.view(), 1, m, ipiv.view(), incx);
        EXPECT_TRUE(is_all_nan(a.fetch()));
      }
    }
  }
}

TYPED_TEST(WrongPivots, MakeLdlResultsNan) {
  GABBRO_CASE;
  for (const int n : {4, 600}) {
    const auto plain = unswapped(n);
    const auto pair = [&](int first, int second) { return changed(changed(plain, 1, first), 2, second); };
    const Stored<Exec, T> a(identity<T>(n));
    for (const Uplo uplo : triangles) {
      const int behind = uplo == Uplo::Lower ? -2 : -3, ahead = uplo == Uplo::Lower ? -n : -1;
      for (const auto& pivots : {unswapped(n, 0), changed(plain, 2, n + 1), changed(plain, 1, INT_MIN),
                                 changed(plain, n - 1, -n), changed(plain, 0, -1), changed(plain, 1, ahead),
                                 pair(ahead, -5 - behind), pair(behind, behind)}) {
        const Stored<Exec, T> b(random<T>(n, 2), Storage::Scattered);
        const Ipiv<Exec> ipiv(pivots);
        sytrs(exec, uplo, a.view(), ipiv.view(), b.view());
        EXPECT_TRUE(is_all_nan(b.fetch()));
        EXPECT_EQ(inertia(exec, uplo, a.view(), ipiv.view()).zero, wrong_pivots);
      }
    }
  }
}

TYPED_TEST(WrongPivots, SpoilOnlyTheirOwnMatrixOfABatch) {
  GABBRO_CASE;
  for (const int n : {2, 6, 30, 70, 150}) {
    std::vector<std::vector<int>> rows{unswapped(n)};
    for (const auto& pivots : wrong_for_lu(n)) rows.push_back(pivots), rows.push_back(unswapped(n));
    rows.pop_back();
    const int count = static_cast<int>(rows.size());
    const Pivots<Exec> pivots(rows, n);
    const auto ns = to_device<Exec>(std::vector<int>(count, n));
    const auto expect = [&](const Stored<Exec, T>& result, const Dense<T>& right, const Infos<Exec>* infos) {
      const auto all = result.fetch_all();
      for (int b = 0; b < count; ++b) {
        EXPECT_TRUE(b % 2 == 1 ? is_all_nan(all[b]) : static_cast<bool>(equal(all[b], right)))
            << n << ' ' << b;
        if (infos != nullptr) {
          EXPECT_EQ(infos->fetch()[b], b % 2 == 1 ? wrong_pivots : 0) << n << ' ' << b;
        }
      }
    };
    for (int turn = 0; turn < 12; ++turn) {
      const Storage storage = turn % 2 == 0 ? Storage::OddColumns : Storage::Interleaved;
      const Op op = turn / 2 % 2 == 0 ? Op::NoTrans : Op::Trans;
      const auto given = random<T>(n, turn % 3 == 0 ? 20 : 1);
      const Stored<Exec, T> a(Matrices<T>(count, identity<T>(n)), storage),
          b(Matrices<T>(count, given), storage);
      const auto varying = batched::variable(a.views(), ns, ns);
      const Infos<Exec> infos(count), inverse_infos(count);
      if (turn / 4 == 0) batched::getrs(exec, op, a.views(), pivots.all(), b.views());
      if (turn / 4 == 1) batched::getrs(exec, op, a.views(), pivots.all(), b.views(), infos.all());
      if (turn / 4 == 2) batched::getrs(exec, op, varying, pivots.all(), b.views(), infos.all());
      expect(b, given, turn < 4 ? nullptr : &infos);
      turn < 8 ? batched::getri(exec, a.views(), pivots.all(), inverse_infos.all())
               : batched::getri(exec, varying, pivots.all(), inverse_infos.all());
      expect(a, identity<T>(n), &inverse_infos);
    }
  }
}

}  // namespace
}  // namespace gabbro::test
