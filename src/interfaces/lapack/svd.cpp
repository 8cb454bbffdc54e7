// The SVD, least squares of any rank, and the pivoted factorizations.
#include <gabbro/detail/entries/qr.hpp>
#include <gabbro/detail/entries/svd.hpp>
#include <memory>

#include "symbol.hpp"

namespace gabbro::drop_in {
namespace {

/// What the reference's workspace depends on.
struct Sides {
  Index shorter, longer;
  Sides(int m, int n) : shorter(std::max(std::min(m, n), 0)), longer(std::max(m, n)) {}

  /// Whether the reference starts with a QR or LQ factorization, which it does from this ratio on.
  bool is_oblong(int numerator = 8, int denominator = 5) const {
    return longer >= shorter * numerator / denominator;
  }

  /// Bounds what its blocked stages add to the minimum, where a Q is applied to so many `vectors`.
  Index for_blocks(Index vectors) const {
    return 4 * shorter + blocks_of(32, std::max(3 * shorter, vectors)) + triangular_factor;
  }
};

/// Whether `holds` is true of some real or imaginary part in a column, however that is aligned.
template <class Predicate>
bool any_part(const T* column, int rows, const Predicate& holds) {
  const R* const parts = reinterpret_cast<const R*>(column);
  return std::any_of(parts, parts + by_scalar(1, 2) * rows, holds);
}

void fill_parts(T* column, int rows, R value) {
  std::fill_n(reinterpret_cast<R*>(column), by_scalar(1, 2) * rows, value);
}

// NOLINTBEGIN(readability-non-const-parameter): the aggregates write through their pointers
Work<T> gesvd_work(char jobu, char jobvt, int m, int n, T* work, int lwork) {
  const Sides sides(m, n);
  const Index k = sides.shorter;
  const char of_longer = m >= n ? jobu : jobvt, of_shorter = m >= n ? jobvt : jobu;
  const Index reduced = is(of_longer, "N") && sides.is_oblong() ? k : sides.longer;
  const Index least = k == 0 ? 1 : by_scalar(std::max(3 * k + reduced, 5 * k), 2 * k + reduced);
  const Index columns = is(of_longer, "N")    ? 0
                        : is(of_longer, "O")  ? k + sides.longer
                        : is(of_shorter, "O") ? 2 * k
                                              : k;
  return {work, lwork, 13, least,
          least + k * columns + sides.for_blocks(is(of_longer, "A") ? sides.longer : 0)};
}

Work<T> gesdd_work(char jobz, int m, int n, T* work, int lwork) {
  const Sides sides(m, n);
  const Index k = sides.shorter, square = std::min<Index>(k * k, INT_MAX), copy = is(jobz, "O") ? square : 0;
  const Index for_bdsdc = by_scalar(is(jobz, "N") ? 7 * k : 3 * square + 4 * k, 0);
  Index least = by_scalar(3 * k + std::max(sides.longer, copy + for_bdsdc), 2 * k + sides.longer + copy);
  if (detail::is_complex<T> ? sides.is_oblong(17, 9) : sides.is_oblong(11, 6)) {
    least = is(jobz, "N") ? by_scalar(1, 3) * k + for_bdsdc
                          : square + copy + std::max(3 * k + for_bdsdc, is(jobz, "A") ? k + sides.longer : 0);
  }
  // The blocked stages use bdsdc's space first. SciPy's tests expect the reference's answer at a large order.
  const auto for_blocks = std::max<Index>(sides.for_blocks(is(jobz, "A") ? sides.longer : 0) - for_bdsdc, 0);
  return {work, lwork, 12, k == 0 ? 1 : least, least + (is(jobz, "O") ? k * sides.longer : 0) + for_blocks};
}

/// In gesvd's terms. `of_m` is the position of m, and before(), if any, runs while A is still whole. Returns
/// what Call::run does.
bool decompose(const Call<T>& call, int of_m, char jobu, char jobvt, int m, int n, T* a, int lda, R* s, T* u,
               int ldu, T* vt, int ldvt, const Work<T>& work, int& info,
               const std::function<void()>& before = {}) {
  const int k = std::min(m, n), u_cols = is(jobu, "A") ? m : k, vt_rows = is(jobvt, "A") ? n : k;
  const auto unless_failed = [&](int cols) { return [&info, cols] { return info == 0 ? cols : 0; }; };
  const auto compute = [&](auto& on) {
    if (before) before();
    int* const failed = on.column(&info, 1).data;
    Matrix<const T> x{};
    Matrix<T> left{}, right{};
    if (is(jobu, "O")) {
      const auto whole = on.in_corner_out(a, m, n, lda, m, unless_failed(k));
      x = whole.as_input(), left = whole.first_cols(k);
    } else if (is(jobvt, "O")) {
      const auto whole = on.in_corner_out(a, m, n, lda, k, unless_failed(n));
      x = whole.as_input(), right = whole.first_rows(k);
    } else {
      x = on.in(a, m, n, lda);
    }
    if (is(jobu, "AS")) left = on.out(u, m, u_cols, u_cols, ldu, unless_failed(u_cols));
    if (is(jobvt, "AS")) right = on.out(vt, vt_rows, n, n, ldvt, unless_failed(n));
    const auto values = on.column(s, k);
    detail::gesvd(on.context(), x, values, left, right, failed);
  };
  return call.run(info,
                  {{1, is(jobu, "ASON")},
                   {2, is(jobvt, is(jobu, "O") ? "ASN" : "ASON")},
                   {of_m, m >= 0},
                   {of_m + 1, n >= 0},
                   {of_m + 3, spans(lda, m)},
                   {of_m + 6, spans(ldu, is(jobu, "AS") ? m : 1)},
                   {of_m + 8, spans(ldvt, is(jobvt, "AS") ? vt_rows : 1)}},
                  work, k == 0, compute);
}

/// The arguments that gelsd, gelss and gelsy share.
struct LeastSquares {
  int m, n, nrhs;
  T* a;
  int lda;
  T* b;
  int ldb;
  int &rank, &info;

  /// That of gelsd or gelss.
  Work<T> svd_work(T* work, int lwork, Index least) const {
    const Sides sides(m, n);
    const Index k = sides.shorter;
    return {work, lwork, 12, k == 0 ? 1 : least,
            least + 2 * k * nrhs + (m < n ? k * k + n : 0) + sides.for_blocks(nrhs)};
  }

  /// Calls solve(stage, B, where rank goes, where info goes), and returns what Call::run does.
  ///
  /// In LAPACK an Inf or NaN in B spoils only its own column, where Gabbro would refuse all. Such a column is
  /// therefore solved as zeros, and then made NaN.
  template <class Arrays, class Solve>
  bool run(const Call<T>& call, const Arrays& work, bool is_empty, const Solve& solve) const {
    const int rows = std::max(m, n);
    std::vector<T*> spoiled;
    const auto compute = [&](auto& on) {
      for (Index j = 0; j < nrhs; ++j) {
        if (!any_part(b + j * ldb, m, [](R x) { return !std::isfinite(x); })) continue;
        spoiled.push_back(b + j * ldb);
        fill_parts(spoiled.back(), m, 0);
      }
      int *const failed = on.column(&info, 1).data, *const found = on.column(&rank, 1).data;
      solve(on, on.in_out(b, rows, nrhs, ldb), found, failed);
    };
    const bool is_done =
        call.run(info, {{1, m >= 0}, {2, n >= 0}, {3, nrhs >= 0}, {5, spans(lda, m)}, {7, spans(ldb, rows)}},
                 work, is_empty, compute);
    if (is_done && is_empty) rank = 0;
    for (T* const column : spoiled) fill_parts(column, rows, std::numeric_limits<R>::quiet_NaN());
    return is_done;
  }
};
// NOLINTEND(readability-non-const-parameter)

/// Leaves in A the triangle T11 of A P = Q [T11 0; 0 0] Z, which LAPACK's gelsy returns and Gabbro's does
/// not. `spare` is min(m, n) x (n + 1).
template <class On>
void factor_to_rank(On& on, const Matrix<T>& a, const Matrix<int>& jpvt, const int* found,
                    const Matrix<T>& spare) {
  using Memory = typename decltype(on.exec)::memory_space;
  int rank = 0;
  Kokkos::deep_copy(on.exec, Kokkos::View<int, Kokkos::HostSpace>(&rank),
                    Kokkos::View<const int, Memory>(found));
  on.exec.fence();
  const auto context = on.context();
  const auto tau = spare.from(0, a.cols), top = spare.block(0, 0, rank, a.cols);
  detail::geqp3(context, a, jpvt, true, tau, Truncation{-1, rank}, nullptr);
  if (rank == 0 || rank == a.cols) return;
  detail::assign(context, detail::triangle(a.first_rows(rank), Uplo::Upper), top);
  detail::factor_orthogonal(context, detail::Factorization::QL, top.transposed(), tau.first_rows(rank));
  detail::assign(context, detail::whole(top.from(0, a.cols - rank)), a.block(0, 0, rank, rank),
                 detail::Band::of(Uplo::Upper, Diag::NonUnit));
}

}  // namespace

GABBRO_SYMBOL(gesvd)
(Char jobu, Char jobvt, Int m, Int n, T* a, Int lda, R* s, T* u, Int ldu, T* vt, Int ldvt, T* work, Int lwork,
 GABBRO_IF_COMPLEX(R* rwork) int& info) {
  GABBRO_CALL(unless_query(lwork, std::min(m, n)), jobu, jobvt, m, n, a, lda, s, u, ldu, vt, ldvt, work,
              lwork, GABBRO_IF_COMPLEX(rwork) info);
  decompose(call, 3, jobu, jobvt, m, n, a, lda, s, u, ldu, vt, ldvt,
            gesvd_work(jobu, jobvt, m, n, work, lwork), info);
}

GABBRO_SYMBOL(gesdd)
(Char jobz, Int m, Int n, T* a, Int lda, R* s, T* u, Int ldu, T* vt, Int ldvt, T* work, Int lwork,
 GABBRO_IF_COMPLEX(R* rwork) int* iwork, int& info) {
  GABBRO_CALL(unless_query(lwork, std::min(m, n)), jobz, m, n, a, lda, s, u, ldu, vt, ldvt, work, lwork,
              GABBRO_IF_COMPLEX(rwork) iwork, info);
  // The reference reports a NaN as a wrong A. It is sought only after a failure, unless A is overwritten.
  const bool overwrites = is(jobz, "O");
  bool has_nan = false;
  const auto seek_nan = [&] {
    for (Index j = 0; j < n && !has_nan; ++j)
      has_nan = any_part(a + j * lda, m, [](R x) { return std::isnan(x); });
  };
  const auto before = [&] {
    if (overwrites) seek_nan();
  };
  const bool is_done =
      decompose(call, 2, overwrites && m < n ? 'S' : jobz, overwrites && m >= n ? 'S' : jobz, m, n, a, lda, s,
                u, ldu, vt, ldvt, gesdd_work(jobz, m, n, work, lwork), info, std::cref(before));
  if (is_done && info > 0 && !overwrites) seek_nan();
  if (is_done && has_nan) info = -4;
}

GABBRO_SYMBOL(gelsd)
(Int m, Int n, Int nrhs, T* a, Int lda, T* b, Int ldb, R* s, const R& rcond, int& rank, T* work, Int lwork,
 GABBRO_IF_COMPLEX(R* rwork) int* iwork, int& info) {
  GABBRO_CALL(unless_query(lwork, std::min(m, n)), m, n, nrhs, a, lda, b, ldb, s, rcond, rank, work, lwork,
              GABBRO_IF_COMPLEX(rwork) iwork, info);
  const LeastSquares problem{m, n, nrhs, a, lda, b, ldb, rank, info};
  const Sides sides(m, n);
  constexpr Index leaf = 25;  // The reference's tree has leaves up to this order.
  const Index k = std::max<Index>(sides.shorter, 1), for_leaf = (leaf + 1) * (leaf + 1);
  Index levels = 2 * k > leaf + 1 ? 1 : 0;
  while ((leaf + 1) << levels <= k) ++levels;
  const Index for_tree = k * (2 * leaf + 8 * levels),
              reduced = m >= n && sides.is_oblong() ? k : sides.longer;
  const Index least = by_scalar(12 * k + for_tree + k * nrhs + for_leaf, 2 * k + std::max(reduced, k * nrhs));
  // The lengths of rwork and iwork are not arguments, but a query gives them.
#if GABBRO_IS_COMPLEX
  const Index for_sides = 3 * leaf * nrhs + std::max(for_leaf, n + (Index{n} + 2) * nrhs);
  const Work<R> reals{rwork, INT_MAX, 0, 1, 10 * k + for_tree + for_sides};
#else
  constexpr std::optional<Work<R> > reals;
#endif
  const Works<T> arrays{problem.svd_work(work, lwork, least), reals,
                        Work<int>{iwork, INT_MAX, 0, 1, k * (3 * levels + 11)}};
  problem.run(call, arrays, sides.shorter == 0, [&](auto& on, const Matrix<T>& x, int* found, int* failed) {
    const R share = rcond > 0 && rcond < 1 ? rcond : std::numeric_limits<R>::epsilon() / 2;
    const auto given = on.in(a, m, n, lda);
    const auto values = on.column(s, std::min(m, n));
    detail::gelsd(on.context(), given, x, values, share, Matrix<T>(), found, failed);
  });
}

GABBRO_SYMBOL(gelss)
(Int m, Int n, Int nrhs, T* a, Int lda, T* b, Int ldb, R* s, const R& rcond, int& rank, T* work, Int lwork,
 GABBRO_IF_COMPLEX(R* rwork) int& info) {
  GABBRO_CALL(unless_query(lwork, std::min(m, n)), m, n, nrhs, a, lda, b, ldb, s, rcond, rank, work, lwork,
              GABBRO_IF_COMPLEX(rwork) info);
  const LeastSquares problem{m, n, nrhs, a, lda, b, ldb, rank, info};
  const Sides sides(m, n);
  const Index k = sides.shorter, reduced = m >= n && sides.is_oblong() ? k : sides.longer;
  const Index least =
      by_scalar(3 * k + std::max<Index>({reduced, nrhs, 2 * k}), 2 * k + std::max<Index>(sides.longer, nrhs));
  problem.run(
      call, problem.svd_work(work, lwork, least), k == 0,
      [&](auto& on, const Matrix<T>& x, int* found, int* failed) {
        const R share = rcond >= 0 ? rcond : std::numeric_limits<R>::epsilon();
        const auto whole = on.in_corner_out(a, m, n, lda, std::min(m, n), [&] { return info == 0 ? n : 0; });
        const auto values = on.column(s, std::min(m, n));
        detail::gelsd(on.context(), whole.as_input(), x, values, share, whole.first_rows(k), found, failed);
      });
}

GABBRO_SYMBOL(gelsy)
(Int m, Int n, Int nrhs, T* a, Int lda, T* b, Int ldb, int* jpvt, const R& rcond, int& rank, T* work,
 Int lwork, GABBRO_IF_COMPLEX(R* rwork) int& info) {
  GABBRO_CALL(unless_query(lwork, std::min(m, n)), m, n, nrhs, a, lda, b, ldb, jpvt, rcond, rank, work, lwork,
              GABBRO_IF_COMPLEX(rwork) info);
  const LeastSquares problem{m, n, nrhs, a, lda, b, ldb, rank, info};
  const Index k = std::min(m, n), count = Index{n} + 1, least = k + std::max({2 * k, count, k + nrhs});
  const bool is_empty = k == 0 || nrhs == 0;
  const Work<T> buffer{work, lwork, 12, is_empty ? by_scalar(1, least) : least,
                       2 * k + 2 * count + blocks_of(32, std::max<Index>(count, nrhs))};
  std::unique_ptr<R[]> memory;
  std::vector<int> leading;
  const auto solve = [&](auto& on, const Matrix<T>& x, int* found, int* failed) {
    memory.reset(new (std::nothrow) R[by_scalar(1, 2) * k * count]);
    if (!memory) throw OutOfMemory("there is no memory for a copy of R");
    leading.assign(jpvt, jpvt + n);
    const auto given = on.in_out(a, m, n, lda);
    const auto spare = on.out(reinterpret_cast<T*>(memory.get()), std::min(m, n), n + 1, n + 1,
                              std::min(m, n), [] { return 0; });
    const auto pivots = on.column_in_out(jpvt, n), first_pivots = on.column_in_out(leading.data(), n);
    detail::gelsy(on.context(), given.as_input(), x, first_pivots, true, rcond > 0 ? rcond : R(0), found,
                  failed);
    factor_to_rank(on, given, pivots, found, spare);
  };
  const bool is_done = problem.run(call, buffer, is_empty, solve);
  if (!is_done || info == 0) return;
  // gelsy has no info for an Inf or NaN in A, so X must show it.
  for (Index j = 0; j < nrhs; ++j) fill_parts(b + j * ldb, n, std::numeric_limits<R>::quiet_NaN());
  info = 0;
}

GABBRO_SYMBOL(geqp3)
(Int m, Int n, T* a, Int lda, int* jpvt, T* tau, T* work, Int lwork, GABBRO_IF_COMPLEX(R* rwork) int& info) {
  GABBRO_CALL(unless_query(lwork, std::min(m, n)), m, n, a, lda, jpvt, tau, work, lwork,
              GABBRO_IF_COMPLEX(rwork) info);
  const int k = std::min(m, n);
  const Work<T> buffer{work, lwork, 8, k == 0 ? 1 : by_scalar(3, 1) * n + 1, blocks_of(32 + 2, Index{n} + 1)};
  call.run(info, {{1, m >= 0}, {2, n >= 0}, {4, spans(lda, m)}}, buffer, n == 0, [&](auto& on) {
    const auto x = on.in_out(a, m, n, lda), taus = on.out(tau, k, 1, 1, k, [] { return 1; });
    const auto pivots = on.column_in_out(jpvt, n);
    detail::geqp3(on.context(), x, pivots, true, taus, Truncation(), nullptr);
  });
}

GABBRO_SYMBOL(pstrf)(Char uplo, Int n, T* a, Int lda, int* piv, int& rank, const R& tol, R* work, int& info) {
  GABBRO_CALL(n, uplo, n, a, lda, piv, rank, tol, work, info);
  call.run(info, {{1, is(uplo, "UL")}, {2, n >= 0}, {4, spans(lda, n)}}, n == 0, [&](auto& on) {
    // The reference takes its first pivot, if that is positive, whatever tol is.
    bool exceeds_tol = tol < 0;
    for (Index j = 0; j < n && !exceeds_tol; ++j)
      exceeds_tol = *reinterpret_cast<const R*>(a + j * lda + j) > tol;
    const Truncation stop = exceeds_tol ? Truncation{tol, n} : Truncation{0, 1};
    const auto x = on.in_out(a, n, n, lda, as_uplo(uplo));
    const auto pivots = on.column(piv, n);
    int *const found = on.column(&rank, 1).data, *const failed = on.column(&info, 1).data;
    detail::pstrf(on.context(), as_uplo(uplo), x, pivots, stop, true, found, failed);
  });
}

}  // namespace gabbro::drop_in
