// The matrix kinds of --matrix.
#include "file.hpp"
#include "wide.hpp"

namespace gabbro::tester {
namespace {

using Entries = MatrixKind::Entries;
using Spectrum = MatrixKind::Spectrum;
using Reals = Kokkos::View<double*, Exec::memory_space>;
constexpr double pi = 3.14159265358979323846;

/// n values from 1 down to 1 / condition.
Reals make_spectrum(Spectrum spectrum, Index n, double condition) {
  Reals values("spectrum", n);
  Kokkos::parallel_for(
      "gabbro-tester::spectrum", Range(0, n), KOKKOS_LAMBDA(Index k) {
        double t = n > 1 ? static_cast<double>(k) / static_cast<double>(n - 1) : 0;
        if (t > 0 && t < 1 && spectrum == Spectrum::LogRandom) t = uniform(k, 60);
        if (t > 0 && t < 1 && spectrum == Spectrum::OneLarge) t = 1;
        if (t > 0 && t < 1 && spectrum == Spectrum::OneSmall) t = 0;
        values(k) = spectrum == Spectrum::Arithmetic ? 1 - t + t / condition : std::pow(condition, -t);
      });
  return values;
}

/// The c for which c(|i - j|) + c(i + j + 1) is the matrix with these eigenvalues and the cosine
/// transform's eigenvectors: a dense matrix with a known spectrum in O(n^2) operations.
Reals cosine_series(const Reals& values) {
  const auto n = static_cast<Index>(values.size());
  Reals series("series", 2 * n);
  Kokkos::parallel_for(
      "gabbro-tester::series", Range(0, 2 * n), KOKKOS_LAMBDA(Index d) {
        double sum = values(0) / 2;
        for (Index k = 1; k < n; ++k)
          sum += values(k) * std::cos(pi * static_cast<double>(k * d % (2 * n)) / static_cast<double>(n));
        series(d) = sum / static_cast<double>(n);
      });
  return series;
}

template <class T>
struct Entry {
  Batch<T> batch;
  Entries entries;
  Role role;
  bool dominant;
  double scale;
  int seed;
  Index order;
  Reals spectrum, series;

  KOKKOS_FUNCTION double draw(Index position, int stream) const {
    const double u = uniform(position, seed + stream);
    if (entries == Entries::Normal)
      return std::sqrt(-2 * std::log(u)) * std::cos(2 * pi * uniform(position, seed + stream + 1));
    return entries == Entries::Uniform ? u : 2 * u - 1;
  }

  KOKKOS_FUNCTION Wide random(Index b, Index i, Index j) const {
    const bool is_mirrored = role == Role::PositiveDefinite && i < j;
    const Index position =
        (b * batch.first.cols + (is_mirrored ? i : j)) * batch.first.rows + (is_mirrored ? j : i);
    const bool is_real = !is_complex<T> || (role == Role::PositiveDefinite && i == j);
    const Wide x(draw(position, 0), is_real ? 0 : (is_mirrored ? -1 : 1) * draw(position, 2));
    // Dominance comes from shrinking the rest, so that it holds for a unit diagonal too.
    return !dominant ? x : i == j ? x / 8.0 + 2.0 : x / (2.0 * static_cast<double>(order));
  }

  KOKKOS_FUNCTION Wide phase(Index b, Index i, int stream) const {
    const double u = uniform(b * order + i, seed + stream);
    return is_complex<T> ? Wide(std::cos(2 * pi * u), std::sin(2 * pi * u)) : Wide(u < 0.5 ? -1 : 1, 0);
  }

  KOKKOS_FUNCTION Wide value(Index b, Index i, Index j) const {
    if (entries <= Entries::Normal) return random(b, i, j);
    if (entries == Entries::Zero) return 0.0;
    if (entries == Entries::Identity) return i == j ? 1.0 : 0.0;
    if (entries == Entries::Diagonal) return i == j ? spectrum(i) : 0.0;
    if (role == Role::Triangular) return random(b, i, j) * spectrum(i);
    const bool is_hermitian = entries == Entries::Hermitian || role == Role::PositiveDefinite;
    const double x = series(i < j ? j - i : i - j) + series(i + j + 1);
    return is_hermitian && i == j ? Wide(x)
                                  : x * phase(b, i, 0) * Kokkos::conj(phase(b, j, is_hermitian ? 0 : 1));
  }

  KOKKOS_FUNCTION void operator()(Index b, Index i, Index j) const {
    batch.uniform(b)(i, j) = narrow<T>(scale * value(b, i, j));
  }
};

}  // namespace

template <class T>
void generate(const Batch<T>& batch, const MatrixKind& kind, Role role, int seed) {
  using Limits = std::numeric_limits<Real<T>>;
  const MatrixKind used = role == Role::Plain ? MatrixKind() : kind;
  if (!used.file.empty()) return load(batch, used.file);
  const Index order = std::max(batch.first.rows, batch.first.cols);
  const double scale = used.scale == MatrixKind::Scale::Small   ? std::sqrt(Limits::min())
                       : used.scale == MatrixKind::Scale::Large ? std::sqrt(Limits::max())
                                                                : 1;
  Entry<T> entry{batch, used.entries, role, used.dominant || role >= Role::Dominant, scale, 4 * seed,
                 order, {},           {}};
  if (used.has_spectrum()) {
    entry.spectrum =
        make_spectrum(used.spectrum, order, used.condition.value_or(1 / std::sqrt(Limits::epsilon())));
    entry.series = cosine_series(entry.spectrum);
  }
  for_each_entry(batch, entry);
  Kokkos::fence();
}

#define INSTANTIATE(T) template void generate(const Batch<T>&, const MatrixKind&, Role, int);
GABBRO_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

}  // namespace gabbro::tester
