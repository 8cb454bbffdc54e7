// What the routines on reflectors say about wrong arguments.
#include "support/suites.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(ReflectorArguments, OneScalar);

TYPED_TEST(ReflectorArguments, AreNamedAndNothingIsWritten) {
  GABBRO_CASE;
  const Stored<Exec, T> stored_wide(random<T>(4, 5)), stored_square(random<T>(5, 5)),
      stored_three(random<T>(3, 1));
  const Stored<Exec, Real<T>> stored_reals(Dense<Real<T>>(5, 1));
  const auto wide = stored_wide.view(), square = stored_square.view();
  const auto three = stored_three.vector(), four = stored_wide.vector(), five = stored_square.vector();
  const auto reals = stored_reals.vector();
  const Infos<Exec> infos;
  const Op n = Op::NoTrans;
  const std::vector<std::pair<std::function<void()>, std::string>> cases{
      {[&] { geqlf(exec, wide, three); }, "geqlf: tau has 3 entries but needs 4, as A is 4 x 5"},
      {[&] { orgqr(exec, wide, three); }, "orgqr: A is 4 x 5 but must not have more columns than rows"},
      {[&] { orglq(exec, wide, five); },
       "orglq: tau has 5 entries but there are at most 4 reflectors, as A is 4 x 5"},
      {[&] { ormqr(exec, Side::Left, n, wide, three, square); },
       "ormqr: C is 5 x 5 but must have 4 rows, as A is 4 x 5"},
      {[&] { ormlq(exec, Side::Right, n, wide, three, five); },
       "ormlq: C is 5 x 1 but must have 5 columns, as A is 4 x 5"},
      {[&] { std::ignore = gels(exec, n, wide, four); },
       "gels: B is 4 x 1 but must have 5 rows, as A is 4 x 5"},
      {[&] { gehrd(exec, 0, 5, square, four); }, "gehrd: ilo is 0 but must be from 1 to 5, as A is 5 x 5"},
      {[&] { orghr(exec, 3, 2, square, four); }, "orghr: ihi is 2 but must be from 3 to 5, as A is 5 x 5"},
      {[&] { ormhr(exec, Side::Left, n, 1, 5, square, three, five); },
       "ormhr: tau has 3 entries but needs 4, as A is 5 x 5"},
      {[&] { gebrd(exec, square, reals, reals, five, four); },
       "gebrd: taup has 4 entries but needs 5, as A is 5 x 5"},
      {[&] { orgbr(exec, Vect::P, 5, wide, five); },
       "orgbr: A is 4 x 5 but must have at least 5 rows, as k is 5"},
      {[&] { orgbr(exec, Vect::Q, -1, square, five); }, "orgbr: k is -1 but must not be negative"},
      {[&] { ormbr(exec, static_cast<Vect>(2), Side::Left, n, square, five, five); },
       "ormbr: vect is 2, which is not one of its enumerators"},
      {[&] { batched::geqrf(exec, stored_wide.views(), square); },
       "batched::geqrf: taus is 5 x 5 but must be 1 x 4 or wider"},
      {[&] { batched::gels(exec, n, stored_wide.views(), stored_three.views(), infos.all()); },
       "batched::gels: Bs is 3 x 1 but must have 5 rows, as As is 4 x 5"},
  };
  for (const auto& [call, message] : cases) EXPECT_TRUE(refuses(call, "gabbro::" + message));
  EXPECT_TRUE(equal(stored_wide.fetch(), random<T>(4, 5)));
  EXPECT_TRUE(equal(stored_square.fetch(), random<T>(5, 5)));
}

}  // namespace
}  // namespace gabbro::test
