// Copies, fills, sums, conversions and printing.
#include <sstream>

#include "support/factors.hpp"

namespace gabbro::test {
namespace {

GABBRO_SUITE(Helpers, EveryScalar);

constexpr std::array parts{Uplo::Lower, Uplo::Upper, Uplo::General};

/// Calls f(A, B, their storages, a part) on squares and trapezoids, in all pairs of layouts.
template <class T, class F>
void for_operands(const F& f) {
  int turn = 0;
  for (const auto& [m, n] :
       {std::pair(0, 3), {3, 0}, {1, 1}, {1, 300}, {2100, 1}, {9, 9}, {65, 33}, {40, 270}, {270, 40}}) {
    for (int pair = 0; pair < 16; ++pair) {
      SCOPED_TRACE(testing::Message() << m << " x " << n << ", layouts " << pair);
      f(random<T>(m, n), random<T>(m, n, 2), storage_at(pair, 0), storage_at(pair, 1), parts[++turn % 3]);
    }
  }
}

template <class T>
Dense<T> merged(Uplo uplo, const Dense<T>& inside, const Dense<T>& outside) {
  return inside.map([&](int i, int j, T x) { return in_triangle(uplo, i, j) ? x : outside(i, j); });
}

TYPED_TEST(Helpers, CopyFillAndAddInAnyPart) {
  GABBRO_CASE;
  for_operands<T>([&](const Dense<T>& a, const Dense<T>& b, Storage first, Storage second, Uplo uplo) {
    const Stored<Exec, T> from(a, first), to(b, second);
    lacpy(exec, uplo, from.view(), to.view());
    EXPECT_TRUE(equal(to.fetch(), merged(uplo, a, b)));
    laset(exec, uplo, scalar<T>(2, 1), scalar<T>(3, -1), to.view());
    const auto filled =
        merged(uplo, a.map([](int i, int j, T) { return i == j ? scalar<T>(3, -1) : scalar<T>(2, 1); }), b);
    EXPECT_TRUE(equal(to.fetch(), filled));
    geadd(exec, scalar<T>(2, 1), from.view(), -3, to.view());
    EXPECT_TRUE(agrees(to.fetch(),
                       a.map([&](int i, int j, T x) { return scalar<T>(2, 1) * x - T(3) * filled(i, j); })));
  });
}

TYPED_TEST(Helpers, CopyBetweenTheHostAndTheDevice) {
  GABBRO_CASE;
  for_operands<T>([&](const Dense<T>& a, const Dense<T>& b, Storage first, Storage second, Uplo /*uplo*/) {
    const Stored<Host, T> from(a, first), back(b, first), beside(b, second);
    const Stored<Exec, T> there(b, second);
    copy(exec, from.view(), there.view());
    EXPECT_TRUE(equal(there.fetch(), a));
    copy(exec, there.view(), back.view());
    EXPECT_TRUE(equal(back.fetch(), a));
    copy(exec, back.view(), beside.view());
    EXPECT_TRUE(equal(beside.fetch(), a));
  });
}

TYPED_TEST(Helpers, TransposeAndSymmetrize) {
  GABBRO_CASE;
  const auto turned = [](const Dense<T>& a, Op op) {
    return Dense<T>(a.cols, a.rows).map([&](int i, int j, T) {
      return detail::conjugate_if(op == Op::ConjTrans, a(j, i));
    });
  };
  for_operands<T>([&](const Dense<T>& a, const Dense<T>& b, Storage first, Storage second, Uplo uplo) {
    const Op op = uplo == Uplo::Lower ? Op::ConjTrans : Op::Trans;
    const Stored<Exec, T> to(turned(b, op), second);
    transpose(exec, Stored<Exec, T>(a, first).view(), to.view(), op);
    EXPECT_TRUE(equal(to.fetch(), turned(a, op)));
  });
  int turn = 0;
  for (const int n : {0, 1, 70}) {
    for (const Op op : {Op::Trans, Op::ConjTrans}) {
      const auto a = random<T>(n, n);
      const Stored<Exec, T> itself(a, storage_at(++turn));
      transpose(exec, itself.view(), itself.view(), op);
      EXPECT_TRUE(equal(itself.fetch(), turned(a, op)));
      for (const Uplo uplo : triangles) {
        const Stored<Exec, T> half(a.poisoned(uplo), storage_at(++turn));
        symmetrize(exec, uplo, half.view(), op);
        EXPECT_TRUE(equal(half.fetch(), mirrored(a, op == Op::ConjTrans, uplo)));
      }
    }
  }
}

template <class To, class From>
Dense<To> converted(const Dense<From>& a) {
  return Dense<To>(a.rows, a.cols).map([&](int i, int j, To) {
    return scalar<To>(widen(a(i, j)).real(), widen(a(i, j)).imag());
  });
}

template <class Exec, class T>
void expect_conversions() {
  using Single = detail::Twin<T>;
  const Exec exec;
  for_operands<T>([&](const Dense<T>& a, const Dense<T>& b, Storage first, Storage second, Uplo uplo) {
    const Stored<Exec, T> wide(merged(uplo, a, Dense<T>(a.rows, a.cols, T(1e300))), first), back(b, first);
    const Stored<Exec, Single> narrow(converted<Single>(b), second);
    EXPECT_EQ(uplo == Uplo::General ? lag2s(exec, wide.view(), narrow.view())
                                    : lat2c(exec, uplo, wide.view(), narrow.view()),
              0);
    EXPECT_TRUE(equal(narrow.fetch(), converted<Single>(merged(uplo, a, b))));
    uplo == Uplo::General ? lag2z(exec, narrow.view(), back.view())
                          : lat2d(exec, uplo, narrow.view(), back.view());
    EXPECT_TRUE(equal(back.fetch(), merged(uplo, converted<T>(converted<Single>(a)), b)));
  });
  const auto info_with = [&](T element) {
    auto a = random<T>(70, 70);
    a(69, 40) = element;
    return lag2c(exec, Stored<Exec, T>(a).view(), Stored<Exec, Single>(Dense<Single>(70, 70)).view());
  };
  const double largest = std::numeric_limits<float>::max();
  EXPECT_EQ(info_with(scalar<T>(largest, -largest)), 0);
  EXPECT_EQ(info_with(scalar<T>(-largest * 1.0000001)), 1);
  EXPECT_EQ(info_with(scalar<T>(0, 1e39)), is_complex<T> ? 1 : 0);
  EXPECT_EQ(info_with(scalar<T>(HUGE_VAL)), 1);
  EXPECT_EQ(info_with(poison<T>()), 0);
}

TYPED_TEST(Helpers, ConvertBetweenPrecisions) {
  using T = typename TypeParam::T;
  if constexpr (sizeof(Real<T>) == 8) {
    expect_conversions<typename TypeParam::Exec, T>();
  } else {
    GTEST_SKIP() << "the double precision's case has both directions";
  }
}

TYPED_TEST(Helpers, PrintWhatMatlabAndNumpyRead) {
  GABBRO_CASE;
  const auto text = [&](const auto& view, Notation notation) {
    std::ostringstream out;
    out.precision(1), out.width(30);
    print(exec, out, view, notation);
    return out.str();
  };
  const auto in_matlab = [](const std::string& x) {
    return (sizeof(Real<T>) == 4 ? "single(" + x + ")" : x) + "\n";
  };
  const std::string type = std::string(", dtype=np.") + (is_complex<T> ? "complex" : "float") +
                           std::to_string(8 * sizeof(T)) + ")\n";
  Dense<T> a(2, 2);
  a.entries = {scalar<T>(0.1, -2), scalar<T>(-HUGE_VAL, 0), scalar<T>(1e20, 0.5), poison<T>()};
  const Stored<Exec, T> stored(a, Storage::Scattered);
  EXPECT_EQ(text(stored.view(), Notation::Matlab),
            in_matlab(is_complex<T> ? "[0.1-2i, 1e+20+0.5i;\n -Inf+0i, complex(NaN,NaN)]"
                                    : "[0.1, 1e+20;\n -Inf, NaN]"));
  EXPECT_EQ(
      text(stored.view(), Notation::NumPy),
      (is_complex<T> ? "np.array([[0.1-2j, 1e+20+0.5j],\n          [-np.inf+0j, complex(np.nan,np.nan)]]"
                     : "np.array([[0.1, 1e+20],\n          [-np.inf, np.nan]]") +
          type);
  EXPECT_EQ(text(Stored<Host, T>(a).vector(), Notation::NumPy),
            (is_complex<T> ? "np.array([0.1-2j, -np.inf+0j]" : "np.array([0.1, -np.inf]") + type);
  const Stored<Exec, T> empty(Dense<T>(0, 3));
  EXPECT_EQ(text(empty.view(), Notation::Matlab), in_matlab("zeros(0, 3)"));
  EXPECT_EQ(text(empty.view(), Notation::NumPy), "np.zeros((0, 3)" + type);
}

}  // namespace
}  // namespace gabbro::test
