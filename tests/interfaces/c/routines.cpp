// The C interface's eigensolvers and SVD give the bits of their C++ routines, and any call a status.
#include "twins.hpp"

namespace gabbro::test::c_interface {
namespace {

GABBRO_SUITE(CInterface, EveryScalar);

#define GABBRO_EIG_ALIKE(cpp_call, real, complex, ...)                \
  {                                                                   \
    SCOPED_TRACE(#complex);                                           \
    cpp_call;                                                         \
    twins.expect_alike(GABBRO_C_PAIR(real, complex)(q, __VA_ARGS__)); \
    EXPECT_EQ(u.fetch(), v.fetch());                                  \
  }

TYPED_TEST(CInterface, Eigensolvers) {
  GABBRO_TWINS;
  const Reals<Exec, T> u, v;
  const auto &a = x.square, &b = x.tall, &z = x.b;
  const auto square = y.square.one();
  const auto top = Kokkos::subview(y.tall.one(), std::pair(0, n), Kokkos::ALL);
  const auto info = y.infos.one();
  const auto some = Range::indices(2, k + 1);
  Real<T>* const w = u.d.data();
  Index found = 0, expected = 0;
  GABBRO_EIG_ALIKE(heevdx(exec, Job::Vectors, some, Uplo::Upper, square, v.d, y.b.one(), info), syevdx,
                   heevdx, 'V', 'I', 'U', n, a.data, a.ld, 0, 0, 2, k + 1, &found, w, z.data, z.ld, x.info);
  EXPECT_EQ(found, k);
  const Real<T> low = v.fetch()[0];
  GABBRO_EIG_ALIKE(
      expected = heevdx(exec, Job::Values, Range::values(low, 1e6), Uplo::Lower, square, v.d, top, info),
      syevdx, heevdx, 'N', 'V', 'L', n, a.data, a.ld, low, 1e6, 0, 0, &found, w, nullptr, 0, x.info);
  EXPECT_EQ(found, expected);
  GABBRO_EIG_ALIKE(hegvdx(exec, 2, Job::Vectors, some, Uplo::Upper, square, top, v.d, y.b.one(), info),
                   sygvdx, hegvdx, 2, 'V', 'I', 'U', n, a.data, a.ld, b.data, b.ld, 0, 0, 2, k + 1, &found, w,
                   z.data, z.ld, x.info);
  GABBRO_EIG_ALIKE(
      hegvdx(exec, 3, Job::Vectors, some, Uplo::Upper, square, factored(top), v.d, y.b.one(), info),
      sygvdx_factored, hegvdx_factored, 3, 'V', 'I', 'U', n, a.data, a.ld, b.data, b.ld, 0, 0, 2, k + 1,
      &found, w, z.data, z.ld, x.info);
  GABBRO_EIG_ALIKE(hegvd(exec, 1, Job::Values, Uplo::Lower, square, top, v.d, info), sygvd, hegvd, 1, 'N',
                   'L', n, a.data, a.ld, b.data, b.ld, w, x.info);
  GABBRO_EIG_ALIKE(hegvd(exec, 2, Job::Vectors, Uplo::Lower, square, factored(top), v.d, info),
                   sygvd_factored, hegvd_factored, 2, 'V', 'L', n, a.data, a.ld, b.data, b.ld, w, x.info);
  GABBRO_EIG_ALIKE(heevd(exec, Job::Vectors, Uplo::Upper, square, v.d, info), syevd, heevd, 'v', 'U', n,
                   a.data, a.ld, w, x.info);
  EXPECT_EQ(x.infos.fetch()[0], 0);

  const auto search = [&](char range, Index last, Index* number) {
    EXPECT_EQ(GABBRO_C_PAIR(syevdx, heevdx)(q, 'V', range, 'U', n, a.data, a.ld, 1, 0, 1, last, number, w,
                                            b.data, b.ld, x.info),
              GABBRO_WRONG_ARGUMENT);
    return std::string(gabbro_last_error()).substr(std::strlen("gabbro_dsyevdx: "), 24);
  };
  EXPECT_EQ(search('I', n + 1, &found), "the range is from 1 to 8");
  EXPECT_EQ(search('V', n, &found), "the range is from 1 to 0");
  EXPECT_EQ(search('A', n, nullptr), "m is null");
}

TYPED_TEST(CInterface, StagesOfEigensolvers) {
  GABBRO_TWINS;
  const Reals<Exec, T> u, v;
  const auto &a = x.square, &t = x.tall;
  const auto square = y.square.one();
  const auto tau = Kokkos::subview(y.b.one(), Kokkos::ALL, 0);
  const auto info = y.infos.one();
  Real<T>*const d = u.d.data(), *const e = u.e.data();
  GABBRO_EIG_ALIKE(hetrd(exec, Uplo::Upper, square, v.d, v.e, tau), sytrd, hetrd, 'U', n, a.data, a.ld, d, e,
                   x.b.data);
  GABBRO_EIG_ALIKE(unmtr(exec, Side::Right, Uplo::Upper, Op::ConjTrans, square, tau, y.tall.one()), ormtr,
                   unmtr, 'R', 'U', 'C', m, n, a.data, a.ld, x.b.data, t.data, t.ld);
  GABBRO_EIG_ALIKE(ungtr(exec, Uplo::Upper, square, tau), orgtr, ungtr, 'U', n, a.data, a.ld, x.b.data);
  using detail::describe;
  GABBRO_EIG_ALIKE(detail::stedc(detail::context_for("stedc", exec), describe(v.d), describe(v.e).as_input(),
                                 describe(square), true, info.data()),
                   stedc, stedc, 'V', n, d, e, a.data, a.ld, x.info);
  GABBRO_EIG_ALIKE(stedc(exec, v.d, v.e, square, info), stedc, stedc, 'I', n, d, e, a.data, a.ld, x.info);
  GABBRO_EIG_ALIKE(sterf(exec, v.d, v.e, info), stedc, stedc, 'N', n, d, e, nullptr, 1, x.info);
  if constexpr (!is_complex<T>) GABBRO_EIG_ALIKE(sterf(exec, v.d, v.e, info), sterf, stedc, n, d, e, x.info);
  twins.expect_alike(GABBRO_C_PAIR(sytrd, hetrd)(q, 'L', 0, nullptr, 1, nullptr, nullptr, nullptr));
}

#define GABBRO_SVD_ALIKE(cpp_call, name, ...) GABBRO_EIG_ALIKE(cpp_call, name, name, __VA_ARGS__)

TYPED_TEST(CInterface, SvdAndRanks) {
  GABBRO_TWINS;
  const Reals<Exec, T> u, v;
  const auto &a = x.square, &t = x.tall, &b = x.b, &c = x.c;
  const auto square = y.square.one(), tall = y.tall.one();
  const auto none = corner(square, 0, 0);
  const auto tau = Kokkos::subview(y.b.one(), Kokkos::ALL, 0);
  const auto jpvt = y.first_pivots();
  const auto info = y.infos.one();
  const auto rank = Kokkos::subview(y.infos.all(), 1);
  const auto real = Kokkos::subview(v.e, 0);
  Real<T>*const s = u.d.data(), *const e = u.e.data();
  GABBRO_SVD_ALIKE(gelsd(exec, tall, y.c.one(), v.d, 0.75, rank, info), gelsd, m, n, k, t.data, t.ld, c.data,
                   c.ld, s, 0.75, x.info + 1, x.info);
  GABBRO_SVD_ALIKE(gelsy(exec, tall, y.c.one(), jpvt, 0.75, rank, info), gelsy, m, n, k, t.data, t.ld, c.data,
                   c.ld, x.ipiv, 0.75, x.info + 1, x.info);
  GABBRO_SVD_ALIKE(pstrf(exec, Uplo::Upper, square, jpvt, Truncation{0.125, k}, rank, info), pstrf, 'U', n,
                   a.data, a.ld, x.ipiv, x.info + 1, 0.125, k, x.info);
  GABBRO_SVD_ALIKE(trcon(exec, Norm::Inf, Uplo::Upper, Diag::NonUnit, square, real), trcon, 'I', 'U', 'N', n,
                   a.data, a.ld, e);
  GABBRO_SVD_ALIKE(trcon(exec, Norm::One, Uplo::Lower, Diag::Unit, square, real), trcon, '1', 'L', 'U', n,
                   a.data, a.ld, e);
  GABBRO_SVD_ALIKE(gesvd_randomized(exec, tall, Kokkos::subview(v.d, std::pair(0, k)), y.c.one(),
                                    corner(square, k, n), Randomized{1, 2, 5}, real, info),
                   gesvd_randomized, 'S', 'S', m, n, k, t.data, t.ld, s, c.data, c.ld, a.data, a.ld, 1, 2, 5,
                   e, x.info);
  GABBRO_SVD_ALIKE(gesvd(exec, y.b.one(), v.d, square, corner(tall, k, k), info), gesvd, 'A', 'S', n, k,
                   b.data, b.ld, s, a.data, a.ld, t.data, t.ld, x.info);
  GABBRO_SVD_ALIKE(gesvd(exec, tall, v.d, none, square, info), gesvd, 'N', 'A', m, n, t.data, t.ld, s,
                   nullptr, 1, a.data, a.ld, x.info);
  GABBRO_SVD_ALIKE(geqp3(exec, tall, jpvt, tau, Truncation{0.125, k}, rank), geqp3_truncated, m, n, t.data,
                   t.ld, x.ipiv, b.data, x.info + 1, 0.125, k);
  GABBRO_SVD_ALIKE(geqp3(exec, tall, jpvt, tau), geqp3, m, n, t.data, t.ld, x.ipiv, b.data);
  GABBRO_SVD_ALIKE(bdsdc(exec, Uplo::Lower, v.d, v.e, square, corner(tall, n, n), info), bdsdc, 'L', 'I', n,
                   s, e, a.data, a.ld, t.data, t.ld, x.info);
  GABBRO_SVD_ALIKE(bdsdc(exec, Uplo::Upper, v.d, v.e, none, none, info), bdsdc, 'U', 'N', n, s, e, nullptr, 1,
                   nullptr, 1, x.info);
  EXPECT_EQ(GABBRO_C(gesvd)(q, 'O', 'N', m, n, t.data, t.ld, s, nullptr, 1, nullptr, 1, x.info),
            GABBRO_WRONG_ARGUMENT);
  EXPECT_STREQ(gabbro_last_error() + std::strlen("gabbro_d"), "gesvd: jobu is 'O' but must be one of NSA");
}

TYPED_TEST(CInterface, ReturnsAStatusAndWritesNothing) {
  GABBRO_TWINS;
  const auto& a = x.square;
  const auto expect = [&](gabbro_status status, const std::string& message,
                          gabbro_status expected = GABBRO_WRONG_ARGUMENT) {
    EXPECT_EQ(status, expected) << message;
    EXPECT_EQ(std::string(gabbro_last_error()).substr(std::strlen("gabbro_d"), message.size()), message);
  };
  const auto factor = GABBRO_C(potrf);
  const auto factor_batch = GABBRO_C(potrf_strided);
  expect(factor(nullptr, 'L', n, a.data, a.ld, x.info), "potrf: queue is null");
  expect(factor(q, 'G', n, a.data, a.ld, x.info), "potrf: uplo is 'G' but must be one of LU");
  expect(factor(q, '\0', n, a.data, a.ld, x.info), "potrf: uplo is 0 but must be one of LU");
  expect(factor(q, 'L', -1, a.data, a.ld, x.info), "potrf: a is -1 x -1 but no extent may be negative");
  expect(factor(q, 'L', n, a.data, 6, x.info), "potrf: a has 7 rows but a leading dimension of 6");
  expect(factor(q, 'L', n, nullptr, a.ld, x.info), "potrf: a is null");
  expect(factor(q, 'L', n, a.data, a.ld, nullptr), "potrf: info");
  expect(factor(q, 'L', n, reinterpret_cast<InC<T>*>(reinterpret_cast<char*>(a.data) + alignof(T) / 2), a.ld,
                x.info),
         "potrf: a must be aligned to " + std::to_string(alignof(T)) + " bytes");
  expect(factor_batch(q, 'L', n, a.data, a.ld, a.stride, x.info, -2),
         "potrf_strided: count is -2 but must not be negative");
  expect(factor_batch(q, 'L', n, a.data, a.ld, 0, x.info, count), "potrf_strided: stride is 0");
  expect(GABBRO_C(trsm)(q, 'L', 'L', 'N', 'N', n, k, nullptr, a.data, a.ld, x.b.data, x.b.ld),
         "trsm: alpha is null");
  expect(GABBRO_C(potrs)(q, 'L', n, n, a.data, a.ld, a.data, a.ld),
         "potrs: B is written, so it must not share elements with A");
  release_workspace(exec);
  {
    const Allocations allocations("gabbro::", 0, INT_MAX);
    expect(factor(q, 'L', n, a.data, a.ld, x.info), "potrf: there is no room for ", GABBRO_OUT_OF_MEMORY);
  }
  twins.expect_alike(factor_batch(q, 'L', n, nullptr, a.ld, a.stride, nullptr, 0));
  GABBRO_ALIKE(potrf(exec, Uplo::Lower, y.square.one(), y.infos.one()), potrf, 'L', n, a.data, a.ld, x.info);

  void* memory = &memory;
  EXPECT_EQ(gabbro_allocate(q, SIZE_MAX, &memory), GABBRO_OUT_OF_MEMORY);
  EXPECT_EQ(memory, nullptr);
  ASSERT_EQ(gabbro_allocate(q, 8, &memory), GABBRO_SUCCESS);
  EXPECT_EQ(gabbro_free(q, memory), GABBRO_SUCCESS);
  EXPECT_EQ(gabbro_free(q, memory), GABBRO_WRONG_ARGUMENT);
}

#if GABBRO_HAS_GPU
TEST(CInterfaceStreams, RunOnTheCallersStream) {
  using T = AnyScalar;
  const Device exec = two_instances<Device>()[0];
  gabbro_queue q = nullptr;
  ASSERT_EQ(gabbro_queue_create_on_stream(&q, runtime::stream_of(exec)), GABBRO_SUCCESS);
  const Twins<Device, T> twins;
  const auto &x = twins.in_c, &y = twins.in_cpp;
  const auto factor = [&] { return GABBRO_C(potrf)(q, 'L', n, x.square.data, x.square.ld, x.info); };
  potrf(exec, Uplo::Lower, y.square.one(), y.infos.one());
  twins.expect_alike(factor());
  potrf(exec, Uplo::Lower, y.square.one(), y.infos.one());
  // Only work on that very stream can be captured.
  const auto graph = runtime::capture(runtime::stream_of(exec), factor);
  ASSERT_TRUE(graph && runtime::replay(graph, runtime::stream_of(exec)));
  twins.expect_alike(gabbro_wait(q));
  EXPECT_EQ(gabbro_queue_destroy(q), GABBRO_SUCCESS);
}
#else
TEST(CInterfaceStreams, AreRefusedWithoutAGpu) {
  gabbro_queue q = nullptr;
  EXPECT_EQ(gabbro_queue_create_on_stream(&q, &q), GABBRO_WRONG_ARGUMENT);
  EXPECT_STREQ(gabbro_last_error(),
               "gabbro_queue_create_on_stream: this build has no GPU, so stream must be null");
}
#endif

}  // namespace
}  // namespace gabbro::test::c_interface
