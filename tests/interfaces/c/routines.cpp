// Each routine of the C interface gives the bits of its C++ routine. No two of its sizes are equal.
#include <gabbro.h>

#include <support/batches.hpp>
#include <support/faults.hpp>
#include <support/suites.hpp>
#if GABBRO_HAS_GPU
#include <runtime.hpp>
#endif

// The routine for the scalar T.
#define GABBRO_C(name) GABBRO_C_PAIR(name, name)
#define GABBRO_C_PAIR(real, complex)                                      \
  [](auto value) {                                                        \
    using U = decltype(value);                                            \
    if constexpr (std::is_same_v<U, float>) return gabbro_s##real;        \
    if constexpr (std::is_same_v<U, double>) return gabbro_d##real;       \
    if constexpr (std::is_same_v<U, lapack::C>) return gabbro_c##complex; \
    if constexpr (std::is_same_v<U, lapack::Z>) return gabbro_z##complex; \
  }(T())
#define GABBRO_COMPLEX_C(name)                                                       \
  [](auto value) {                                                                   \
    if constexpr (std::is_same_v<decltype(value), lapack::C>) return gabbro_c##name; \
    if constexpr (std::is_same_v<decltype(value), lapack::Z>) return gabbro_z##name; \
  }(T())

namespace gabbro::test {
namespace {

GABBRO_SUITE(CInterface, EveryScalar);

constexpr int m = 9, n = 7, k = 4, count = 3;

template <class T>
using InC = std::conditional_t<is_complex<T>, std::complex<Real<T>>, T>;

template <class Exec>
std::shared_ptr<gabbro_queue_state> make_queue() {
  gabbro_queue queue = nullptr;
  const auto create = std::is_same_v<Exec, Device> ? gabbro_queue_create : gabbro_queue_create_on_host;
  EXPECT_EQ(create(&queue), GABBRO_SUCCESS);
  return {queue, gabbro_queue_destroy};
}

/// A padded batch, as both languages take it.
template <class Exec, class T>
struct Operand {
  Stored<Exec, T> stored;
  InC<T>* data = reinterpret_cast<InC<T>*>(stored.shape().first.data);
  Index ld = stored.shape().first.col_stride, stride = stored.shape().stride;

  Operand(int rows, int cols, unsigned seed)
      : stored({tame<T>(rows, cols, seed), tame<T>(rows, cols, seed + 10), tame<T>(rows, cols, seed + 20)},
               Placement{true, 1, seed, 2, false}) {}
  auto one() const { return stored.view(); }
};

template <class Exec, class T>
struct Operands {
  Operand<Exec, T> square{n, n, 1}, tall{m, n, 2}, b{n, k, 3}, c{m, k, 4};
  Kokkos::View<int**, Kokkos::LayoutRight, typename Exec::memory_space> pivots{"pivots", count, n};
  Infos<Exec> infos{count};
  int *ipiv = pivots.data(), *info = infos.all().data();

  auto first_pivots() const { return Kokkos::subview(pivots, 0, Kokkos::ALL); }
  std::vector<int> integers() const {
    auto all = infos.fetch();
    const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), pivots);
    all.insert(all.end(), mirror.data(), mirror.data() + mirror.size());
    return all;
  }
};

/// Calls are made in pairs, one on each set of operands.
template <class Exec, class T>
struct Twins {
  Operands<Exec, T> in_c, in_cpp;

  void expect_alike(gabbro_status status) const {
    ASSERT_EQ(status, GABBRO_SUCCESS) << gabbro_last_error();
    using O = Operands<Exec, T>;
    for (const auto operand : {&O::square, &O::tall, &O::b, &O::c}) {
      const auto actual = (in_c.*operand).stored.fetch_all(), expected = (in_cpp.*operand).stored.fetch_all();
      for (int b = 0; b < count; ++b) EXPECT_TRUE(equal(actual[b], expected[b])) << "matrix " << b;
    }
    EXPECT_EQ(in_c.integers(), in_cpp.integers());
  }
};

#define GABBRO_TWINS                                                     \
  GABBRO_CASE;                                                           \
  const auto queue = make_queue<Exec>();                                 \
  const gabbro_queue q = queue.get(); /* NOLINT(misc-misplaced-const) */ \
  const Twins<Exec, T> twins;                                            \
  const auto &x = twins.in_c, &y = twins.in_cpp

#define GABBRO_ALIKE(cpp_call, name, ...)               \
  {                                                     \
    SCOPED_TRACE(#name);                                \
    cpp_call;                                           \
    twins.expect_alike(GABBRO_C(name)(q, __VA_ARGS__)); \
  }

template <class T>
const InC<T>* in_c(const T& number) {
  return reinterpret_cast<const InC<T>*>(&number);
}

TYPED_TEST(CInterface, ProductsAndTriangles) {
  GABBRO_TWINS;
  const T alpha = scalar<T>(0.5, 2), beta = scalar<T>(-3, 1);
  const auto &a = x.square, &t = x.tall, &b = x.b, &c = x.c;
  GABBRO_ALIKE(gemm(exec, Op::ConjTrans, Op::NoTrans, alpha, y.tall.one(), y.c.one(), beta, y.b.one()), gemm,
               'C', 'n', n, k, m, in_c(alpha), t.data, t.ld, c.data, c.ld, in_c(beta), b.data, b.ld);
  GABBRO_ALIKE(
      trsm(exec, Side::Right, Uplo::Upper, Op::Trans, Diag::Unit, alpha, y.square.one(), y.tall.one()), trsm,
      'R', 'U', 'T', 'U', m, n, in_c(alpha), a.data, a.ld, t.data, t.ld);
}

TYPED_TEST(CInterface, Solvers) {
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

/// Two real vectors, as both languages take them.
template <class Exec, class T>
struct Reals {
  Kokkos::View<Real<T>*, typename Exec::memory_space> d{"d", n}, e{"e", n - 1};

  std::vector<Real<T>> fetch() const {
    std::vector<Real<T>> all;
    for (const auto& view : {d, e}) {
      const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
      all.insert(all.end(), mirror.data(), mirror.data() + mirror.size());
    }
    return all;
  }
};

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
  const auto corner = [](const auto& whole, int rows, int cols) {
    return Kokkos::subview(whole, std::pair(0, rows), std::pair(0, cols));
  };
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

enum class Form { One, Strided, Pointers };

template <class Exec, class V>
auto pointers_to(const detail::Batch<V>& batch) {
  std::vector<std::uintptr_t> addresses(count);
  for (int b = 0; b < count; ++b) addresses[b] = reinterpret_cast<std::uintptr_t>(batch.uniform(b).data);
  return to_device<Exec>(addresses);
}

/// Matrices in a form. In C, they are a run of arguments.
template <class Exec, class T, Form form>
struct Formed {
  Stored<Exec, T> stored;
  Kokkos::View<std::uintptr_t*, typename Exec::memory_space> array = pointers_to<Exec>(stored.shape());

  /// A `heavy_row` is the dominant diagonal of band storage.
  Formed(int rows, int cols, unsigned seed, int heavy_row = -1)
      : stored(Plan{{0, 0, 0}, static_cast<int>(seed)}.make([&](int /*order*/, unsigned own_seed) {
          return tame<T>(rows, cols, own_seed).map([&](int i, int /*j*/, T x) {
            return i == heavy_row ? x + T(400) : x;
          });
        }),
               Placement{true, 1, seed, 2, false}) {}

  auto cpp() const {
    const auto& a = stored.shape().first;
    if constexpr (form == Form::One) return stored.view();
    if constexpr (form == Form::Strided) return stored.views();
    if constexpr (form == Form::Pointers)
      return batched::pointers(reinterpret_cast<T**>(array.data()), a.rows, a.cols, a.col_stride, count);
  }
  auto c() const {
    const auto& a = stored.shape().first;
    auto* const data = reinterpret_cast<InC<T>*>(a.data);
    if constexpr (form == Form::One) return std::tuple(data, a.col_stride);
    if constexpr (form == Form::Strided) return std::tuple(data, a.col_stride, stored.shape().stride);
    if constexpr (form == Form::Pointers)
      return std::tuple(reinterpret_cast<InC<T>**>(array.data()), a.col_stride);
  }
  /// As the B of a tridiagonal routine.
  auto c_with_increment() const {
    if constexpr (form == Form::Strided) {
      return std::tuple(std::get<0>(c()), 1, std::get<1>(c()), std::get<2>(c()));
    } else {
      return c();
    }
  }
};

/// A vector of n for each matrix. They are packed, or if strided may be interleaved.
template <class Exec, class V, Form form>
struct FormedVectors {
  Kokkos::View<V*, typename Exec::memory_space> storage;
  Kokkos::View<V**, Kokkos::LayoutStride, typename Exec::memory_space> view;
  Kokkos::View<std::uintptr_t*, typename Exec::memory_space> array;

  FormedVectors(int least, bool interleaves) {
    std::vector<V> values(count * n);
    for (int e = 0; e < count * n; ++e) {
      values[e] = V(least + e % 5);
      if constexpr (is_complex<V>) values[e].imag() = 1;
    }
    storage = to_device<Exec>(values);
    const bool is_woven = interleaves && form == Form::Strided;
    view = decltype(view)(storage.data(),
                          Kokkos::LayoutStride(count, is_woven ? 1 : n, n, is_woven ? count : 1));
    array = pointers_to<Exec>(detail::describe_batch(view));
  }

  auto cpp() const {
    if constexpr (form == Form::One) return Kokkos::subview(storage, std::pair(0, n));
    if constexpr (form == Form::Strided) return view;
    if constexpr (form == Form::Pointers)
      return batched::pointers(reinterpret_cast<V**>(array.data()), n, 1, n, count);
  }
  auto c() const {
    if constexpr (form == Form::Pointers) {
      return std::tuple(reinterpret_cast<InC<V>**>(array.data()));
    } else {
      return std::tuple(reinterpret_cast<InC<V>*>(storage.data()));
    }
  }
  std::vector<V> fetch() const {
    const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), storage);
    return {mirror.data(), mirror.data() + mirror.size()};
  }
};

constexpr int kl = 1, ku = 2, kd = 2;

template <class Exec, class T, Form form>
struct FormedOperands {
  Formed<Exec, T, form> square{n, n, 1}, other{n, n, 2}, tall{m, n, 3}, thin{m, n, 4}, b{n, k, 5}, c{m, k, 6};
  Formed<Exec, T, form> ab{2 * kl + ku + 1, n, 7}, unfilled{kl + ku + 1, n, 8, ku}, half{kd + 1, n, 9, kd};
  FormedVectors<Exec, T, form> dl{1, true}, d{9, true}, du{2, true}, du2{0, true}, rhs{3, true},
      tau{0, false};
  FormedVectors<Exec, Real<T>, form> positive{90, true}, w{0, false};
  FormedVectors<Exec, int, form> ipiv{0, false}, swaps{0, true};
  Infos<Exec> infos{count}, ranks{count};

  void expect_like(const FormedOperands& y) const {
    using O = FormedOperands;
    for (const auto operand :
         {&O::square, &O::other, &O::tall, &O::thin, &O::b, &O::c, &O::ab, &O::unfilled, &O::half}) {
      const auto actual = (this->*operand).stored.fetch_all(), expected = (y.*operand).stored.fetch_all();
      for (int at = 0; at < count; ++at) EXPECT_TRUE(equal(actual[at], expected[at])) << "matrix " << at;
    }
    const auto vectors = [](const O& x) {
      return std::tuple(x.dl.fetch(), x.d.fetch(), x.du.fetch(), x.du2.fetch(), x.rhs.fetch(), x.tau.fetch(),
                        x.positive.fetch(), x.w.fetch(), x.ipiv.fetch(), x.swaps.fetch(), x.infos.fetch(),
                        x.ranks.fetch());
    };
    EXPECT_TRUE(vectors(*this) == vectors(y));
    for (const int info : infos.fetch()) EXPECT_LE(info, 0);  // A failure would leave little to compare.
  }
};

/// Calls a function of C, spreading each tuple among its arguments. A batch's count comes last.
template <Form form, class Function, class... Arguments>
gabbro_status spread(Function function, const Arguments&... arguments) {
  const auto as_tuple = [](const auto& argument) {
    if constexpr (std::is_scalar_v<std::decay_t<decltype(argument)>>) {
      return std::tuple(argument);
    } else {
      return argument;
    }
  };
  if constexpr (form == Form::One) {
    return std::apply(function, std::tuple_cat(as_tuple(arguments)...));
  } else {
    return std::apply(function, std::tuple_cat(as_tuple(arguments)..., std::tuple(count)));
  }
}

/// Arguments that only some forms have.
template <bool exist, class... Arguments>
auto only_if([[maybe_unused]] Arguments... arguments) {
  if constexpr (exist) {
    return std::tuple(arguments...);
  } else {
    return std::tuple();
  }
}

#define GABBRO_FORMED_TWINS                 \
  const auto queue = make_queue<Exec>();    \
  const FormedOperands<Exec, T, form> x, y; \
  int* const info = x.infos.all().data();   \
  SCOPED_TRACE(testing::Message() << "form " << static_cast<int>(form))

// NOLINTBEGIN(bugprone-macro-parentheses): `cpp_arguments` brings its own
#define GABBRO_FORMED_ALIKE(function, cpp_call, ...)                                                    \
  {                                                                                                     \
    SCOPED_TRACE(#cpp_call);                                                                            \
    cpp_call;                                                                                           \
    ASSERT_EQ(spread<form>(function, queue.get(), __VA_ARGS__), GABBRO_SUCCESS) << gabbro_last_error(); \
    x.expect_like(y);                                                                                   \
  }
#define GABBRO_BATCH_PAIR_ALIKE(real, complex, cpp_arguments, ...)                                   \
  GABBRO_FORMED_ALIKE(                                                                               \
      std::get<form == Form::Pointers>(std::pair(GABBRO_C_PAIR(real##_strided, complex##_strided),   \
                                                 GABBRO_C_PAIR(real##_batched, complex##_batched))), \
      batched::complex cpp_arguments, __VA_ARGS__)
#define GABBRO_BATCH_ALIKE(name, ...) GABBRO_BATCH_PAIR_ALIKE(name, name, __VA_ARGS__)
#define GABBRO_BAND_ALIKE(name, cpp_arguments, ...)                              \
  if constexpr (form == Form::One) {                                             \
    GABBRO_FORMED_ALIKE(GABBRO_C(name), gabbro::name cpp_arguments, __VA_ARGS__) \
  } else {                                                                       \
    GABBRO_BATCH_ALIKE(name, cpp_arguments, __VA_ARGS__)                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <class T, Form form, class Exec>
void compare_dense_batches(const Exec& exec) {
  GABBRO_FORMED_TWINS;
  const auto a = x.square.c(), other = x.other.c(), t = x.tall.c(), b = x.b.c(), c = x.c.c();
  const auto squares = y.square.cpp(), others = y.other.cpp(), talls = y.tall.cpp(), rhs = y.b.cpp();
  const auto ipivs = y.ipiv.cpp();
  const auto& infos = y.infos.all();
  const T alpha = scalar<T>(0.5, 2), beta = scalar<T>(-3, 1);
  const Real<T> half = 0.5, two = 2;
  GABBRO_BATCH_ALIKE(potrf, (exec, Uplo::Upper, squares, infos), 'U', n, a, info);
  GABBRO_BATCH_ALIKE(potrs, (exec, Uplo::Upper, squares, rhs), 'U', n, k, a, b);
  GABBRO_BATCH_ALIKE(posv, (exec, Uplo::Lower, squares, rhs, infos), 'L', n, k, a, b, info);
  GABBRO_BATCH_ALIKE(gesv_nopiv, (exec, squares, rhs, infos), n, k, a, b, info);
  GABBRO_BATCH_ALIKE(getrf_nopiv, (exec, talls, infos), m, n, t, info);
  GABBRO_BATCH_ALIKE(getrs_nopiv, (exec, Op::Trans, squares, rhs), 'T', n, k, a, b);
  GABBRO_BATCH_PAIR_ALIKE(sygvd, hegvd,
                          (exec, 2, Job::Vectors, Uplo::Lower, squares, others, y.w.cpp(), infos), 2, 'V',
                          'L', n, a, other, x.w.c(), info);
  GABBRO_BATCH_PAIR_ALIKE(syevd, heevd, (exec, Job::Vectors, Uplo::Upper, squares, y.w.cpp(), infos), 'V',
                          'U', n, a, x.w.c(), info);
  GABBRO_BATCH_ALIKE(getrf, (exec, talls, ipivs, infos), m, n, t, x.ipiv.c(), info);
  GABBRO_BATCH_ALIKE(gesv, (exec, squares, ipivs, rhs, infos), n, k, a, x.ipiv.c(), b, info);
  GABBRO_BATCH_ALIKE(getrs, (exec, Op::ConjTrans, squares, ipivs, rhs), 'C', n, k, a, x.ipiv.c(), b);
  GABBRO_BATCH_ALIKE(getri, (exec, squares, ipivs, infos), n, a, x.ipiv.c(), info);
  GABBRO_BATCH_ALIKE(gelsd, (exec, talls, y.c.cpp(), y.w.cpp(), 0.75, y.ranks.all(), infos), m, n, k, t, c,
                     x.w.c(), Real<T>(0.75), x.ranks.all().data(), info);
  GABBRO_BATCH_ALIKE(gesvd, (exec, talls, y.w.cpp(), y.thin.cpp(), squares, infos), 'S', 'A', m, n, t,
                     x.w.c(), x.thin.c(), a, info);
  const auto none = std::tuple_cat(std::tuple(nullptr, 1), only_if<form == Form::Strided>(0));
  GABBRO_BATCH_ALIKE(gesvd, (exec, others, y.w.cpp(), infos), 'N', 'N', n, n, other, x.w.c(), none, none,
                     info);
  GABBRO_BATCH_ALIKE(gels, (exec, Op::NoTrans, talls, y.c.cpp(), infos), 'N', m, n, k, t, c, info);
  GABBRO_BATCH_ALIKE(geqrf, (exec, talls, y.tau.cpp()), m, n, t, x.tau.c());
  GABBRO_BATCH_ALIKE(trsm, (exec, Side::Left, Uplo::Lower, Op::ConjTrans, Diag::NonUnit, alpha, others, rhs),
                     'L', 'L', 'C', 'N', n, k, in_c(alpha), other, b);
  GABBRO_BATCH_ALIKE(gemm, (exec, Op::NoTrans, Op::Trans, alpha, y.c.cpp(), rhs, beta, talls), 'N', 't', m, n,
                     k, in_c(alpha), c, b, in_c(beta), t);
  GABBRO_BATCH_PAIR_ALIKE(syrk, herk, (exec, Uplo::Upper, Op::ConjTrans, half, talls, two, squares), 'U', 'C',
                          n, m, &half, t, &two, a);
}

TYPED_TEST(CInterface, DenseBatches) {
  GABBRO_CASE;
  compare_dense_batches<T, Form::Strided>(exec);
  compare_dense_batches<T, Form::Pointers>(exec);
}

template <class T, Form form, class Exec>
void compare_bands(const Exec& exec) {
  GABBRO_FORMED_TWINS;
  constexpr bool is_one = form == Form::One, is_strided = form == Form::Strided;
  const auto infos = std::get<is_one>(std::pair(y.infos.all(), y.infos.one()));
  const auto rhs = y.b.cpp();
  const auto dl = y.dl.cpp(), d = y.d.cpp(), du = y.du.cpp(), du2 = y.du2.cpp();
  const auto positive = y.positive.cpp();
  const auto interleaved = only_if<is_strided>(count, 1);
  const auto diagonals = std::tuple_cat(x.dl.c(), x.d.c(), x.du.c());
  const auto factors = std::tuple_cat(diagonals, x.du2.c(), x.swaps.c(), interleaved);
  const auto definite = std::tuple_cat(x.positive.c(), x.du.c(), interleaved);
  const auto lines = x.b.c_with_increment();
  const auto line =
      std::tuple_cat(x.rhs.c(), only_if<is_strided>(count), std::tuple(n), only_if<is_strided>(1));
  GABBRO_BAND_ALIKE(gtsv_nopiv, (exec, dl, d, du, rhs, infos), n, k, diagonals, interleaved, lines, info);
  GABBRO_BAND_ALIKE(gtsv_nopiv, (exec, dl, d, du, y.rhs.cpp(), infos), n, 1, diagonals, interleaved, line,
                    info);
  GABBRO_BAND_ALIKE(gtsv_periodic, (exec, dl, d, du, rhs, infos), n, k, diagonals, interleaved, lines, info);
  GABBRO_BAND_ALIKE(gttrf, (exec, dl, d, du, du2, y.swaps.cpp(), infos), n, factors, info);
  GABBRO_BAND_ALIKE(gttrs, (exec, Op::Trans, dl, d, du, du2, y.swaps.cpp(), rhs), 'T', n, k, factors, lines);
  GABBRO_BAND_ALIKE(gtsv, (exec, dl, d, du, rhs, infos), n, k, diagonals, interleaved, lines, info);
  GABBRO_BAND_ALIKE(pttrf, (exec, positive, du, infos), n, definite, info);
  GABBRO_BAND_ALIKE(pttrs, (exec, positive, du, rhs), (only_if < is_one && is_complex < T >> ('L')), n, k,
                    definite, lines);
  GABBRO_BAND_ALIKE(ptsv, (exec, positive, du, rhs, infos), n, k, definite, lines, info);

  const auto ab = y.ab.cpp(), unfilled = y.unfilled.cpp(), half = y.half.cpp();
  const auto ipiv = y.ipiv.cpp();
  const auto b = x.b.c();
  GABBRO_BAND_ALIKE(gbtrf, (exec, kl, ku, ab, ipiv, infos), only_if<is_one>(n), n, kl, ku, x.ab.c(),
                    x.ipiv.c(), info);
  GABBRO_BAND_ALIKE(gbtrs, (exec, Op::ConjTrans, kl, ku, ab, ipiv, rhs), 'C', n, kl, ku, k, x.ab.c(),
                    x.ipiv.c(), b);
  GABBRO_BAND_ALIKE(gbsv, (exec, kl, ku, ab, ipiv, rhs, infos), n, kl, ku, k, x.ab.c(), x.ipiv.c(), b, info);
  GABBRO_BAND_ALIKE(gbtrf_nopiv, (exec, kl, ku, unfilled, infos), n, kl, ku, x.unfilled.c(), info);
  GABBRO_BAND_ALIKE(gbtrs_nopiv, (exec, Op::Trans, kl, ku, unfilled, rhs), 'T', n, kl, ku, k, x.unfilled.c(),
                    b);
  GABBRO_BAND_ALIKE(gbsv_nopiv, (exec, kl, ku, unfilled, rhs, infos), n, kl, ku, k, x.unfilled.c(), b, info);
  GABBRO_BAND_ALIKE(pbtrf, (exec, Uplo::Upper, half, infos), 'U', n, kd, x.half.c(), info);
  GABBRO_BAND_ALIKE(pbtrs, (exec, Uplo::Upper, half, rhs), 'U', n, kd, k, x.half.c(), b);
  GABBRO_BAND_ALIKE(pbsv, (exec, Uplo::Upper, half, rhs, infos), 'U', n, kd, k, x.half.c(), b, info);
  if constexpr (is_one)
    GABBRO_FORMED_ALIKE(GABBRO_C(gbtrf), gbtrf(exec, k, kl, ku, ab, ipiv, infos), k, n, kl, ku, x.ab.c(),
                        x.ipiv.c(), info);
}

TYPED_TEST(CInterface, Bands) {
  GABBRO_CASE;
  compare_bands<T, Form::One>(exec);
  compare_bands<T, Form::Strided>(exec);
  compare_bands<T, Form::Pointers>(exec);
}

TYPED_TEST(CInterface, TakesTheSuperdiagonalInPttrs) {
  GABBRO_CASE;
  if constexpr (is_complex<T>) {
    // U = [1 i; 0 1] and D = I, so A = U^H U = [1 i; -i 2], and b = A (1, 1).
    const auto d = to_device<Exec>(std::vector<Real<T>>{1, 1});
    const auto e = to_device<Exec>(std::vector{T(0, 1)}), b = to_device<Exec>(std::vector{T(1, 1), T(2, -1)});
    ASSERT_EQ(
        GABBRO_COMPLEX_C(pttrs)(make_queue<Exec>().get(), 'U', 2, 1, d.data(),
                                reinterpret_cast<InC<T>*>(e.data()), reinterpret_cast<InC<T>*>(b.data()), 2),
        GABBRO_SUCCESS);
    exec.fence();
    const auto solution = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), b);
    EXPECT_TRUE(solution(0) == T(1) && solution(1) == T(1));
  }
}

TYPED_TEST(CInterface, RefusesWrongBandsAndIncrements) {
  GABBRO_CASE;
  constexpr Form form = Form::Strided;
  GABBRO_FORMED_TWINS;
  const auto reason = [&](auto function, const auto&... arguments) {
    EXPECT_EQ(spread<form>(function, queue.get(), arguments...), GABBRO_WRONG_ARGUMENT);
    return std::string(std::strchr(gabbro_last_error(), ':') + 2);
  };
  const auto factor = [&](int inc, int stride) {
    return reason(GABBRO_C(pttrf_strided), 2, x.positive.c(), x.du.c(), inc, stride, info);
  };
  EXPECT_EQ(factor(0, 1).substr(1), " has an increment of 0, which must be positive");
  EXPECT_EQ(factor(2, 1), "d has an increment of 2 and a stride of 1, so its lines run into each other");
  EXPECT_EQ(reason(GABBRO_C(pttrs_strided), n, 2, x.positive.c(), x.du.c(), 1, 0, x.rhs.c(), 2, 2, 100),
            "b has an increment of 2, a leading dimension of 2 and a stride of 100, so its lines run into "
            "each other");
  EXPECT_EQ(reason(GABBRO_C(gbtrf_strided), n, -1, ku, x.ab.c(), x.ipiv.c(), info),
            "kl is -1 but must not be negative");
  EXPECT_EQ(reason(GABBRO_C(pbtrf_batched), 'L', n, kd, nullptr, kd + 1, info), "ab is null");
  exec.fence();
  x.expect_like(y);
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
}  // namespace gabbro::test
