// Outputs that share elements with other arguments, and blocks of one array that do not.
#include <random>
#include <set>

#include "support/batches.hpp"

namespace gabbro::test {
namespace {

using detail::Band;
using detail::Footprint;

std::set<Index> bytes_of(const Footprint& a) {
  std::set<Index> bytes;
  for (Index e = 0; e < a.rows.extent * a.cols.extent * a.matrices.extent; ++e) {
    const Index i = e % a.rows.extent, j = e / a.rows.extent % a.cols.extent,
                b = e / a.rows.extent / a.cols.extent;
    if (i - j < a.band.lowest || i - j > a.band.highest) continue;
    for (Index byte = 0; byte < a.element_size; ++byte)
      bytes.insert(a.address + i * a.rows.stride + j * a.cols.stride + b * a.matrices.stride + byte);
  }
  return bytes;
}

/// Of memory that need not exist.
Footprint footprint(Index start, Footprint::Axis rows, Footprint::Axis cols, Band band = Band(),
                    Footprint::Axis matrices = {1, 0}, Index size = 8) {
  Footprint a("a", static_cast<double*>(nullptr));
  a.address = start * size, a.element_size = size, a.band = band;
  a.rows = {rows.extent, rows.stride * size}, a.cols = {cols.extent, cols.stride * size};
  a.matrices = {matrices.extent, matrices.stride * size};
  return a;
}

TEST(Footprints, OverlapExactlyIfTheyShareAByte) {
  std::mt19937 bits(1);
  const auto from = [&](Index low, Index high) {
    return low + static_cast<Index>(bits() % (high - low + 1));
  };
  const auto some_footprint = [&](Index reach) {
    const auto axis = [&](Index longest) { return Footprint::Axis{from(1, longest), from(-reach, reach)}; };
    const Band band = Band::of(static_cast<Uplo>(from(0, 2)), static_cast<Diag>(from(0, 1)));
    Footprint a = footprint(from(0, reach), {}, {}, band, {}, Index{1} << from(0, 2));
    const auto in_bytes = [&](Footprint::Axis x) {
      return Footprint::Axis{x.extent, x.stride * a.element_size};
    };
    a.rows = in_bytes(axis(6)), a.cols = in_bytes(axis(6)), a.matrices = in_bytes(axis(3));
    if (from(0, 50) == 0) a.cols.extent = 0;
    return a;
  };
  const int trials = 20000;
  int overlapping = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const Index reach = Index{2} << trial % 9;
    const Footprint a = some_footprint(reach), b = some_footprint(reach);
    const auto in_a = bytes_of(a), in_b = bytes_of(b);
    const bool share = std::any_of(in_a.begin(), in_a.end(), [&](Index x) { return in_b.count(x) > 0; });
    ASSERT_EQ(overlap(a, b), share) << trial;
    ASSERT_EQ(overlap(b, a), share) << trial;
    overlapping += share ? 1 : 0;
  }
  EXPECT_TRUE(overlapping > trials / 4 && overlapping < 3 * trials / 4) << overlapping;
}

// A search through the elements, or even the columns, of these would not end in time.
TEST(Footprints, OfHugeArraysAreToldApartAtOnce) {
  const Index n = Index{1} << 26, ld = 4 * n + 1;
  const auto block = [&](Index i, Index j, Index down = 1, Index across = 1, Band band = Band()) {
    return footprint(i + j * ld, {n, down}, {n, across * ld}, band);
  };
  const auto interleaved = [&](Index first) { return footprint(first, {99, ld}, {99, 99 * ld}, {}, {n, 1}); };
  for (int turn = 0; turn < 1000; ++turn) {
    ASSERT_FALSE(overlap(block(0, 0), block(n, turn)));
    ASSERT_TRUE(overlap(block(0, 0), block(n - 1, n - 1)));
    ASSERT_FALSE(overlap(block(0, 0, 1, 2), block(turn, 1, 1, 2)));
    ASSERT_FALSE(overlap(block(0, 0, 2, 1), block(1, turn, 2, 1)));
    ASSERT_FALSE(overlap(block(0, 0, 1, 4), block(turn, 1, 1, 6)));
    ASSERT_TRUE(overlap(block(0, 0, 1, 2), block(turn, 1, 1, 3)));
    ASSERT_FALSE(overlap(interleaved(turn), interleaved(n + turn)));
    ASSERT_TRUE(overlap(interleaved(turn), interleaved(n + turn - 1)));
  }
  const Band lower = Band::of(Uplo::Lower);
  EXPECT_FALSE(overlap(block(n, 0, 1, 1, lower), block(n / 3, n / 3)));
  EXPECT_TRUE(overlap(block(n, 0, 1, 1, lower), block(n / 3 + 1, n / 3)));
}

GABBRO_SUITE(Overlap, OneScalar);

TYPED_TEST(Overlap, IsRefusedAndNothingIsWritten) {
  GABBRO_CASE;
  const Stored<Exec, T> stored(random<T>(5, 10));
  const auto block = [&](int i, int j) {
    return Kokkos::subview(stored.view(), std::pair(i, i + 4), std::pair(j, j + 4));
  };
  const auto a = block(0, 0), shifted = block(1, 1), apart = block(0, 6);
  const auto column = Kokkos::subview(a, Kokkos::ALL, 0), last = Kokkos::subview(apart, Kokkos::ALL, 3);
  const Kokkos::View<int*, typename Exec::memory_space> ipiv("ipiv", 4);
  const Kokkos::View<int**, typename Exec::memory_space> ipivs(ipiv.data(), 1, 4);
  const auto as = batched::strided(a.data(), 4, 4, 5, 0, 1);
  const auto array = to_device<Exec>(std::vector{reinterpret_cast<std::uintptr_t>(a.data())});
  const auto pointed = batched::pointers(reinterpret_cast<T**>(array.data()), 4, 4, 5, 1);
  const auto ns = to_device<Exec>(std::vector{4});
  const auto varying = batched::variable(as, ns, ns);
  const Infos<Exec> infos(1);
  const Op n = Op::NoTrans;
  const Uplo lower = Uplo::Lower;
  const Side left = Side::Left;
  const Diag unit = Diag::Unit;
  const auto says = [](const std::string& output, const std::string& other,
                       const std::function<void()>& call) {
    EXPECT_TRUE(
        refuses(call, "gabbro::" + output + " is written, so it must not share elements with " + other))
        << output;
  };
  says("gemm: C", "A", [&] { gemm(exec, n, n, 1, a, apart, 0, a); });
  says("gemm: C", "B", [&] { gemm(exec, n, n, 1, apart, a, 0, shifted); });
  says("gemv: y", "x", [&] { gemv(exec, n, 1, a, last, 0, last); });
  says("herk: C", "A", [&] { herk(exec, lower, n, 1, a, 0, shifted); });
  says("symm: C", "B", [&] { symm(exec, left, lower, 1, apart, a, 0, a); });
  says("syr2k: C", "B", [&] { syr2k(exec, lower, n, 1, apart, a, 0, a); });
  says("trsm: B", "A", [&] { trsm(exec, left, lower, n, unit, 1, a, shifted); });
  says("trmm: B", "A", [&] { trmm(exec, left, lower, n, unit, 1, a, a); });
  says("trsv: x", "A", [&] { trsv(exec, lower, n, unit, a, column); });
  says("posv: B", "A", [&] { std::ignore = posv(exec, lower, a, column); });
  says("hegst: A", "B", [&] { hegst(exec, 1, lower, a, a); });
  says("getrf: info", "ipiv", [&] { getrf(exec, a, ipiv, Kokkos::subview(ipiv, 3)); });
  says("getrs: B", "A", [&] { getrs(exec, n, a, ipiv, shifted); });
  says("sysv: B", "A", [&] { std::ignore = sysv(exec, lower, a, ipiv, column); });
  says("geqrf: tau", "A", [&] { geqrf(exec, a, column); });
  says("ormqr: C", "A", [&] { ormqr(exec, left, n, a, last, column); });
  says("ormhr: C", "A", [&] { ormhr(exec, left, n, 1, 4, a, last, column); });
  says("ormbr: C", "A", [&] { ormbr(exec, Vect::Q, left, n, a, last, column); });
  says("gels: B", "A", [&] { std::ignore = gels(exec, n, a, column); });
  says("trtri_diag: invA", "A", [&] { trtri_diag(exec, lower, unit, a, a); });
  says("lacpy: B", "A", [&] { lacpy(exec, lower, a, shifted); });
  says("geadd: B", "A", [&] { geadd(exec, 1, a, 1, shifted); });
  says("copy: B", "A", [&] { copy(exec, a, shifted); });
  says("transpose: B", "A", [&] { transpose(exec, a, shifted); });
  says("batched::gemm: Cs", "op(As)", [&] { batched::gemm(exec, n, n, 1, as, as, 0, as); });
  says("batched::potrs: Bs", "As", [&] { batched::potrs(exec, lower, pointed, pointed); });
  says("batched::posv: Bs", "As", [&] { batched::posv(exec, lower, varying, varying, infos.all()); });
  says("batched::potrf: infos", "the sizes", [&] { batched::potrf(exec, lower, varying, ns); });
  says("batched::getrf: infos", "ipivs",
       [&] { batched::getrf(exec, as, ipivs, Kokkos::subview(ipivs, Kokkos::ALL, 3)); });
  EXPECT_TRUE(equal(stored.fetch(), random<T>(5, 10)));
  EXPECT_EQ(infos.fetch(), Infos<Exec>(1).fetch());

  const Kokkos::View<T**, Kokkos::HostSpace> on_host("A", 4, 4);
  says("offload::potrs: B", "A", [&] { offload::potrs(exec, lower, on_host, on_host); });
  const multi::Matrix<T, Exec> dealt(exec, 4, 4, multi::Deal::Rows);
  says("multi::potrs: B", "A", [&] { multi::potrs(exec, lower, dealt, dealt); });
}

TYPED_TEST(Overlap, LeavesOutWhatIsNotTouched) {
  GABBRO_CASE;
  const Stored<Exec, T> stored(Dense<T>{{1, 5, 1}, {2, 3, 6}, {7, 7, 7}});
  const auto block = [&](int i, int j, int rows, int cols) {
    return Kokkos::subview(stored.view(), std::pair(i, i + rows), std::pair(j, j + cols));
  };
  // B holds the unit diagonal's last element, and the other triangle.
  trsm(exec, Side::Left, Uplo::Lower, Op::NoTrans, Diag::Unit, 1, block(0, 0, 2, 2), block(0, 1, 2, 2));
  EXPECT_TRUE(equal(stored.fetch(), Dense<T>{{1, 5, 1}, {2, -7, 4}, {7, 7, 7}}));
  const auto all = stored.view();
  gemm(exec, Op::NoTrans, Op::NoTrans, 0, all, all, 2, all);
  geadd(exec, 1, all, 0.5, all), lacpy(exec, Uplo::Upper, all, all), copy(exec, all, all);
  EXPECT_TRUE(equal(stored.fetch(), Dense<T>{{3, 15, 3}, {6, -21, 12}, {21, 21, 21}}));

  const Stored<Exec, T> batch(Matrices<T>{{{1, 2}, {3, 4}}, {{0, 0}, {0, 0}}}, Storage::Interleaved);
  const auto one = [&](int b) {
    return Kokkos::subview(batch.views(), std::pair(b, b + 1), Kokkos::ALL, Kokkos::ALL);
  };
  batched::gemm(exec, Op::NoTrans, Op::NoTrans, 1, one(0), one(0), 0, one(1));
  EXPECT_TRUE(equal(batch.fetch_all()[1], Dense<T>{{7, 10}, {15, 22}}));
}

}  // namespace
}  // namespace gabbro::test
