// The C interface's BLAS, norms, copies and conversions give the bits of their C++ routines.
#include <cstdio>

#include "twins.hpp"

namespace gabbro::test::c_interface {
namespace {

GABBRO_SUITE(CInterfaceBlas, EveryScalar);

TYPED_TEST(CInterfaceBlas, Products) {
  GABBRO_TWINS;
  const T alpha = scalar<T>(0.5, 2), beta = scalar<T>(-0.25, 1);
  const auto &a = x.square, &t = x.tall, &b = x.b, &c = x.c;
  const auto square = y.square.one(), tall = y.tall.one(), rhs = y.b.one();
  const auto top = corner(y.c.one(), n, k);
  const auto row = Kokkos::subview(square, 0, Kokkos::ALL),
             column = Kokkos::subview(y.c.one(), Kokkos::ALL, 0);
  const Uplo lower = Uplo::Lower, upper = Uplo::Upper;
  GABBRO_ALIKE(gemm(exec, Op::ConjTrans, Op::NoTrans, alpha, tall, y.c.one(), beta, rhs), gemm, 'C', 'n', n,
               k, m, in_c(alpha), t.data, t.ld, c.data, c.ld, in_c(beta), b.data, b.ld);
  GABBRO_ALIKE(trsm(exec, Side::Right, upper, Op::Trans, Diag::Unit, alpha, square, tall), trsm, 'R', 'U',
               'T', 'U', m, n, in_c(alpha), a.data, a.ld, t.data, t.ld);
  GABBRO_ALIKE(trmm(exec, Side::Left, lower, Op::ConjTrans, Diag::NonUnit, alpha, square, rhs), trmm, 'L',
               'L', 'C', 'N', n, k, in_c(alpha), a.data, a.ld, b.data, b.ld);
  GABBRO_ALIKE(trsv(exec, upper, Op::Trans, Diag::NonUnit, square, Kokkos::subview(tall, 0, Kokkos::ALL)),
               trsv, 'U', 'T', 'N', n, a.data, a.ld, t.data, t.ld);
  GABBRO_ALIKE(gemv(exec, Op::NoTrans, alpha, tall, row, beta, column), gemv, 'N', m, n, in_c(alpha), t.data,
               t.ld, a.data, a.ld, in_c(beta), c.data, 1);
  GABBRO_ALIKE(gemv(exec, Op::ConjTrans, alpha, tall, column, beta, row), gemv, 'C', m, n, in_c(alpha),
               t.data, t.ld, c.data, 1, in_c(beta), a.data, a.ld);
  GABBRO_ALIKE(symm(exec, Side::Left, upper, alpha, square, rhs, beta, top), symm, 'L', 'U', n, k,
               in_c(alpha), a.data, a.ld, b.data, b.ld, in_c(beta), c.data, c.ld);
  GABBRO_ALIKE(syrk(exec, lower, Op::Trans, alpha, tall, beta, square), syrk, 'L', 'T', n, m, in_c(alpha),
               t.data, t.ld, in_c(beta), a.data, a.ld);
  GABBRO_ALIKE(syr2k(exec, upper, Op::NoTrans, alpha, rhs, top, beta, square), syr2k, 'U', 'N', n, k,
               in_c(alpha), b.data, b.ld, c.data, c.ld, in_c(beta), a.data, a.ld);
  if constexpr (is_complex<T>) {
    const Real<T> small = 0x1p-30F, half = 0.5;
    herk(exec, upper, Op::ConjTrans, small, tall, half, square);
    twins.expect_alike(GABBRO_COMPLEX_C(herk)(q, 'U', 'C', n, m, &small, t.data, t.ld, &half, a.data, a.ld));
    her2k(exec, lower, Op::NoTrans, alpha, rhs, top, half, square);
    twins.expect_alike(GABBRO_COMPLEX_C(her2k)(q, 'L', 'N', n, k, in_c(alpha), b.data, b.ld, c.data, c.ld,
                                               &half, a.data, a.ld));
    hemm(exec, Side::Right, lower, alpha, corner(square, k, k), rhs, beta, top);
    twins.expect_alike(GABBRO_COMPLEX_C(hemm)(q, 'R', 'L', n, k, in_c(alpha), a.data, a.ld, b.data, b.ld,
                                              in_c(beta), c.data, c.ld));
  }
  EXPECT_EQ(GABBRO_C(trsv)(q, 'U', 'T', 'N', n, a.data, a.ld, t.data, -1), GABBRO_WRONG_ARGUMENT);
  EXPECT_STREQ(std::strchr(gabbro_last_error(), ':'), ": v has an increment of -1, which must be positive");
}

TYPED_TEST(CInterfaceBlas, Norms) {
  GABBRO_TWINS;
  const auto &a = x.square, &t = x.tall;
  const Kokkos::View<Real<T>, typename Exec::memory_space> result("result");
  const auto expect = [&](gabbro_status status, Real<T> norm) {
    EXPECT_EQ(status, GABBRO_SUCCESS) << gabbro_last_error();
    EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), result)(), norm);
  };
  for (const auto& [letter, norm] : {std::pair('M', Norm::Max),
                                     {'1', Norm::One},
                                     {'o', Norm::One},
                                     {'I', Norm::Inf},
                                     {'F', Norm::Frobenius},
                                     {'E', Norm::Frobenius}})
    expect(GABBRO_C(lange)(q, letter, m, n, t.data, t.ld, result.data()), lange(exec, norm, y.tall.one()));
  expect(GABBRO_C(lantr)(q, 'I', 'L', 'U', m, n, t.data, t.ld, result.data()),
         lantr(exec, Norm::Inf, Uplo::Lower, Diag::Unit, y.tall.one()));
  expect(GABBRO_C(lansy)(q, 'F', 'U', n, a.data, a.ld, result.data()),
         lansy(exec, Norm::Frobenius, Uplo::Upper, y.square.one()));
  expect(GABBRO_C_PAIR(lansy, lanhe)(q, '1', 'L', n, a.data, a.ld, result.data()),
         lanhe(exec, Norm::One, Uplo::Lower, y.square.one()));
  expect(GABBRO_C(gecon)(q, 'I', n, a.data, a.ld, 3, result.data()),
         gecon(exec, Norm::Inf, y.square.one(), 3));
  expect(GABBRO_C(pocon)(q, 'U', n, a.data, a.ld, 5, result.data()),
         pocon(exec, Uplo::Upper, y.square.one(), 5));
}

TYPED_TEST(CInterfaceBlas, Copies) {
  GABBRO_TWINS;
  const T alpha = scalar<T>(0.5, 2), beta = scalar<T>(-3, 1);
  const auto &a = x.square, &t = x.tall, &b = x.b, &c = x.c;
  const auto square = y.square.one(), tall = y.tall.one(), rhs = y.b.one();
  GABBRO_ALIKE(lacpy(exec, Uplo::Lower, rhs, corner(tall, n, k)), lacpy, 'L', n, k, b.data, b.ld, t.data,
               t.ld);
  GABBRO_ALIKE(lacpy(exec, Uplo::General, corner(square, k, n), corner(tall, k, n)), lacpy, 'A', k, n, a.data,
               a.ld, t.data, t.ld);
  GABBRO_ALIKE(laset(exec, Uplo::Upper, alpha, beta, y.c.one()), laset, 'U', m, k, in_c(alpha), in_c(beta),
               c.data, c.ld);
  GABBRO_ALIKE(geadd(exec, alpha, corner(tall, n, k), beta, rhs), geadd, n, k, in_c(alpha), t.data, t.ld,
               in_c(beta), b.data, b.ld);
  GABBRO_ALIKE(transpose(exec, rhs, corner(tall, k, n), Op::ConjTrans), transpose, 'C', n, k, b.data, b.ld,
               t.data, t.ld);
  GABBRO_ALIKE(symmetrize(exec, Uplo::Upper, square, Op::Trans), symmetrize, 'U', 'T', n, a.data, a.ld);

  std::vector<InC<T>> on_host(m * k);
  ASSERT_EQ(GABBRO_C(getmatrix)(q, n, k, b.data, b.ld, on_host.data(), m), GABBRO_SUCCESS);
  EXPECT_EQ(T(on_host[1 + m]), b.stored.fetch()(1, 1));
  GABBRO_ALIKE(copy(exec, rhs, corner(square, n, k)), setmatrix, n, k, on_host.data(), m, a.data, a.ld);

  std::ostringstream expected;
  print(exec, expected, rhs, Notation::NumPy);
  std::string text(expected.str().size() + 1, '\0');
  std::FILE* const file = fmemopen(text.data(), text.size(), "w");
  EXPECT_EQ(GABBRO_C(print)(q, file, 'N', n, k, b.data, b.ld), GABBRO_SUCCESS);
  std::fclose(file);
  EXPECT_STREQ(text.c_str(), expected.str().c_str());
}

TYPED_TEST(CInterfaceBlas, Conversions) {
  GABBRO_TWINS;
  if constexpr (sizeof(Real<T>) == 8) {
    const auto &a = x.square, &t = x.tall;
    using Single = detail::Twin<T>;
    const Kokkos::View<Single**, Kokkos::LayoutLeft, typename Exec::memory_space> u("u", m, n), v("v", m, n);
    auto* const single = reinterpret_cast<InC<Single>*>(u.data());
    const auto [narrow, widen, narrow_triangle, widen_triangle] = [](auto value) {
      if constexpr (is_complex<decltype(value)>) {
        return std::make_tuple(gabbro_zlag2c, gabbro_clag2z, gabbro_zlat2c, gabbro_clat2z);
      } else {
        return std::make_tuple(gabbro_dlag2s, gabbro_slag2d, gabbro_dlat2s, gabbro_slat2d);
      }
    }(T());
    lag2s(exec, y.tall.one(), v, y.infos.one());
    twins.expect_alike(narrow(q, m, n, t.data, t.ld, single, m, x.info));
    lat2s(exec, Uplo::Upper, y.square.one(), corner(v, n, n), y.infos.one());
    twins.expect_alike(narrow_triangle(q, 'U', n, a.data, a.ld, single, m, x.info));
    lag2d(exec, v, y.tall.one());
    twins.expect_alike(widen(q, m, n, single, m, t.data, t.ld));
    lat2d(exec, Uplo::Lower, corner(v, n, n), y.square.one());
    twins.expect_alike(widen_triangle(q, 'L', n, single, m, a.data, a.ld));
  }
}

}  // namespace
}  // namespace gabbro::test::c_interface
