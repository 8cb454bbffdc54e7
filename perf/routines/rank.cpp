#include <numeric>

#include "../queried.hpp"
#include "../reflector_trial.hpp"
#include "../wide.hpp"

namespace gabbro::tester::for_rank {

GABBRO_LAPACK(geqp3, geqp3)
GABBRO_LAPACK(pstrf, pstrf)
GABBRO_LAPACK(gelsd, gelsd)
GABBRO_LAPACK(gelsy, gelsy)

/// Puts x in the first rows of a column.
template <class T>
void store(const Vectors& x, detail::Matrix<T> column) {
  Kokkos::parallel_for(
      "gabbro-tester::store", Range(0, static_cast<Index>(x.size())),
      KOKKOS_LAMBDA(Index i) { column(i, 0) = narrow<T>(x(i)); });
}

namespace {

template <class T>
constexpr double epsilon = std::numeric_limits<Real<T>>::epsilon();

bool permutes(Tau<int>& pivots) {
  const int* const first = pivots.fetched();
  std::vector<int> sorted(first, first + pivots.count()), all(sorted.size());
  std::sort(sorted.begin(), sorted.end()), std::iota(all.begin(), all.end(), 1);
  return sorted == all;
}

/// P x, where column j of P is column pivots[j] of the identity, counted from 1.
Vectors permuted(const std::vector<int>& pivots, const Vectors& x) {
  const auto given = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x);
  Vectors y("permuted", x.size());
  const auto moved = Kokkos::create_mirror_view(y);
  for (std::size_t j = 0; j < pivots.size(); ++j) moved(pivots[j] - 1) = given(j);
  Kokkos::deep_copy(y, moved);
  return y;
}

/// The magnitudes on the diagonal, which are real in both factorizations.
template <class T>
std::vector<double> diagonal_of(const Batch<T>& a) {
  const Index count = std::min(a.first.rows, a.first.cols);
  auto diagonal = whole(a.block(0, 0, count, count));
  diagonal.is_diagonal = true;
  const auto entries = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), diagonal * diagonal.signs());
  std::vector<double> sizes(count);
  for (Index i = 0; i < count; ++i) sizes[i] = std::abs(entries(i).real());
  return sizes;
}

/// That the first pivots descend. The norms that choose them are downdated, and keep only half their digits.
template <class T>
double pivots_residual(const std::vector<double>& pivots, Index count, Index terms) {
  double rise = 0;
  for (Index i = 1; i < count; ++i)
    rise = std::max(rise, pivots[i] - pivots[i - 1] * (1 + 10 * std::sqrt(epsilon<T>)));
  return count == 0 ? 0 : scaled_error<T>(rise, terms, pivots[0]);
}

template <class T>
void pivoted_qr(Trial<T>& trial) {
  const Index m = trial.size.m, n = trial.size.n, k = std::min(m, n), terms = std::max(m, n);
  auto& a = trial.matrix(m, n, Role::General);
  Tau<T> tau(k);
  Tau<int> jpvt(n);
  trial.describe({{"m", m}, {"n", n}}, qr_multiply_adds(m, n));

  trial.time([&] { geqp3(trial.exec, a.view(), jpvt.view(), tau.view()); },
             [&] {
               if (!permutes(jpvt)) return HUGE_VAL;
               const Reflectors<T> q{a.result(), tau.first(k)};
               const auto given = whole(a.original());
               const auto x = given.signs();
               return std::max({scaled_residual<T>(q.times(band_times(a.result(), -n, 0, x)),
                                                   given * permuted(jpvt.on_host, x), terms, given.norm()),
                                q.orthogonality(), pivots_residual<T>(diagonal_of(a.result()), k, terms)});
             });
  // To LAPACK, a pivot other than 0 fixes its column.
  trial.restore_vectors = [&] { jpvt.on_host.assign(n, 0); };
  trial.time_checked_lapack(
      [&] {
        return with_queried_work<T>(2 * n, [&](auto... work) {
          return xgeqp3<T>(m, n, a.on_host(), jpvt.on_host.data(), tau.on_host.data(), work..., lapack::info);
        });
      },
      vendor::both(jpvt.from_host(), tau.from_host()));
  trial.time_magma([&](auto magma, auto form) {
    return magma.geqp3(form, a.on_device(), jpvt.row.data(), tau.row.data());
  });
}

/// Of P^T A P = L L^H + the Schur complement, and that the factorization stopped no sooner than it should.
template <class T>
double pstrf_residual(Uplo uplo, const Operand<T>& a, const std::vector<int>& pivots, Index rank) {
  const Index n = a.original().first.rows;
  const auto given = symmetric(a.original(), uplo, true);
  auto l = cholesky_factor(a.result(), uplo);
  l.batch.first.cols = rank;
  const auto x = given.signs(), product = l * (l.with(Op::ConjTrans) * x);
  double left_out = 0;
  if (rank < n) {
    const auto schur = symmetric(a.result().block(rank, rank, n - rank, n - rank), uplo, true);
    const auto rest = std::make_pair(rank, n);
    const Vectors tail = Kokkos::subview(product, rest);
    Kokkos::deep_copy(tail, combine(1.0, tail, 1.0, schur * Vectors(Kokkos::subview(x, rest))));
    left_out = scaled_error<T>(schur.norm(Norm::Max), n * n, given.norm(Norm::Max));
  }
  return std::max(
      {scaled_residual<T>(permuted(pivots, product), given * permuted(pivots, x), n, given.norm()), left_out,
       pivots_residual<T>(diagonal_of(a.result()), rank, n)});
}

template <class T>
void pivoted_cholesky(Trial<T>& trial) {
  const Uplo uplo = trial.options.uplo;
  const Index n = trial.size.n;
  auto& a = trial.matrix(n, n, Role::PositiveDefinite);
  Tau<int> piv(n), rank(1), info(1);  // An info of 1 is no failure here.
  trial.describe({{"n", n}}, volume(n, n, n) / 6, uplo);

  trial.time(
      [&] {
        pstrf(trial.exec, uplo, a.view(), piv.view(), Truncation(), Kokkos::subview(rank.row, 0, 0),
              Kokkos::subview(info.row, 0, 0));
      },
      [&] {
        const int found = *rank.fetched();
        if (!permutes(piv) || found < 0 || found > n || *info.fetched() != (found < n ? 1 : 0))
          return HUGE_VAL;
        return pstrf_residual(uplo, a, piv.on_host, found);
      });
  trial.row.figures.emplace_back("rank", *rank.fetched());
  std::vector<Real<T>> work(2 * n + 1);
  trial.time_lapack(
      [&] {
        xpstrf<T>(uplo, n, a.on_host(), piv.on_host.data(), rank.on_host.data(), Real<T>(-1), work.data(),
                  lapack::info);
      },
      [&] {
        info.on_host[0] = rank.on_host[0] < n ? 1 : 0;  // which is no failure
        // LAPACK leaves no Schur complement. It is below the tolerance, so zeros stand for it.
        const auto factor = a.on_host();
        for (Index j = rank.on_host[0]; j < n; ++j)
          std::fill_n(factor.data + j * factor.ld + rank.on_host[0], n - rank.on_host[0], T(0));
        piv.from_host()(), rank.from_host()(), info.from_host()();
      });
}

/// Of the normal equations, and that X lies in the range of A^H, which makes its norm the least. The library
/// supplies the y of A^H y = x, and that equation is checked in turn.
template <class T>
double least_norm_residual(const Operand<T>& a, const Operand<T>& b, Index rank) {
  const auto given = whole(a.original()), adjoint = given.with(Op::ConjTrans);
  const Index m = given.batch.first.rows, n = given.batch.first.cols, nrhs = b.original().first.cols;
  if (rank == n) return gels_residual(given, b.result(), b.original());
  const auto solutions = whole(b.result().block(0, 0, n, nrhs)),
             sides = whole(b.original().block(0, 0, m, nrhs));
  const auto p = solutions.signs(), x = solutions * p;
  if (rank == 0 || solutions.reach() == 0)
    return given.norm() * sides.norm() + solutions.norm() == 0 ? 0 : HUGE_VAL;
  // Truncation changes A by up to max(m, n) roundings.
  const Index terms = std::max(m, n) * (rank < m ? std::max(m, n) : 1);
  const double size = given.norm() * solutions.reach() + sides.reach();
  const auto r = combine(1 / size, given * x, -1 / size, sides * p);
  const double of_equations =
      rank == m ? gels_residual(given, b.result(), b.original())
                : scaled_residual<T>(adjoint * r, Vectors("zeros", n), terms, adjoint.norm());

  const Exec exec;
  const Operand<T> turned(1, n, m, Layout::ColumnMajor, 1),
      column(1, std::max(m, n), 1, Layout::ColumnMajor, 1);
  detail::assign(detail::ContextFor(exec), detail::whole(adjoint.batch.first), turned.result().first);
  const auto unit_x = combine(1 / solutions.reach(), x, 0.0, x);
  store(unit_x, column.result().first);
  const Tau<Real<T>> s(std::min(m, n));
  if (gelsd(exec, turned.view(), column.view(), s.view(), epsilon<T>).info != 0) return HUGE_VAL;
  const auto y = whole(column.result().block(0, 0, m, 1));
  const Vectors one("one", 1);
  Kokkos::deep_copy(one, Wide(1));
  return std::max(of_equations,
                  scaled_residual<T>(adjoint * (y * one), unit_x, terms, adjoint.norm() * y.reach()));
}

template <class T>
void least_norm(Trial<T>& trial, bool by_svd) {
  const Index m = trial.size.m, n = trial.size.n, nrhs = trial.options.nrhs.value_or(1);
  const Index k = std::min(m, n), longer = std::max(m, n);
  auto& a = trial.matrix(m, n, Role::General);
  auto& b = trial.matrix(longer, nrhs);
  Tau<Real<T>> s(k);
  Tau<int> jpvt(n), rank(1);
  const auto info = trial.info();
  const auto rcond = static_cast<Real<T>>(static_cast<double>(longer) * epsilon<T>);
  trial.describe({{"m", m}, {"n", n}, {"nrhs", nrhs}},
                 qr_multiply_adds(m, n) + 2 * volume(m, n, nrhs) + (by_svd ? 2 * volume(k, k, k) / 3 : 0));

  trial.time(
      [&] {
        const auto found = Kokkos::subview(rank.row, 0, 0);
        by_svd ? gelsd(trial.exec, a.view(), b.view(), s.view(), rcond, found, info)
               : gelsy(trial.exec, a.view(), b.view(), jpvt.view(), rcond, found, info);
      },
      [&] { return least_norm_residual(a, b, *rank.fetched()); });
  trial.row.figures.emplace_back("rank", *rank.fetched());

  trial.restore_vectors = [&] { jpvt.on_host.assign(n, 0); };
  // These bound gelsd's iwork and rwork, for up to 32 levels of divide and conquer.
  std::vector<int> integers(107 * k + 1);
  const Index reals = 316 * k + (longer + 80) * (nrhs + 2) + 676;
  trial.time_checked_lapack(
      [&] {
        return with_queried_work<T>(reals, [&](auto... work) {
          return by_svd ? xgelsd<T>(m, n, nrhs, a.on_host(), b.on_host(), s.on_host.data(), rcond,
                                    rank.on_host.data(), work..., integers.data(), lapack::info)
                        : xgelsy<T>(m, n, nrhs, a.on_host(), b.on_host(), jpvt.on_host.data(), rcond,
                                    rank.on_host.data(), work..., lapack::info);
        });
      },
      rank.from_host());
}

/// As for gecon, the residual is the factor by which the estimate is off.
template <class T>
void condition(Trial<T>& trial) {
  const Options& o = trial.options;
  const Norm norm = o.norm == Norm::Inf ? Norm::Inf : Norm::One;
  const Index n = trial.size.n;
  auto& a = trial.matrix(n, n, Role::Triangular);
  Tau<Real<T>> rcond(1);
  trial.describe({{"n", n}}, 0, norm, o.uplo, o.diag);

  trial.time([&] { trcon(trial.exec, norm, o.uplo, o.diag, a.view(), Kokkos::subview(rcond.row, 0, 0)); },
             [&] {
               double ratio = *rcond.fetched();
               if (trtri(trial.exec, o.uplo, o.diag, a.view()) != 0) return ratio == 0 ? 1 : HUGE_VAL;
               if (n > 0)
                 ratio *= triangle(a.original(), o.uplo, o.diag).norm(norm) *
                          triangle(a.result(), o.uplo, o.diag).norm(norm);
               return ratio > 0 ? std::max(ratio, 1 / ratio) : HUGE_VAL;
             });
}

using Shape = Routine::Shape;
const bool added = add_routine("geqp3", "QR factorization of m x n with column pivoting", Shape::Any,
                               [](auto& trial) { pivoted_qr(trial); }) &&
                   add_routine("pstrf", "Cholesky factorization of order n with pivoting", Shape::Square,
                               [](auto& trial) { pivoted_cholesky(trial); }) &&
                   add_routine("gelsd", "Least squares of m x n and any rank by the SVD, with --nrhs",
                               Shape::Any, [](auto& trial) { least_norm(trial, true); }) &&
                   add_routine("gelsy", "Least squares of m x n and any rank by pivoted QR, with --nrhs",
                               Shape::Any, [](auto& trial) { least_norm(trial, false); }) &&
                   add_routine("trcon", "Condition estimate of a triangle, with --norm", Shape::Square,
                               [](auto& trial) { condition(trial); });

}  // namespace
}  // namespace gabbro::tester::for_rank
