// The forms that a batch can take, and what is said about wrong ones.
#include "support/batches.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(BatchedForms, OneScalar);

TYPED_TEST(BatchedForms, OneMatrixCanServeVectorsOnEitherSide) {
  GABBRO_CASE;
  const Stored<Exec, T> a(Dense<T>{{1, 0}, {2, 4}});
  const auto all = batched::strided<const T>(a.view().data(), 2, 2, 2, 0, 3);
  const Stored<Exec, T> x(Dense<T>{{1, 6}, {2, 4}, {0, 8}}, Storage::Scattered),
      y(Dense<T>(3, 2, poison<T>()));
  batched::trsm(exec, Side::Left, Uplo::Lower, Op::NoTrans, Diag::NonUnit, 1, all, x.view());
  EXPECT_TRUE(equal(x.fetch(), Dense<T>{{1, 1}, {2, 0}, {0, 2}}));
  batched::gemm(exec, Op::Trans, Op::NoTrans, 1, all, x.view(), 0, y.view());
  EXPECT_TRUE(equal(y.fetch(), Dense<T>{{3, 4}, {2, 0}, {4, 8}}));
  batched::trsm(exec, Side::Right, Uplo::Lower, Op::NoTrans, Diag::NonUnit, 1, all, y.view());
  EXPECT_TRUE(equal(y.fetch(), x.fetch()));
}

TYPED_TEST(BatchedForms, EachMatrixCanHaveItsOwnLeadingDimension) {
  GABBRO_CASE;
  for (const int largest : {12, 400}) {
    const std::vector<int> sizes{0, 1, 7, largest, 5};
    std::vector<Stored<Exec, T>> stored;
    std::vector<std::uintptr_t> addresses;
    std::vector<int> lds;
    for (const int n : sizes) {
      stored.emplace_back(tame<T>(n, n), n % 2 == 0 ? Storage::ColumnMajor : Storage::OddColumns);
      addresses.push_back(reinterpret_cast<std::uintptr_t>(stored.back().view().data()));
      lds.push_back(static_cast<int>(stored.back().shape().first.col_stride));
    }
    lds.back() = 4;
    const auto array = to_device<Exec>(addresses);
    const auto ns = to_device<Exec>(sizes), device_lds = to_device<Exec>(lds);
    const auto given = random<T>(5, largest);
    const Stored<Exec, T> b(given, Storage::RowMajor);
    const Pivots<Exec> pivots(5, largest);
    const Infos<Exec> infos(5);
    batched::gesv(
        exec, batched::variable(reinterpret_cast<T**>(array.data()), ns, ns, device_lds, largest, largest),
        pivots.all(), batched::variable(b.view(), ns), infos.all());
    EXPECT_EQ(infos.fetch(), (std::vector<int>{0, 0, 0, 0, wrong_extents}));
    EXPECT_TRUE(equal(stored.back().fetch(), tame<T>(5, 5)));
    const auto x = b.fetch();
    for (int e = 0; e < 4; ++e) {
      const auto row = [&](const Dense<T>& all) {
        return Dense<T>(sizes[e], 1).map([&](int i, int, T) { return all(e, i); });
      };
      EXPECT_TRUE(is_solution(tame<T>(sizes[e], sizes[e]), row(x), row(given)));
    }
  }
}

TYPED_TEST(BatchedForms, WrongSizesOnTheDeviceAreReportedAndHarmless) {
  GABBRO_CASE;
  for (const int n : {6, 70}) {
    const Matrices<T> given(6, positive_definite<T>(n));
    const auto ms = to_device<Exec>(std::vector{n, -1, n + 1, n - 1, n - 1, INT_MAX});
    const auto ns = to_device<Exec>(std::vector{n, -1, n + 1, n, n - 1, INT_MAX});
    const Pivots<Exec> pivots(6, n);
    // Matrix 3 is not square, and matrix 4 does not match its B.
    const auto expect_refusals = [&](const auto& call) {
      const Stored<Exec, T> a(given, Storage::RowMajor), b(given, Storage::Interleaved);
      const Infos<Exec> infos(6);
      call(batched::variable(a.views(), ms, ns), b.views(), infos.all());
      EXPECT_EQ(infos.fetch(), (std::vector<int>{0, -1, -1, -1, -1, -1}));
      EXPECT_FALSE(equal(b.fetch_all()[0], given[0]));
      for (int e = 1; e < 6; ++e)
        EXPECT_TRUE(equal(a.fetch_all()[e], given[e]) && equal(b.fetch_all()[e], given[e])) << e;
    };
    const Op op = Op::NoTrans;
    expect_refusals([&](auto a, auto b, auto infos) { batched::gesv(exec, a, pivots.all(), b, infos); });
    expect_refusals([&](auto a, auto b, auto infos) { batched::getrs(exec, op, a, pivots.all(), b, infos); });
    expect_refusals([&](auto a, auto b, auto infos) { batched::gesv_nopiv(exec, a, b, infos); });
    expect_refusals([&](auto a, auto b, auto infos) { batched::posv(exec, Uplo::Upper, a, b, infos); });
    expect_refusals([&](auto a, auto b, auto infos) {
      batched::trsm(exec, Side::Right, Uplo::Upper, op, Diag::Unit, 0, a, b, infos);
    });
    expect_refusals([&](auto a, auto b, auto infos) { batched::gemm(exec, op, op, 1, a, a, 2, b, infos); });
  }
}

TYPED_TEST(BatchedForms, WrongArgumentsAreNamedAndNothingIsWritten) {
  GABBRO_CASE;
  const Stored<Exec, T> stored_wide(Matrices<T>(2, random<T>(4, 5)), Storage::RowMajor), one(random<T>(5, 5));
  const Stored<Exec, T> stored_square(Matrices<T>(2, random<T>(5, 5)), Storage::RowMajor);
  const auto wide = stored_wide.views(), square = stored_square.views();
  const Infos<Exec> held_infos(2);
  const auto& infos = held_infos.all();
  const auto pivots = Pivots<Exec>(2, 3).all();
  const Op n = Op::NoTrans;
  const auto says = [](const std::string& message, const auto& call) {
    EXPECT_TRUE(refuses(call, "gabbro::batched::" + message));
  };
  says("potrf: As is 4 x 5 but must be square", [&] { batched::potrf(exec, Uplo::Lower, wide, infos); });
  says("posv: Bs is 4 x 5 but must have 5 rows, as As is 5 x 5",
       [&] { batched::posv(exec, Uplo::Lower, square, wide, infos); });
  says("potrs: uplo is General but must be Lower or Upper",
       [&] { batched::potrs(exec, Uplo::General, square, square); });
  says("getrf: ipivs is 2 x 4 but must be 2 x 5 or wider",
       [&] { batched::getrf(exec, square, pivots, infos); });
  says("getri: As is 4 x 5 but must be square", [&] { batched::getri(exec, wide, pivots, infos); });
  says("gesv_nopiv: Bs has 1 matrices but As has 2",
       [&] { batched::gesv_nopiv(exec, square, one.views(), infos); });
  says("getrs_nopiv: op is 7, which is not one of its enumerators",
       [&] { batched::getrs_nopiv(exec, static_cast<Op>(7), square, square); });
  says("gemm: op(As) is 4 x 5 and op(Bs) is 4 x 5, but their inner extents must agree",
       [&] { batched::gemm(exec, n, n, 1, wide, wide, 0, square, infos); });
  says("herk: op(As) is 4 x 5 but must have 5 rows, as Cs is 5 x 5",
       [&] { batched::herk(exec, Uplo::Lower, n, 1, wide, 0, square); });
  says("trsm: the sizes vary, so infos is needed to report any that are wrong", [&] {
    batched::trsm(exec, Side::Left, Uplo::Lower, n, Diag::Unit, 1, square, batched::variable(square, infos));
  });
  says("variable: ms has 2 entries but the batch has 1 matrices",
       [&] { batched::variable(one.views(), infos); });
  says("potrs: stride is 0, so matrices 0 and 1 (5 x 5, ld = 5) overlap", [&] {
    batched::potrs(exec, Uplo::Lower, square, batched::strided(one.view().data(), 5, 5, 5, 0, 2));
  });
  EXPECT_TRUE(equal(stored_wide.fetch(), random<T>(4, 5)) && equal(stored_square.fetch(), random<T>(5, 5)));
  EXPECT_EQ(held_infos.fetch(), Infos<Exec>(2).fetch());
}

/// Interleaved batches and inverses go through the workspace in parts.
TEST(Large, BatchesLargerThanTheWorkspace) {
  using T = AnyScalar;
  const int n = 64, count = (1 << 28) / (n * n * sizeof(T)) + 9;
  GABBRO_NEEDS_MEMORY(Device, 1 << 30);
  GABBRO_NEEDS_MEMORY(Host, 1 << 30);
  const Matrices<T> few{random<T>(n, n, 1), random<T>(n, n, 2), random<T>(n, n, 3), random<T>(n, n, 4),
                        random<T>(n, n, 5)};
  Matrices<T> given;
  for (int e = 0; e < count; ++e) given.push_back(few[e % 5]);
  const Stored<Device, T> a(std::exchange(given, {}), Storage::Interleaved),
      b(Matrices<T>(count, random<T>(n, 1)), Storage::Interleaved);
  const Pivots<Device> pivots(count, n);
  const Infos<Device> infos(count);
  batched::gesv(Device(), a.views(), pivots.all(), b.views(), infos.all());
  batched::getri(Device(), a.views(), pivots.all(), infos.all());
  EXPECT_EQ(infos.fetch(), std::vector<int>(count, 0));
  const auto inverses = a.fetch_all(), x = b.fetch_all();
  for (const int e : {0, count / 2, count - 10, count - 9, count - 1}) {
    EXPECT_TRUE(is_solution(few[e % 5], x[e], random<T>(n, 1)));
    EXPECT_TRUE(is_solution(inverses[e], few[e % 5], identity<T>(n)));
  }
}

}  // namespace
}  // namespace gabbro::test
