// Seeded random cases: their shapes, layouts, conditioning and scales.
#pragma once

#include <charconv>
#include <support/factors.hpp>
#include <support/orthogonal.hpp>

namespace gabbro::test {

/// A whole number from the environment.
inline int setting(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  if (text == nullptr || *text == '\0') return otherwise;
  int value = 0;
  const char* end = text + std::strlen(text);
  if (std::from_chars(text, end, value).ptr == end && value >= 1) return value;
  throw std::invalid_argument(std::string(name) + " is '" + text + "' but must be a whole number from 1 up");
}

/// The choices of one case. It uses none of the standard distributions, which differ between libraries.
class Draw {
 public:
  explicit Draw(unsigned seed) : bits_(seed) {}

  int from(int least, int most) { return least + static_cast<int>(bits_() % (most - least + 1)); }
  bool either() { return from(0, 1) == 1; }
  template <class Values>
  auto one_of(const Values& values) {
    return values[from(0, static_cast<int>(values.size()) - 1)];
  }

  /// Small, beside a multiple of 16, or anything. It is at least 1.
  int order(int most = 200) {
    const int kind = from(0, 2);
    return std::min(kind == 0   ? from(1, 20)
                    : kind == 1 ? 16 * from(1, 12) + from(-1, 1)
                                : from(1, most),
                    most);
  }

  Placement placement() {
    const bool is_plain = either();
    return {either(), is_plain ? 1 : from(1, 3), either() ? 0 : from(1, 9), either() ? 0 : from(1, 5),
            from(0, 3) == 0};
  }

  template <class T>
  Dense<T> matrix(int m, int n) {
    return random<T>(m, n, bits_());
  }

  /// The base-2 logarithm of a condition number, at which LAPACK still factors any matrix of these orders.
  template <class T>
  int conditioning() {
    return either() ? from(0, 4) : from(0, std::numeric_limits<Real<T>>::digits - 10);
  }

  /// The base-2 logarithm of a scale. At the extremes, a rounding error of the smallest singular value
  /// would underflow, as in LAPACK's own tests.
  template <class T>
  int scale(int conditioning) {
    const int most = reach<T>(conditioning);
    return either() ? 0 : either() ? from(-most, most) : either() ? most : -most;
  }
  /// A second scale, whose ratio to the first is within reach too.
  template <class T>
  int scale_beside(int first, int conditioning) {
    const int most = reach<T>(conditioning);
    return std::clamp(scale<T>(conditioning), first - most, first + most);
  }

  /// With singular values that fall geometrically from 1 to 2^-conditioning.
  template <class T>
  Dense<T> general(int m, int n, int conditioning) {
    const auto u = graded(orthonormal<T>(m, std::min(m, n)), conditioning, false);
    return product(u, orthonormal<T>(n, u.cols), Op::NoTrans, Op::ConjTrans);
  }
  /// The same, and Hermitian or else complex symmetric. Its eigenvalues have both signs unless `is_definite`.
  template <class T>
  Dense<T> symmetric(int n, int conditioning, bool is_hermitian, bool is_definite) {
    const auto u = orthonormal<T>(n, n);
    const Op op = is_hermitian ? Op::ConjTrans : Op::Trans;
    return mirrored(product(graded(u, conditioning, !is_definite), u, Op::NoTrans, op), is_hermitian);
  }

 private:
  template <class T>
  static int reach(int conditioning) {
    using Limits = std::numeric_limits<Real<T>>;
    return -Limits::min_exponent - Limits::digits - conditioning;
  }

  template <class T>
  Dense<T> orthonormal(int m, int n) {
    auto q = matrix<T>(m, n);
    std::vector<T> tau(n);
    lapack::factor(Factorization::QR, q.raw(), tau.data());
    lapack::generate(Factorization::QR, q.raw(), tau.data(), n);
    return q;
  }

  template <class T>
  Dense<T> graded(const Dense<T>& u, int conditioning, bool has_signs) {
    std::vector<Real<T>> values(u.cols);
    for (int j = 0; j < u.cols; ++j) {
      const double size = std::exp2(-1.0 * conditioning * j / std::max(u.cols - 1, 1));
      values[j] = static_cast<Real<T>>(has_signs && either() ? -size : size);
    }
    return u.map([&](int /*i*/, int j, T x) { return x * values[j]; });
  }

  std::mt19937 bits_;
};

/// A times 2^exponent, which is exact unless it underflows.
template <class T>
Dense<T> scaled(const Dense<T>& a, int exponent) {
  return times(a, std::ldexp(1.0, exponent));
}

/// Calls check(draw) on the cases from GABBRO_TEST_SEED on, until one fails.
template <class Check>
void for_each_draw(const Check& check) {
  const int first = setting("GABBRO_TEST_SEED", 1), count = setting("GABBRO_TEST_DRAWS", 12);
  for (int i = 0; i < count && !testing::Test::HasFailure(); ++i) {
    const unsigned seed = static_cast<unsigned>(first) + i;
    SCOPED_TRACE("GABBRO_TEST_SEED=" + std::to_string(seed) + " GABBRO_TEST_DRAWS=1 repeats this");
    Draw draw(seed);
    check(draw);
  }
}

}  // namespace gabbro::test
