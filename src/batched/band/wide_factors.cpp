// LU and Cholesky of wide bands, by blocks. Each step copies a dense window of every matrix to the workspace,
// where the dense batched kernels factor its first columns and update the rest.
#include <batched/band/solvers.hpp>
#include <batched/dispatch.hpp>
#include <batched/temporaries.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
struct WideWindows {
  Index steps, rows, cols, part;

  explicit WideWindows(const BandBatch<T>& a) : steps(a.shape.lower < 256 ? 64 : 128) {
    const Index n = a.ab.first.cols;
    rows = min<Index>(a.shape.lower, n + a.extra_rows) + steps;
    cols = a.is_hermitian ? rows : min<Index>(a.shape.filled(), n) + steps;
    part = max<Index>(min(a.ab.count, max_copy_bytes / (rows * cols * static_cast<Index>(sizeof(T)))), 1);
  }
};

/// Factors the first columns of each window, and updates the rest.
template <class T>
void take_steps(const Context& context, const BandBatch<T>& a, const Batch<T>& w, Index steps,
                const Report& report) {
  const Index m = w.first.rows, n = w.first.cols;
  const auto w11 = w.block(0, 0, steps, steps), w12 = w.block(0, steps, steps, n),
             w21 = w.block(steps, 0, m, steps), w22 = w.block(steps, steps, m, n),
             panel = w.block(0, 0, m, steps);
  if (a.is_hermitian) {
    cholesky(context, w11, report);
    solve_any(context, Solve<T>{1, {false, false, true, false}}, w11.as_input(), w21.transposed());
    return multiply_any(context, Part::LowerWithRealDiagonal, T(-1), w21.as_input(),
                        w21.as_input().with(Op::ConjTrans), T(1), w22);
  }
  a.shape.pivots ? pivoted_lu(context, panel, report) : lu(context, panel, report);
  if (a.shape.pivots && n > steps)
    swap_rows(context, panel.as_input(), report.pivots.as_input(), 0, steps, w.block(0, steps, m, n));
  solve_any(context, Solve<T>{1, {false, false, false, true}}, w11.as_input(), w12);
  multiply_any(context, Part::All, T(-1), w21.as_input(), w12.as_input(), T(1), w22);
}

/// The steps from `base` on, of the matrices from `first` on.
template <class T>
void factor_block(const Context& context, const BandBatch<T>& a, Index first, Index base, const Batch<T>& w,
                  Index steps, const Report& report, const Matrix<int>& infos) {
  const char* label = "gabbro::band::factor_wide";
  for_each_element(
      label, context, w, GABBRO_LAMBDA(Index e, Index i, Index j) {
        const auto own = a[first + e];
        // What no window has held yet is as it was given, without the diagonals that swaps fill.
        const bool is_new = base == 0 || i >= w.first.rows - steps || j >= w.first.cols - steps;
        const bool is_stored = base + i < own.rows && base + j < own.cols && i - j <= a.shape.lower &&
                               j - i <= (is_new ? a.shape.upper : a.shape.filled());
        w.uniform(e)(i, j) = is_stored ? own(base + i, base + j) : T(0);
      });
  take_steps(context, a, w, steps, report);

  // Unlike getrf, gbtrf does not apply a swap to the columns of L before it.
  for_each_element(
      label, context, w.block(0, 0, steps, 1), GABBRO_LAMBDA(Index e, Index j, Index /*col*/) {
        const auto own = a[first + e], window = w.uniform(e);
        const Index left = min(own.rows, own.cols) - base;
        const int failed = report.infos(e, 0);
        if (j == 0 && failed > 0 && failed <= left && infos(first + e, 0) == 0)
          infos(first + e, 0) = static_cast<int>(base) + failed;
        if (!a.shape.pivots || j >= left) return;
        a.pivots(first + e)(base + j, 0) = static_cast<int>(base) + report.pivots(e, j);
        for (Index k = steps - 1; k > j; --k) {
          const T x = window(k, j);
          window(k, j) = window(report.pivots(e, k) - 1, j), window(report.pivots(e, k) - 1, j) = x;
        }
      });
  for_each_element(
      label, context, w, GABBRO_LAMBDA(Index e, Index i, Index j) {
        const auto own = a[first + e];
        const int info = infos(first + e, 0);
        if (a.is_hermitian && info > 0 && info <= base) return;
        if (base + i < own.rows && base + j < own.cols && i - j <= a.shape.lower && j - i <= a.shape.filled())
          own(base + i, base + j) = w.uniform(e)(i, j);
      });
}

}  // namespace

template <class T>
Index factor_wide_bands_workspace(const BandBatch<T>& a) {
  const WideWindows<T> size(a);
  const Batch<T> panels{
      {nullptr, a.is_hermitian ? size.steps : size.rows, size.steps, 1, size.rows}, size.part, 0};
  return batch_bytes<T>(size.rows, size.cols, size.part) + matrix_bytes<int>(size.steps + 1, size.part) +
         (a.is_hermitian   ? cholesky_workspace(panels)
          : a.shape.pivots ? 0
                           : lu_workspace(panels));
}

template <class T>
void factor_wide_bands(const Context& context, const BandBatch<T>& a, const Matrix<int>& infos) {
  if (!a.ab.infos.exist()) set_to_zero(context, infos);
  const WideWindows<T> size(a);
  for (Index first = 0; first < a.ab.count; first += size.part) {
    Workspace workspace(context);
    const auto w = take_batch<T>(workspace, size.rows, size.cols, min(size.part, a.ab.count - first));
    const auto integers = workspace.matrix<int>(size.steps + 1, w.count).transposed();
    for (Index base = 0; base < a.ab.first.cols + min<Index>(a.extra_rows, 0); base += size.steps)
      factor_block(context, a, first, base, w, size.steps, {integers.first_cols(1), integers.from(0, 1)},
                   infos);
  }
}

template Index factor_wide_bands_workspace(const BandBatch<Scalar>&);
template void factor_wide_bands(const Context&, const BandBatch<Scalar>&, const Matrix<int>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
