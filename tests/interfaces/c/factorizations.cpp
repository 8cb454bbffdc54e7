// The C interface's factorizations and solvers give the bits of their C++ routines.
#include "twins.hpp"

namespace gabbro::test::c_interface {
namespace {

GABBRO_SUITE(CInterfaceFactorizations, EveryScalar);

TYPED_TEST(CInterfaceFactorizations, Solvers) {
  GABBRO_TWINS;
  const auto &a = x.square, &t = x.tall, &b = x.b, &c = x.c;
  const auto square = y.square.one(), rhs = y.b.one();
  const auto ipiv = y.first_pivots();
  const auto info = y.infos.one();
  GABBRO_ALIKE(potrf(exec, Uplo::Upper, square, info), potrf, 'U', n, a.data, a.ld, x.info);
  GABBRO_ALIKE(potrs(exec, Uplo::Upper, square, rhs), potrs, 'u', n, k, a.data, a.ld, b.data, b.ld);
  GABBRO_ALIKE(posv(exec, Uplo::Lower, square, rhs, info), posv, 'L', n, k, a.data, a.ld, b.data, b.ld,
               x.info);
  GABBRO_ALIKE(potri(exec, Uplo::Lower, square, info), potri, 'L', n, a.data, a.ld, x.info);
  GABBRO_ALIKE(getrf(exec, y.tall.one(), ipiv, info), getrf, m, n, t.data, t.ld, x.ipiv, x.info);
  GABBRO_ALIKE(gesv(exec, square, ipiv, rhs, info), gesv, n, k, a.data, a.ld, x.ipiv, b.data, b.ld, x.info);
  GABBRO_ALIKE(getrs(exec, Op::Trans, square, ipiv, rhs), getrs, 'T', n, k, a.data, a.ld, x.ipiv, b.data,
               b.ld);
  GABBRO_ALIKE(getri(exec, square, ipiv, info), getri, n, a.data, a.ld, x.ipiv, x.info);
  GABBRO_ALIKE(gels(exec, Op::ConjTrans, y.tall.one(), y.c.one(), info), gels, 'C', m, n, k, t.data, t.ld,
               c.data, c.ld, x.info);
  GABBRO_ALIKE(sytrf(exec, Uplo::Upper, square, ipiv, info), sytrf, 'U', n, a.data, a.ld, x.ipiv, x.info);
  GABBRO_ALIKE(sytrs(exec, Uplo::Upper, square, ipiv, rhs), sytrs, 'U', n, k, a.data, a.ld, x.ipiv, b.data,
               b.ld);
  GABBRO_ALIKE(sysv(exec, Uplo::Lower, square, ipiv, rhs, info), sysv, 'L', n, k, a.data, a.ld, x.ipiv,
               b.data, b.ld, x.info);
  if constexpr (is_complex<T>) {
    hetrf(exec, Uplo::Upper, square, ipiv, info);
    twins.expect_alike(GABBRO_COMPLEX_C(hetrf)(q, 'U', n, a.data, a.ld, x.ipiv, x.info));
    hetrs(exec, Uplo::Upper, square, ipiv, rhs);
    twins.expect_alike(GABBRO_COMPLEX_C(hetrs)(q, 'U', n, k, a.data, a.ld, x.ipiv, b.data, b.ld));
    hesv(exec, Uplo::Lower, square, ipiv, rhs, info);
    twins.expect_alike(GABBRO_COMPLEX_C(hesv)(q, 'L', n, k, a.data, a.ld, x.ipiv, b.data, b.ld, x.info));
  }
}

TYPED_TEST(CInterfaceFactorizations, TheirHelpers) {
  GABBRO_TWINS;
  const auto &a = x.square, &t = x.tall, &b = x.b;
  const auto square = y.square.one(), tall = y.tall.one();
  const auto info = y.infos.one();
  GABBRO_ALIKE(getrf_nopiv(exec, tall, info), getrf_nopiv, m, n, t.data, t.ld, x.info);
  GABBRO_ALIKE(getrs_nopiv(exec, Op::ConjTrans, square, y.b.one()), getrs_nopiv, 'C', n, k, a.data, a.ld,
               b.data, b.ld);
  GABBRO_ALIKE(trtri_diag(exec, Uplo::Lower, Diag::NonUnit, square, corner(tall, k, n)), trtri_diag, 'L', 'N',
               n, k, a.data, a.ld, t.data, t.ld);
  GABBRO_ALIKE(trtri(exec, Uplo::Upper, Diag::Unit, square, info), trtri, 'U', 'U', n, a.data, a.ld, x.info);
  GABBRO_PAIR_ALIKE(hegst(exec, 2, Uplo::Lower, corner(tall, n, n), square), sygst, hegst, 2, 'L', n, t.data,
                    t.ld, a.data, a.ld);
  GABBRO_ALIKE(getrf(exec, tall, y.first_pivots(), info), getrf, m, n, t.data, t.ld, x.ipiv, x.info);
  GABBRO_ALIKE(laswp(exec, y.c.one(), 1, n - 1, y.first_pivots(), -1), laswp, m, k, x.c.data, x.c.ld, 1,
               n - 1, x.ipiv, -1);

  GABBRO_PAIR_ALIKE(hetrf(exec, Uplo::Upper, square, y.first_pivots(), info), sytrf, hetrf, 'U', n, a.data,
                    a.ld, x.ipiv, x.info);
  ASSERT_EQ(GABBRO_C(inertia)(q, 'U', n, a.data, a.ld, x.ipiv, x.info), GABBRO_SUCCESS);
  const auto [positive, negative, zero] = inertia(exec, Uplo::Upper, square, y.first_pivots());
  EXPECT_EQ(x.infos.fetch(), (std::vector{positive, negative, zero}));
}

#define GABBRO_FACTOR_AND_APPLY(kind, rows, cols)                                                         \
  GABBRO_ALIKE(ge##kind##f(exec, corner(tall, rows, cols), taus), ge##kind##f, rows, cols, t.data, t.ld,  \
               tau);                                                                                      \
  GABBRO_PAIR_ALIKE(                                                                                      \
      unm##kind(exec, Side::Right, Op::NoTrans, corner(tall, rows, cols), taus, corner(square, 5, n)),    \
      orm##kind, unm##kind, 'R', 'N', 5, n, k, t.data, t.ld, tau, a.data, a.ld);                          \
  GABBRO_PAIR_ALIKE(ung##kind(exec, corner(tall, rows, cols), taus), org##kind, ung##kind, rows, cols, k, \
                    t.data, t.ld, tau)

TYPED_TEST(CInterfaceFactorizations, Orthogonal) {
  GABBRO_TWINS;
  const auto &a = x.square, &t = x.tall;
  const auto square = y.square.one(), tall = y.tall.one();
  auto* const tau = x.b.data;
  const auto taus = Kokkos::subview(y.b.one(), std::pair(0, k), 0);
  GABBRO_FACTOR_AND_APPLY(qr, n, k);
  GABBRO_FACTOR_AND_APPLY(lq, k, n);
  GABBRO_FACTOR_AND_APPLY(ql, n, k);
}

TYPED_TEST(CInterfaceFactorizations, Reductions) {
  GABBRO_TWINS;
  const auto &a = x.square, &t = x.tall, &c = x.c;
  const auto square = y.square.one(), tall = y.tall.one();
  auto *const first = x.b.data, *const second = x.b.data + x.b.ld;
  const auto tauq = Kokkos::subview(y.b.one(), Kokkos::ALL, 0),
             taup = Kokkos::subview(y.b.one(), Kokkos::ALL, 1);
  GABBRO_ALIKE(gehrd(exec, 2, n - 1, square, tauq), gehrd, n, 2, n - 1, a.data, a.ld, first);
  GABBRO_PAIR_ALIKE(unmhr(exec, Side::Right, Op::NoTrans, 2, n - 1, square, tauq, tall), ormhr, unmhr, 'R',
                    'N', m, n, 2, n - 1, a.data, a.ld, first, t.data, t.ld);
  GABBRO_PAIR_ALIKE(unghr(exec, 2, n - 1, square, tauq), orghr, unghr, n, 2, n - 1, a.data, a.ld, first);

  const Reals<Exec, T> u, v;
  GABBRO_ALIKE(gebrd(exec, tall, v.d, v.e, tauq, taup), gebrd, m, n, t.data, t.ld, u.d.data(), u.e.data(),
               first, second);
  EXPECT_EQ(u.fetch(), v.fetch());
  GABBRO_PAIR_ALIKE(unmbr(exec, Vect::Q, Side::Left, Op::ConjTrans, tall, tauq, y.c.one()), ormbr, unmbr, 'Q',
                    'L', 'C', m, k, n, t.data, t.ld, first, c.data, c.ld);
  GABBRO_PAIR_ALIKE(unmbr(exec, Vect::P, Side::Right, Op::NoTrans, tall, taup, corner(square, k, n)), ormbr,
                    unmbr, 'P', 'R', 'N', k, n, m, t.data, t.ld, second, a.data, a.ld);
  GABBRO_PAIR_ALIKE(ungbr(exec, Vect::P, m, corner(tall, n, n), taup), orgbr, ungbr, 'P', n, n, m, t.data,
                    t.ld, second);
}

TYPED_TEST(CInterfaceFactorizations, MixedPrecision) {
  GABBRO_TWINS;
  if constexpr (sizeof(Real<T>) == 8 && detail::is_built_scalar<detail::Twin<T>>) {
    const auto &a = x.square, &t = x.tall, &b = x.b, &c = x.c;
    const auto top = corner(y.c.one(), n, k);
    gabbro_refinement outcome{};
    const auto expect = [&](const mixed::Outcome& expected, gabbro_status status) {
      twins.expect_alike(status);
      EXPECT_GT(outcome.iterations, 0);
      EXPECT_EQ(std::tuple(outcome.info, outcome.iterations, outcome.fallback),
                std::tuple(0, expected.iterations, static_cast<int>(GABBRO_NO_FALLBACK)));
    };
    expect(mixed::gesv(exec, y.square.one(), y.first_pivots(), y.b.one(), top, mixed::Products::Single),
           GABBRO_MIXED_C(gesv)(q, n, k, a.data, a.ld, x.ipiv, b.data, b.ld, c.data, c.ld, 'S', &outcome));
    expect(mixed::posv(exec, Uplo::Upper, y.square.one(), top, y.b.one(), mixed::Products::TensorFloat),
           GABBRO_MIXED_C(posv)(q, 'U', n, k, a.data, a.ld, c.data, c.ld, b.data, b.ld, 'T', &outcome));
    expect(mixed::gels(exec, Op::ConjTrans, y.tall.one(), y.b.one(), y.c.one(),
                       mixed::Products::SplitTensorFloat),
           GABBRO_MIXED_C(gels)(q, 'C', m, n, k, t.data, t.ld, b.data, b.ld, c.data, c.ld, '3', &outcome));
    EXPECT_EQ(GABBRO_MIXED_C(gesv)(q, n, k, a.data, a.ld, x.ipiv, b.data, b.ld, c.data, c.ld, 'F', &outcome),
              GABBRO_SUCCESS);
    EXPECT_EQ(std::pair(outcome.info, outcome.iterations), std::pair(0, 0));
  }
}

/// The three matrices of an operand by their pointers, with a leading dimension for each.
template <class Exec, class T>
struct Pointed {
  Kokkos::View<std::uintptr_t*, typename Exec::memory_space> addresses;
  Kokkos::View<int*, typename Exec::memory_space> lds;
  InC<T>** data = reinterpret_cast<InC<T>**>(addresses.data());
  const int* ld = lds.data();

  explicit Pointed(const Operand<Exec, T>& a)
      : addresses(pointers_to<Exec>(a.stored.shape())),
        lds(to_device<Exec>(std::vector(count, static_cast<int>(a.ld)))) {}
};

TYPED_TEST(CInterfaceFactorizations, SizesThatVary) {
  GABBRO_TWINS;
  const auto ms = to_device<Exec>(std::vector{m, 2, 6}), ns = to_device<Exec>(std::vector{5, n, 0}),
             ks = to_device<Exec>(std::vector{1, k, 3});
  const int *rows = ms.data(), *cols = ns.data(), *others = ks.data();
  const Pointed<Exec, T> a(x.square), t(x.tall), b(x.b), c(x.c);
  const auto square = batched::variable(y.square.stored.views(), ns, ns),
             tall = batched::variable(y.tall.stored.views(), ms, ns);
  const auto rhs = batched::variable(y.b.stored.views(), ns, ks),
             product = batched::variable(y.c.stored.views(), ms, ks);
  const auto each_ipiv = pointers_to<Exec>(detail::describe_batch(x.pivots));
  auto** const ipiv = reinterpret_cast<int**>(each_ipiv.data());
  const auto infos = y.infos.all();
  const T alpha = scalar<T>(0.5, 2), beta = scalar<T>(-3, 1);
  const Real<T> small = 0.125, one = 1;
  GABBRO_PAIR_ALIKE(batched::herk(exec, Uplo::Lower, Op::ConjTrans, small, tall, one, square, infos),
                    syrk_vbatched, herk_vbatched, 'L', 'C', cols, rows, &small, t.data, t.ld, &one, a.data,
                    a.ld, n, m, x.info, count);
  GABBRO_ALIKE(batched::gemm(exec, Op::Trans, Op::NoTrans, alpha, tall, product, beta, rhs, infos),
               gemm_vbatched, 'T', 'N', cols, others, rows, in_c(alpha), t.data, t.ld, c.data, c.ld,
               in_c(beta), b.data, b.ld, n, k, m, x.info, count);
  GABBRO_ALIKE(
      batched::trsm(exec, Side::Right, Uplo::Upper, Op::NoTrans, Diag::NonUnit, alpha, square, tall, infos),
      trsm_vbatched, 'R', 'U', 'N', 'N', rows, cols, in_c(alpha), a.data, a.ld, t.data, t.ld, m, n, x.info,
      count);
  GABBRO_ALIKE(batched::potrf(exec, Uplo::Lower, square, infos), potrf_vbatched, 'L', cols, a.data, a.ld, n,
               x.info, count);
  GABBRO_ALIKE(batched::potrs(exec, Uplo::Lower, square, rhs, infos), potrs_vbatched, 'L', cols, others,
               a.data, a.ld, b.data, b.ld, n, k, x.info, count);
  GABBRO_ALIKE(batched::getrf(exec, tall, y.pivots, infos), getrf_vbatched, rows, cols, t.data, t.ld, ipiv, m,
               n, x.info, count);
  GABBRO_ALIKE(batched::getrf(exec, square, y.pivots, infos), getrf_vbatched, cols, cols, a.data, a.ld, ipiv,
               n, n, x.info, count);
  GABBRO_ALIKE(batched::getrs(exec, Op::Trans, square, y.pivots, rhs, infos), getrs_vbatched, 'T', cols,
               others, a.data, a.ld, ipiv, b.data, b.ld, n, k, x.info, count);
  EXPECT_EQ(x.infos.fetch(), std::vector(count, 0));
  EXPECT_EQ(GABBRO_C(potrf_vbatched)(q, 'L', cols, a.data, nullptr, n, x.info, count), GABBRO_WRONG_ARGUMENT);
  EXPECT_STREQ(std::strchr(gabbro_last_error(), ':'), ": lda is null");
}

}  // namespace
}  // namespace gabbro::test::c_interface
