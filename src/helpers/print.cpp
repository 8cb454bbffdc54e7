// A matrix as an expression of MATLAB or NumPy, with no more digits than give its values back.
#include <cmath>
#include <gabbro/detail/entries.hpp>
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
std::string row_of(const Matrix<const T>& a, Index i, Notation notation) {
  std::string text;
  for (Index j = 0; j < a.cols; ++j) text += (j > 0 ? ", " : "") + spelled(a(i, j), notation);
  return text;
}

}  // namespace

template <class T>
void print(std::ostream& out, Matrix<const T> a, bool is_vector, Notation notation) {
  const auto write = [&](const std::string& text) {
    out.write(text.data(), static_cast<std::streamsize>(text.size()));
  };
  const bool is_single = sizeof(Real<T>) == 4;
  const std::string extents = std::to_string(a.rows) + ", " + std::to_string(a.cols);
  if (notation == Notation::Matlab) {
    write(is_single ? "single(" : "");
    if (a.empty()) write("zeros(" + extents + ")");
    for (Index i = 0; !a.empty() && i < a.rows; ++i)
      write((i == 0 ? "[" : " ") + row_of(a, i, notation) + (i + 1 < a.rows ? ";\n" : "]"));
    return write(is_single ? ")\n" : "\n");
  }
  if (is_vector) {
    write("np.array([" + row_of(a.transposed(), 0, notation) + "]");
  } else if (a.empty()) {
    write("np.zeros((" + extents + ")");
  } else {
    for (Index i = 0; i < a.rows; ++i)
      write((i == 0 ? "np.array([[" : "          [") + row_of(a, i, notation) +
            (i + 1 < a.rows ? "],\n" : "]]"));
  }
  write(std::string(", dtype=np.") + (is_complex<T> ? "complex" : "float") + std::to_string(8 * sizeof(T)) +
        ")\n");
}

template void print(std::ostream&, Matrix<const float>, bool, Notation);
template void print(std::ostream&, Matrix<const double>, bool, Notation);
template void print(std::ostream&, Matrix<const Kokkos::complex<float>>, bool, Notation);
template void print(std::ostream&, Matrix<const Kokkos::complex<double>>, bool, Notation);

}  // namespace gabbro::detail
