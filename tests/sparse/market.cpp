// Matrices to Matrix Market files and back.
#include <sys/resource.h>

#include <csignal>
#include <locale>

#include "folder.hpp"
#include "support.hpp"

namespace gabbro::test {
namespace {

using Field = sparse::MarketHeader::Field;
using Symmetry = sparse::MarketHeader::Symmetry;

GABBRO_SUITE(MarketFiles, EveryScalar);

template <class Exec, class T>
Dense<T> read_dense(const Exec& exec, const std::string& path) {
  const auto view =
      sparse::read_matrix_market<Kokkos::View<T**, Kokkos::LayoutRight, typename Exec::memory_space>>(exec,
                                                                                                      path);
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return Dense<T>(host.extent_int(0), host.extent_int(1)).map([&](int i, int j, T /*zero*/) {
    return host(i, j);
  });
}

struct CommaPoint : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

TYPED_TEST(MarketFiles, ReadBackToTheSameBitsInAnyLocale) {
  GABBRO_CASE;
  using Limits = std::numeric_limits<Real<T>>;
  const Folder folder;
  std::mt19937_64 bits(1);
  const auto any = [&] {
    Real<T> x = Limits::quiet_NaN();
    while (std::isnan(x)) {
      const std::uint64_t word = bits();
      std::memcpy(&x, &word, sizeof(x));
    }
    return x;
  };
  auto a = Dense<T>(1200, 3).map([&](int /*i*/, int /*j*/, T /*zero*/) { return scalar<T>(any(), any()); });
  int i = 0;
  for (const double x : {-0.0, double{Limits::denorm_min()}, double{Limits::max()}, -HUGE_VAL, 7.038531e-26})
    a(i++, 0) = scalar<T>(x, x);

  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new CommaPoint));
  const Stored<Exec, T> stored(a, Storage::Scattered);
  const auto csr = sparse::to_csr(exec, stored.view());
  for (const auto& path : {folder / "a.mtx", folder / "a.mtx.gz"}) {
    sparse::write_matrix_market(exec, path, stored.view());
    EXPECT_TRUE(std::equal(a.entries.begin(), a.entries.end(),
                           read_dense<Exec, T>(exec, path).entries.begin(), same_bits<T>));
    sparse::write_matrix_market(exec, path, csr);
    const auto back = sparse::read_matrix_market<sparse::Csr<T, Exec>>(exec, path);
    EXPECT_EQ(fetched(back.graph.entries), fetched(csr.graph.entries));
    EXPECT_EQ(fetched(back.values), fetched(csr.values));
  }
  std::locale::global(before);
  EXPECT_EQ(text_of(folder / "a.mtx.gz").substr(0, 2), "\x1f\x8b");
}

TYPED_TEST(MarketFiles, KeepEachFieldAndSymmetry) {
  GABBRO_CASE;
  const Folder folder;
  const std::string path = folder / "a.mtx";
  const auto g = scattered<T>(20, 20, 4);
  for (const Symmetry symmetry : {Symmetry::Symmetric, Symmetry::SkewSymmetric, Symmetry::Hermitian}) {
    const auto a = g.map([&](int i, int j, T x) {
      return symmetry == Symmetry::SkewSymmetric
                 ? x - g(j, i)
                 : x + detail::conjugate_if(symmetry == Symmetry::Hermitian, g(j, i));
    });
    sparse::write_matrix_market(exec, path, csr_of<Exec>(a), {{}, symmetry});
    EXPECT_TRUE(equal(read_dense<Exec, T>(exec, path), a));
    sparse::write_matrix_market(exec, path, Stored<Exec, T>(a).view(), {{}, symmetry});
    EXPECT_EQ(sparse::MatrixMarketFile(path).header().entries,
              symmetry == Symmetry::SkewSymmetric ? 190 : 210);
    EXPECT_TRUE(equal(dense_of(exec, sparse::read_matrix_market<sparse::Ell<T, Exec>>(exec, path)), a));
  }
  const auto small = csr_of<Exec>(Dense<T>{{0, 1e9}, {1e9, -2}});
  sparse::write_matrix_market(exec, path, small, {Field::Integer, Symmetry::Symmetric});
  EXPECT_EQ(text_of(path),
            "%%MatrixMarket matrix coordinate integer symmetric\n2 2 2\n2 1 1000000000\n2 2 -2\n");
  sparse::write_matrix_market(exec, path, small, {Field::Pattern});
  EXPECT_EQ(text_of(path), "%%MatrixMarket matrix coordinate pattern general\n2 2 3\n1 2\n2 1\n2 2\n");
}

TYPED_TEST(MarketFiles, SortAndSumEntries) {
  GABBRO_CASE;
  const Folder folder;
  const std::string path =
      folder.file("%%MatrixMarket matrix coordinate real general\n3 1 4\n3 1 1\n1 1 0\n3 1 2\n3 1 4\n");
  const auto a = sparse::read_matrix_market<sparse::Csr<T, Exec>>(exec, path);
  EXPECT_EQ(fetched(a.graph.row_map), (std::vector<Index>{0, 1, 1, 2}));
  EXPECT_EQ(fetched(a.values), (std::vector<T>{0, 7}));
  EXPECT_EQ(fetched(sparse::read_matrix_market<Vector<Exec, T>>(exec, path)), (std::vector<T>{0, 0, 7}));

  folder.file("%%MatrixMarket matrix coordinate complex general\n3 3000000000 0\n");
  EXPECT_TRUE(refuses([&] { void(sparse::read_matrix_market<Vector<Exec, T>>(exec, path)); },
                      path + ":2: the matrix is 3 x 3000000000, but a vector has one column"));
  EXPECT_TRUE(
      refuses([&] { void(sparse::read_matrix_market<sparse::Csr<T, Exec>>(exec, path)); },
              path + ":2: the matrix is 3 x 3000000000, which is more than 32-bit indices can count"));
  folder.file("%%MatrixMarket matrix array complex general\n1 1\n1 2\n");
  EXPECT_EQ(refuses([&] { read_dense<Exec, T>(exec, path); },
                    path + ":1: the matrix is complex, but is being read into a real type"),
            !is_complex<T>);
}

TYPED_TEST(MarketFiles, LeaveTheOldFileIfWritingFails) {
  GABBRO_CASE;
  const Folder folder;
  const std::string path = folder.file("old");
  const auto a = csr_of<Exec>(Dense<T>{{1, 0.5}, {0, 1}});
  const std::string start = "gabbro::sparse::write_matrix_market: A is to be written as ";
  EXPECT_TRUE(refuses(
      [&] {
        sparse::write_matrix_market(exec, path, a, {{}, Symmetry::Symmetric});
      },
      start + "symmetric, but its entry (1, 2), counted from 1, does not fit that"));
  EXPECT_TRUE(refuses([&] { sparse::write_matrix_market(exec, path, a, {Field::Integer}); },
                      start + "integer, but its entry (1, 2), counted from 1, does not fit that"));
  EXPECT_TRUE(refuses([&] { sparse::write_matrix_market(exec, folder / "no/a", a); },
                      folder / "no/a: it cannot be written: No such file or directory"));

  // The system refuses the bytes halfway, as a full disk does.
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small{1000, limit.rlim_max};
  const auto large = csr_of<Exec>(random<T>(100, 100));
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const auto result = refuses([&] { sparse::write_matrix_market(exec, path, large); },
                              path + ": it cannot be written: File too large");
  setrlimit(RLIMIT_FSIZE, &limit), std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(result);
  EXPECT_EQ(text_of(path), "old");
  EXPECT_EQ(folder.size(), 1);
}

}  // namespace
}  // namespace gabbro::test
