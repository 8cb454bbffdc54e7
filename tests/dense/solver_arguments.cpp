// What the direct solvers and their helpers say about wrong arguments.
#include "support/factors.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(SolverArguments, OneScalar);

TYPED_TEST(SolverArguments, AreNamedAndNothingIsWritten) {
  GABBRO_CASE;
  const Stored<Exec, T> stored_wide(random<T>(4, 5)), stored_square(random<T>(5, 5));
  const auto wide = stored_wide.view(), square = stored_square.view();
  const auto four = stored_wide.vector(), five = stored_square.vector();
  const Ipiv<Exec> few(3), enough(5);
  const auto ipiv = enough.view();
  const Op n = Op::NoTrans;
  const Uplo lower = Uplo::Lower;
  std::ostringstream out;
  const std::vector<std::pair<std::function<void()>, std::string>> cases{
      {[&] { std::ignore = getrf(exec, wide, few.view()); },
       "getrf: ipiv has 3 entries but needs 4, as A is 4 x 5"},
      {[&] { getrs(exec, n, wide, ipiv, four); }, "getrs: A is 4 x 5 but must be square"},
      {[&] { std::ignore = gesv(exec, square, ipiv, four); },
       "gesv: B is 4 x 1 but must have 5 rows, as A is 5 x 5"},
      {[&] { std::ignore = getri(exec, square, few.view()); },
       "getri: ipiv has 3 entries but needs 5, as A is 5 x 5"},
      {[&] { laswp(exec, wide, 0, 2, ipiv); }, "laswp: k1 is 0 but rows are counted from 1"},
      {[&] { laswp(exec, wide, 1, 5, ipiv); }, "laswp: k2 is 5 but A is 4 x 5"},
      {[&] { laswp(exec, wide, 1, 4, few.view()); }, "laswp: k2 is 4 but ipiv has 3 entries"},
      {[&] { laswp(exec, wide, 1, 4, ipiv, 2); }, "laswp: incx is 2 but must be 1 or -1"},
      {[&] { std::ignore = gecon(exec, Norm::Max, square, 1); }, "gecon: norm is Max but must be One or Inf"},
      {[&] { std::ignore = pocon(exec, lower, square, -2); }, "pocon: anorm is -2 but must not be negative"},
      {[&] { std::ignore = sytrf(exec, Uplo::General, square, ipiv); },
       "sytrf: uplo is General but must be Lower or Upper"},
      {[&] { std::ignore = hesv(exec, lower, square, few.view(), five); },
       "hesv: ipiv has 3 entries but needs 5, as A is 5 x 5"},
      {[&] { hetrs(exec, lower, square, ipiv, wide); },
       "hetrs: B is 4 x 5 but must have 5 rows, as A is 5 x 5"},
      {[&] { std::ignore = inertia(exec, lower, wide, ipiv); }, "inertia: A is 4 x 5 but must be square"},
      {[&] { std::ignore = trtri(exec, lower, static_cast<Diag>(7), square); },
       "trtri: diag is 7, which is not one of its enumerators"},
      {[&] {
         trtri_diag(exec, lower, Diag::Unit, square, Kokkos::subview(wide, Kokkos::ALL, std::pair(0, 4)));
       },
       "trtri_diag: invA is 4 x 4 but must be nb x 5, or as much wider as fills its last block, as A is 5 x "
       "5"},
      {[&] { std::ignore = potri(exec, lower, wide); }, "potri: A is 4 x 5 but must be square"},
      {[&] { hegst(exec, 0, lower, square, square); }, "hegst: itype is 0 but must be 1, 2 or 3"},
      {[&] { hegst(exec, 1, lower, square, wide); }, "hegst: B is 4 x 5 but must be 5 x 5, as A is"},
      {[&] { gemv(exec, n, 1, wide, four, 0, four); },
       "gemv: op(A) is 4 x 5 and x is 4 x 1, but their inner extents must agree"},
      {[&] { trsv(exec, lower, n, Diag::Unit, square, four); },
       "trsv: x is 4 x 1 but must have 5 rows, as A is 5 x 5"},
      {[&] { trmm(exec, Side::Left, lower, n, Diag::Unit, 1, square, wide); },
       "trmm: B is 4 x 5 but must have 5 rows, as A is 5 x 5"},
      {[&] { symm(exec, Side::Right, lower, 1, square, wide, 0, square); },
       "symm: C is 5 x 5 but must be 4 x 5, as B is"},
      {[&] { her2k(exec, lower, n, 1, square, wide, 0, square); },
       "her2k: op(B) is 4 x 5 but must be 5 x 5, as op(A) is"},
      {[&] { copy(exec, wide, square); }, "copy: B is 5 x 5 but must be 4 x 5, as A is"},
      {[&] { lacpy(exec, lower, wide, square); }, "lacpy: B is 5 x 5 but must be 4 x 5, as A is"},
      {[&] { laset(exec, static_cast<Uplo>(3), 0, 1, wide); },
       "laset: uplo is 3, which is not one of its enumerators"},
      {[&] { geadd(exec, 1, four, 1, five); }, "geadd: B is 5 x 1 but must be 4 x 1, as A is"},
      {[&] { transpose(exec, wide, wide); }, "transpose: B is 4 x 5 but must be 5 x 4, as op(A) is"},
      {[&] {
         transpose(exec, wide,
                   Kokkos::View<T**, Kokkos::LayoutLeft, typename Exec::memory_space>(wide.data(), 5, 4));
       },
       "transpose: B is written, so it must not share elements with A"},
      {[&] { symmetrize(exec, lower, square, n); },
       "symmetrize: op is NoTrans but must be Trans or ConjTrans"},
      {[&] { print(exec, out, wide, static_cast<Notation>(2)); },
       "print: notation is 2, which is not one of its enumerators"},
      {[&] { std::ignore = lansy(exec, Norm::One, lower, wide); }, "lansy: A is 4 x 5 but must be square"},
      {[&] { lange(exec, Norm::One, wide, Kokkos::View<Real<T>, typename Exec::memory_space>()); },
       "lange: result is not allocated"}};
  for (const auto& [call, message] : cases) EXPECT_TRUE(refuses(call, "gabbro::" + message)) << message;
  EXPECT_TRUE(equal(stored_wide.fetch(), random<T>(4, 5)));
  EXPECT_TRUE(equal(stored_square.fetch(), random<T>(5, 5)));
  EXPECT_EQ(enough.fetch(), Ipiv<Exec>(5).fetch());
  EXPECT_EQ(out.str(), "");
}

}  // namespace
}  // namespace gabbro::test
