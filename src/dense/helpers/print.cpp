// A matrix as an expression of MATLAB or NumPy, with no more digits than give its values back.
#include <cmath>
#include <gabbro/detail/entries/helpers.hpp>
#include <iomanip>
#include <sstream>

namespace gabbro::detail {
namespace {

template <class R>
std::string spelled(R x, Notation notation) {
  const bool is_matlab = notation == Notation::Matlab;
  if (std::isnan(x)) return is_matlab ? "NaN" : "np.nan";
  if (std::isinf(x)) return std::string(x < 0 ? "-" : "") + (is_matlab ? "Inf" : "np.inf");
  if (x == 0 && std::signbit(x)) return "-0.0";  // Python's integers have no such sign.
  for (int digits = std::numeric_limits<R>::digits10;; ++digits) {
    std::stringstream text;
    text.imbue(std::locale::classic());
    text << std::setprecision(digits) << x;
    R again = 0;
    if (digits == std::numeric_limits<R>::max_digits10 || (text >> again && again == x)) return text.str();
  }
}

template <class R>
std::string spelled(const Kokkos::complex<R>& x, Notation notation) {
  const std::string real = spelled(x.real(), notation);
  const std::string imaginary = spelled(x.imag(), notation);
  if (!std::isfinite(x.imag())) return "complex(" + real + "," + imaginary + ")";
  return real + (imaginary[0] == '-' ? "" : "+") + imaginary + (notation == Notation::Matlab ? "i" : "j");
}

template <class T>
void write_rows(std::ostream& out, const Matrix<const T>& a, const char* between, Notation notation) {
  for (Index i = 0; i < a.rows; ++i) {
    out << (i > 0 ? between : "");
    for (Index j = 0; j < a.cols; ++j) out << (j > 0 ? ", " : "") << spelled(a(i, j), notation);
  }
}

}  // namespace

template <class T>
void print(std::ostream& out, Matrix<const T> a, bool is_vector, Notation notation) {
  // Numbers are written as text, so that the stream's locale and format have no say.
  const std::string extents = std::to_string(a.rows) + ", " + std::to_string(a.cols);
  const auto enclose = [&](const char* opening, const Matrix<const T>& x, const char* between,
                           const char* closing) {
    out << opening, write_rows(out, x, between, notation), out << closing;
  };
  out.width(0);
  if (notation == Notation::Matlab) {
    const bool is_single = sizeof(Real<T>) == 4;
    out << (is_single ? "single(" : "");
    a.empty() ? void(out << "zeros(" << extents << ")") : enclose("[", a, ";\n ", "]");
    out << (is_single ? ")\n" : "\n");
    return;
  }
  if (is_vector) {
    enclose("np.array([", a.transposed(), "", "]");
  } else if (a.empty()) {
    out << "np.zeros((" << extents << ")";
  } else {
    enclose("np.array([[", a, "],\n          [", "]]");
  }
  out << ", dtype=np." << (is_complex<T> ? "complex" : "float") << std::to_string(8 * sizeof(T)) << ")\n";
}

template void print(std::ostream&, Matrix<const float>, bool, Notation);
template void print(std::ostream&, Matrix<const double>, bool, Notation);
template void print(std::ostream&, Matrix<const Kokkos::complex<float>>, bool, Notation);
template void print(std::ostream&, Matrix<const Kokkos::complex<double>>, bool, Notation);

}  // namespace gabbro::detail
