// Which Views are taken, and what is said about wrong arguments.
#include "support/suites.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Arguments, OneScalar);

template <class View, class T>
View filled(const Dense<T>& values) {
  View view("filled", values.rows, values.cols);
  const auto mirror = Kokkos::create_mirror_view(view);
  for (int e = 0; e < values.rows * values.cols; ++e)
    mirror(e % values.rows, e / values.rows) = values.entries[e];
  Kokkos::deep_copy(view, mirror);
  return view;
}

template <class View>
auto fetch(const View& view) {
  using T = typename View::non_const_value_type;
  const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return Dense<T>(view.extent_int(0), view.extent_int(1)).map([&](int i, int j, T) { return mirror(i, j); });
}

template <class Exec, class T, class LayoutA, class LayoutB>
void expect_layouts_understood() {
  using Space = typename Exec::memory_space;
  const auto a = filled<Kokkos::View<T**, LayoutA, Space>>(Dense<T>{{9, 9, 9}, {9, 1, 2}, {9, 3, 4}});
  const auto b = filled<Kokkos::View<T**, LayoutB, Space>>(Dense<T>{{1, 0}, {1, 0}});
  const Kokkos::View<const T**, LayoutA, Space, Kokkos::MemoryUnmanaged> unmanaged = a;
  const auto block = Kokkos::subview(unmanaged, std::pair(1, 3), std::pair(1, 3));
  const auto x = Kokkos::subview(b, Kokkos::ALL, 0);
  const auto y = Kokkos::subview(b, Kokkos::ALL, 1);
  gemm(Exec(), Op::NoTrans, Op::NoTrans, 1, block, x, 0, y);
  EXPECT_TRUE(equal(fetch(b), Dense<T>{{1, 3}, {1, 7}}));
  trsm(Exec(), Side::Left, Uplo::Lower, Op::NoTrans, Diag::NonUnit, 2, block, b);
  EXPECT_TRUE(equal(fetch(b), Dense<T>{{2, 6}, {-1, -1}}));
}

TYPED_TEST(Arguments, SubviewsConstAndUnmanagedViewsWorkInEveryMixOfLayouts) {
  using Exec = typename TypeParam::Exec;
  using T = typename TypeParam::T;
  expect_layouts_understood<Exec, T, Kokkos::LayoutLeft, Kokkos::LayoutLeft>();
  expect_layouts_understood<Exec, T, Kokkos::LayoutLeft, Kokkos::LayoutRight>();
  expect_layouts_understood<Exec, T, Kokkos::LayoutRight, Kokkos::LayoutLeft>();
  expect_layouts_understood<Exec, T, Kokkos::LayoutRight, Kokkos::LayoutRight>();
}

TYPED_TEST(Arguments, StaticExtentsAndStridedInfosWork) {
  GABBRO_CASE;
  using Space = typename Exec::memory_space;
  const Kokkos::View<T* [3][3], Space> batch("batch", 4);
  const Kokkos::View<int**, Kokkos::LayoutRight, Space> table("table", 4, 2);
  Kokkos::deep_copy(batch, T(1));
  batched::getrf_nopiv(exec, batch, Kokkos::subview(table, Kokkos::ALL, 1));
  const auto infos = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), table);
  EXPECT_EQ(std::vector<int>(infos.data(), infos.data() + 8), (std::vector<int>{0, 2, 0, 2, 0, 2, 0, 2}));
}

TYPED_TEST(Arguments, WrongExtentsAreNamedAndNothingIsWritten) {
  GABBRO_CASE;
  const Stored<Exec, T> stored_wide(random<T>(4, 5));
  const Stored<Exec, T> stored_square(random<T>(5, 5));
  const auto wide = stored_wide.view();
  const auto square = stored_square.view();
  const Infos<Exec> info;
  const Op n = Op::NoTrans;
  EXPECT_TRUE(refuses([&] { trsm(exec, Side::Left, Uplo::Lower, n, Diag::Unit, 1, wide, square); },
                      "gabbro::trsm: A is 4 x 5 but must be square"));
  EXPECT_TRUE(refuses([&] { trsm(exec, Side::Left, Uplo::Lower, n, Diag::Unit, 0, square, wide); },
                      "gabbro::trsm: B is 4 x 5 but must have 5 rows, as A is 5 x 5"));
  EXPECT_TRUE(
      refuses([&] { trsm(exec, Side::Right, Uplo::Lower, n, Diag::Unit, 1, square, stored_wide.vector()); },
              "gabbro::trsm: B is 1 x 4 but must have 5 columns, as A is 5 x 5 and on the right"));
  EXPECT_TRUE(refuses([&] { potrf(exec, Uplo::Lower, wide, info.one()); },
                      "gabbro::potrf: A is 4 x 5 but must be square"));
  EXPECT_TRUE(refuses([&] { potrs(exec, Uplo::Lower, square, wide); },
                      "gabbro::potrs: B is 4 x 5 but must have 5 rows, as A is 5 x 5"));
  EXPECT_TRUE(refuses([&] { posv(exec, Uplo::Upper, square, wide, info.one()); },
                      "gabbro::posv: B is 4 x 5 but must have 5 rows, as A is 5 x 5"));
  EXPECT_TRUE(refuses([&] { gemm(exec, n, n, 1, wide, wide, 0, square); },
                      "gabbro::gemm: op(A) is 4 x 5 and op(B) is 4 x 5, but their inner extents must agree"));
  EXPECT_TRUE(refuses([&] { gemm(exec, n, Op::Trans, 1, wide, wide, 0, square); },
                      "gabbro::gemm: C is 5 x 5 but must be 4 x 4, as op(A) is 4 x 5 and op(B) is 5 x 4"));
  EXPECT_TRUE(refuses([&] { herk(exec, Uplo::Lower, n, 1, wide, 0, square); },
                      "gabbro::herk: op(A) is 4 x 5 but must have 5 rows, as C is 5 x 5"));
  EXPECT_TRUE(refuses([&] { syrk(exec, Uplo::Lower, n, 1, square, 0, wide); },
                      "gabbro::syrk: C is 4 x 5 but must be square"));
  EXPECT_TRUE(refuses([&] { batched::getrf_nopiv(exec, stored_wide.views(), Infos<Exec>(2).all()); },
                      "gabbro::batched::getrf_nopiv: infos has 2 entries but the batch has 1 matrices"));
  EXPECT_TRUE(equal(stored_wide.fetch(), random<T>(4, 5)));
  EXPECT_TRUE(equal(stored_square.fetch(), random<T>(5, 5)));
  EXPECT_EQ(info.fetch(), Infos<Exec>().fetch());
}

TYPED_TEST(Arguments, WrongOptionsAndMissingDataAreNamed) {
  GABBRO_CASE;
  using Space = typename Exec::memory_space;
  const Stored<Exec, T> a(identity<T>(2));
  const Kokkos::View<T**, Space> null(static_cast<T*>(nullptr), 2, 2);
  EXPECT_TRUE(refuses([&] { return potrf(exec, Uplo::General, a.view()); },
                      "gabbro::potrf: uplo is General but must be Lower or Upper"));
  EXPECT_TRUE(refuses(
      [&] { trsm(exec, Side::Left, Uplo::Lower, static_cast<Op>('T'), Diag::Unit, 1, a.view(), a.view()); },
      "gabbro::trsm: op is 84, which is not one of its enumerators"));
  EXPECT_TRUE(refuses([&] { potrf(exec, Uplo::Lower, a.view(), Kokkos::View<int, Space>()); },
                      "gabbro::potrf: info is not allocated"));
  EXPECT_TRUE(refuses([&] { potrs(exec, Uplo::Lower, a.view(), null); },
                      "gabbro::potrs: B is 2 x 2 but its data pointer is null"));
}

TYPED_TEST(Arguments, WrongRawBatchesAreNamed) {
  GABBRO_CASE;
  const Stored<Exec, T> stacked(Dense<T>{{2, 1}, {2, 3}, {4, 1}, {2, 3}});
  T* data = stacked.view().data();
  const Infos<Exec> infos(2);
  EXPECT_TRUE(refuses([&] { batched::strided(data, 3, 2, 2, 6, 1); },
                      "gabbro::batched::strided: ld is 2 but must be at least m = 3"));
  EXPECT_TRUE(refuses([&] { batched::strided(data, 2, -2, 2, 4, 1); },
                      "gabbro::batched::strided: the matrices are 2 x -2 but no extent may be negative"));
  EXPECT_TRUE(refuses([&] { batched::strided(data, 2, 2, 2, 4, -1); },
                      "gabbro::batched::strided: count is -1 but must not be negative"));
  EXPECT_TRUE(refuses([&] { batched::pointers<T>(nullptr, 2, 2, 2, 3); },
                      "gabbro::batched::pointers: the pointer to 3 matrices of 2 x 2 is null"));
  for (const int stride : {0, 1, 3, 4, 5}) {
    EXPECT_TRUE(
        refuses([&] { batched::getrf_nopiv(exec, batched::strided(data, 2, 2, 4, stride, 2), infos.all()); },
                "gabbro::batched::getrf_nopiv: stride is " + std::to_string(stride) +
                    ", so matrices 0 and 1 (2 x 2, ld = 4) overlap"));
  }
  // Woven through each other, but not overlapping.
  batched::getrf_nopiv(exec, batched::strided(data, 2, 2, 4, 2, 2), infos.all());
  EXPECT_TRUE(equal(stacked.fetch(), Dense<T>{{2, 1}, {1, 2}, {4, 1}, {0.5, 2.5}}));
}

#if GABBRO_HAS_COMPLEX_DOUBLE
TEST(ComplexArguments, RankUpdatesRefuseTheOtherTransposition) {
  const Stored<Device, lapack::Z> a(identity<lapack::Z>(2));
  EXPECT_TRUE(refuses([&] { herk(Device(), Uplo::Lower, Op::Trans, 1, a.view(), 0, a.view()); },
                      "gabbro::herk: op is Trans but must be NoTrans or ConjTrans for complex matrices"));
  EXPECT_TRUE(refuses([&] { syrk(Device(), Uplo::Lower, Op::ConjTrans, 1, a.view(), 0, a.view()); },
                      "gabbro::syrk: op is ConjTrans but must be NoTrans or Trans for complex matrices"));
}
#endif

}  // namespace
}  // namespace gabbro::test
