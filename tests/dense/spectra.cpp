// The matrices of the STCollection (Marques, Voemel, Demmel and Parlett, 2008), if they are at
// hand.
#include "support/spectra.hpp"

#include <filesystem>
#include <fstream>

namespace gabbro::test::for_spectra {
namespace {

GABBRO_SUITE(Spectra, EveryScalar);

/// A file holds n, and then n lines of index, diagonal element and the element beside it. Float gets the
/// matrix scaled into its range.
template <class R>
std::pair<Dense<R>, Dense<R>> read(const std::filesystem::path& path) {
  std::ifstream file(path);
  int n = 0;
  file >> n;
  Dense<double> numbers(3, n);
  for (double& x : numbers.entries) {
    std::string word;
    file >> word;
    std::replace(word.begin(), word.end(), 'D', 'E');
    x = std::strtod(word.c_str(), nullptr);
  }
  EXPECT_TRUE(file && n > 0) << "it cannot be read";
  const double largest = placed(numbers, 2, n, -1).largest(),
               scale = sizeof(R) == 8 || largest == 0 ? 1 : largest;
  const auto row = [&](int k, int count) {
    return Dense<R>(count, 1).map(
        [&](int i, int /*j*/, R /*zero*/) { return static_cast<R>(numbers(k, i) / scale); });
  };
  return {row(1, n), row(2, std::max(n - 1, 0))};
}

/// The files whose names start with B_ are upper bidiagonal, and the others symmetric.
std::vector<std::filesystem::path> files() {
  const char* folder = std::getenv("GABBRO_TEST_SPECTRA");
  if (folder == nullptr || *folder == 0) return {};
  std::vector<std::filesystem::path> paths(
      std::filesystem::directory_iterator(std::filesystem::path(folder) / "tridiagonal"), {});
  EXPECT_FALSE(paths.empty());
  return paths;
}
bool is_bidiagonal(const std::filesystem::path& path) { return path.filename().string().rfind("B_", 0) == 0; }

TYPED_TEST(Spectra, EigenpairsAsTheyAreAndTurnedAtRandom) {
  GABBRO_CASE;
  using R = Real<T>;
  if (files().empty()) GTEST_SKIP() << "GABBRO_TEST_SPECTRA is not set";
  for (const auto& path : files()) {
    if (is_bidiagonal(path)) continue;
    SCOPED_TRACE(path.filename().string());
    const auto [d, e] = read<R>(path);
    const auto t = tridiagonal<T>(d, e), dense = turned_at_random(t);
    const Stored<Exec, R> w(d), values(d), beside(e);
    const Stored<Exec, T> z(t);
    EXPECT_EQ(stedc(exec, w.vector(), beside.vector(), z.view()), 0);
    EXPECT_EQ(sterf(exec, values.vector(), beside.vector()), 0);
    EXPECT_TRUE(are_eigenvectors(z.fetch(), w.fetch(), t));
    EXPECT_TRUE(agrees(values.fetch(), w.fetch(), d.rows));

    const Infos<Exec> info;
    for (const auto stages : {detail::Stages::One, detail::Stages::Two}) {
      const Stored<Exec, T> a(dense);
      const detail::Eigenproblem<T> problem{Uplo::Lower, a.shape().first.as_input(), 0, {}, {}, stages};
      detail::heevdx(detail::ContextFor(exec), Job::Vectors, Range::all(), problem, w.shape().first,
                     z.shape().first, info.all().data());
      EXPECT_EQ(info.fetch()[0], 0);
      EXPECT_TRUE(are_eigenvectors(z.fetch(), w.fetch(), dense));
      EXPECT_TRUE(agrees(values.fetch(), w.fetch(), d.rows));
    }
  }
}

TYPED_TEST(Spectra, SingularTripletsAsTheyAreAndTurnedAtRandom) {
  GABBRO_CASE;
  if (files().empty()) GTEST_SKIP() << "GABBRO_TEST_SPECTRA is not set";
  for (const auto& path : files()) {
    SCOPED_TRACE(path.filename().string());
    const auto [d, e] = read<Real<T>>(path);
    const auto given = tridiagonal<T>(d, e).triangle(is_bidiagonal(path) ? Uplo::Upper : Uplo::General, T(0));
    const Stored<Exec, Real<T>> s(d), values(d), beside(e);
    const Stored<Exec, T> u(given), vh(given);
    if (is_bidiagonal(path)) {
      EXPECT_EQ(bdsdc(exec, Uplo::Upper, s.vector(), beside.vector(), u.view(), vh.view()), 0);
      EXPECT_TRUE(is_svd_of(u.fetch(), s.fetch(), vh.fetch(), given));
    }
    for (const auto& dense : {given, turned_on_both_sides(given)}) {
      const Stored<Exec, T> a(dense);
      EXPECT_EQ(gesvd(exec, a.view(), s.vector(), u.view(), vh.view()), 0);
      EXPECT_EQ(gesvd(exec, a.view(), values.vector()), 0);
      EXPECT_TRUE(is_svd_of(u.fetch(), s.fetch(), vh.fetch(), dense));
      EXPECT_TRUE(agrees(values.fetch(), s.fetch(), d.rows));
    }
  }
}

}  // namespace
}  // namespace gabbro::test::for_spectra
