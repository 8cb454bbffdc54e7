// Each batched and band routine of the C interface gives the bits of its C++ routine, in every form.
#include "twins.hpp"

namespace gabbro::test::c_interface {
namespace {

GABBRO_SUITE(CInterfaceBatches, EveryScalar);

enum class Form { One, Strided, Pointers };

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

TYPED_TEST(CInterfaceBatches, DenseBatches) {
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

TYPED_TEST(CInterfaceBatches, Bands) {
  GABBRO_CASE;
  compare_bands<T, Form::One>(exec);
  compare_bands<T, Form::Strided>(exec);
  compare_bands<T, Form::Pointers>(exec);
}

TYPED_TEST(CInterfaceBatches, TakesTheSuperdiagonalInPttrs) {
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

TYPED_TEST(CInterfaceBatches, RefusesWrongBandsAndIncrements) {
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

}  // namespace
}  // namespace gabbro::test::c_interface
