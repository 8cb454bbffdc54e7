// Solves with a Bunch-Kaufman factorization, and its inertia.
//
// LAPACK's L is a product of swaps and single columns. A block of those columns, with its own later swaps
// made in it, is an ordinary trapezoid that trsm and gemm can take.
#include <dense/blas/guarded.hpp>
#include <dense/bounds.hpp>
#include <dense/ldl/storage.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/ldl.hpp>
#include <gabbro/detail/entries/lu.hpp>
#include <runtime/launch.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail {
namespace {

/// Whether sytrf could have made pivot k. It names a row from k on, and equal negative ones come in pairs.
KOKKOS_INLINE_FUNCTION bool is_step(const Numbering& numbering, const Matrix<const int>& pivots, Index k) {
  const Index pivot = pivots(k, 0), row = numbering.row(pivot < 0 ? -pivot : pivot);
  if (row < k || row >= numbering.order) return false;
  if (pivot > 0 || (k > 0 && pivots(k - 1, 0) == pivot)) return true;
  Index end = k + 1;
  while (end < numbering.order && pivots(end, 0) == pivot) ++end;
  return (end - k) % 2 == 0;
}

/// The pivots as one swap for each row, as laswp takes them, and the order of the block that starts there.
struct Steps {
  Matrix<int> swaps, orders;
  int* are_wrong;

  GABBRO_KERNEL Index swapped(Index k, Index row) const {
    const Index other = swaps(k, 0) - 1;
    return row == k ? other : row == other ? k : row;
  }
};

/// One team. A row is the second of a block if an odd number of pivots before it are negative.
template <class T>
struct FindSteps {
  struct Scratch {
    int negatives[Plain::threads];
  };
  Numbering numbering;
  Matrix<const int> pivots;
  Steps steps;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Index n = numbering.order, share = ceil_div(n, Plain::threads);
    const Index begin = member.team_rank() * share, end = min(begin + share, n);
    auto& scratch = scratch_of<Scratch>(member);
    int negatives = 0;
    for (Index k = begin; k < end; ++k) negatives += pivots(k, 0) < 0 ? 1 : 0;
    scratch.negatives[member.team_rank()] = negatives;
    if (member.team_rank() == 0) *steps.are_wrong = 0;
    backend::barrier(member);
    negatives = 0;
    for (int t = 0; t < member.team_rank(); ++t) negatives += scratch.negatives[t];
    for (Index k = begin; k < end; ++k) {
      const Index pivot = pivots(k, 0);
      const bool is_valid = is_step(numbering, pivots, k);
      if (!is_valid) Kokkos::atomic_fetch_or(steps.are_wrong, 1);
      const int order = pivot >= 0 ? 1 : negatives++ % 2 == 1 ? 0 : k + 1 < n ? 2 : 1;
      const Index row = numbering.row(pivot < 0 ? -pivot : pivot);
      steps.orders(k, 0) = order;
      steps.swaps(k, 0) = static_cast<int>(order != 2 && is_valid ? row : k) + 1;
    }
  }
};

/// Writes that trapezoid, under its diagonal, for the columns from `first` on. A thread follows one row back
/// through the swaps.
template <class T>
struct GatherColumns {
  Matrix<const T> a;
  Steps steps;
  Index first;
  Matrix<T> out;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, out.rows, [&](Index i) {
      Index row = first + i;
      for (Index j = min(out.cols - 1, i); j >= 0; --j) {
        // The first column of a block of two has had the second one's swap already.
        const Index k = first + j;
        const bool is_paired = steps.orders(k, 0) == 2;
        const Index from = is_paired ? steps.swapped(k + 1, row) : row;
        if (j < i) out(i, j) = is_paired && from == k + 1 ? T(0) : a(from, k);
        row = steps.swapped(k, row);
      }
    });
  }
};

template <class T>
struct SolveDiagonal {
  bool is_hermitian;
  Matrix<const T> a;
  Steps steps;
  Matrix<T> b;
  const int* skip;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (skip != nullptr && *skip != 0) return;
    const auto d = [&](Index k) { return is_hermitian ? T(real_part(a(k, k))) : a(k, k); };
    const bool are_wrong = *steps.are_wrong != 0;
    for_each_item(member, b.rows * b.cols, [&](Index e) {
      const Index k = e % b.rows, j = e / b.rows;
      if (are_wrong) return void(b(k, j) = not_a_number<T>());
      if (steps.orders(k, 0) == 1) b(k, j) = Divisor<T>::of(d(k))(b(k, j));
      if (steps.orders(k, 0) != 2) return;
      const BlockOfTwo<T> transposed(is_hermitian, d(k), conjugate_if(is_hermitian, a(k + 1, k)), d(k + 1));
      const T u = b(k, j), v = b(k + 1, j);
      b(k, j) = transposed.x(u, v), b(k + 1, j) = transposed.y(u, v);
    });
  }
};

/// One team. Bunch and Kaufman choose a block of order 2 only if it has an eigenvalue of each sign.
template <class T>
struct CountSigns {
  Numbering numbering;
  Matrix<const T> a;
  Matrix<const int> pivots;
  Inertia* counts;

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const auto count = [&](const auto& holds) {
      return backend::team_sum(member, a.rows, [&](Index k) { return holds(k) ? 1 : 0; });
    };
    const auto is_single = [&](Index k) { return pivots(k, 0) > 0; };
    const int wrong = count([&](Index k) { return !is_step(numbering, pivots, k); });
    const int pairs = count([&](Index k) { return !is_single(k); }) / 2;
    const Inertia found{pairs + count([&](Index k) { return is_single(k) && real_part(a(k, k)) > 0; }),
                        pairs + count([&](Index k) { return is_single(k) && real_part(a(k, k)) < 0; }),
                        count([&](Index k) { return is_single(k) && real_part(a(k, k)) == 0; })};
    if (member.team_rank() == 0)
      *counts = wrong == 0 ? found : Inertia{wrong_pivots, wrong_pivots, wrong_pivots};
  }
};

template <class T>
Index sytrs_workspace(const Matrix<T>& b) {
  if (b.empty()) return 0;
  const Index n = b.rows, width = min(Tuning::copied_triangle(), n);
  return matrix_bytes<T>(n, width) + 2 * matrix_bytes<int>(n) + matrix_bytes<int>(1) +
         max(laswp_workspace(b, width), trsm_workspace<T>(width, b.cols));
}

}  // namespace

template <class Space, class T>
void sytrs(const ContextFor<Space>& context, Symmetry symmetry, Uplo uplo, Matrix<const T> a,
           Matrix<const int> pivots, Matrix<T> b, const int* skip) {
  if (b.empty()) return;
  context.reserve(sytrs_workspace(b));
  Workspace workspace(context);
  const Index n = a.rows, width = min(Tuning::copied_triangle(), n);
  const bool is_reversed = uplo == Uplo::Upper, is_hermitian = symmetry == Symmetry::Hermitian;
  const auto along = [&](const auto& x) { return is_reversed ? x.rows_reversed() : x; };
  a = forwards(uplo, a), b = along(b);
  const auto buffer = forwards(uplo, workspace.matrix<T>(n, width));
  const Steps steps{workspace.matrix<int>(n, 1), workspace.matrix<int>(n, 1),
                    workspace.matrix<int>(1, 1).data};
  launch<Plain, typename FindSteps<T>::Scratch>(
      "gabbro::ldl::steps", context, 1, FindSteps<T>{{is_reversed, n}, along(pivots.first_rows(n)), steps});

  const auto gather = [&](Index k) {
    const auto l = buffer.block(0, 0, n - k, n - k);
    launch_plain("gabbro::ldl::gather", context, l.rows, GatherColumns<T>{a, steps, k, l});
    return l.as_input();
  };
  for (Index k = 0; k < n; k += width) {
    const auto l = gather(k);
    const auto b1 = b.block(k, 0, l.cols, b.cols), b2 = b.from(k + l.cols, 0);
    laswp(context, b, k, k + l.cols, steps.swaps.as_input(), false, skip);
    trsm(context, Side::Left, Uplo::Lower, Op::NoTrans, Diag::Unit, T(1), l.first_rows(l.cols), b1, skip);
    gemm(context, T(-1), l.from(l.cols, 0), b1.as_input(), T(1), b2, skip);
  }
  launch_plain("gabbro::ldl::diagonal", context, n * b.cols,
               SolveDiagonal<T>{is_hermitian, a, steps, b, skip});
  for (Index k = (n - 1) / width * width; k >= 0; k -= width) {
    const auto l = gather(k);
    const auto b1 = b.block(k, 0, l.cols, b.cols), b2 = b.from(k + l.cols, 0);
    gemm(context, T(-1), mirrored(symmetry, l.from(l.cols, 0)), b2.as_input(), T(1), b1, skip);
    trsm(context, Side::Left, Uplo::Lower, is_hermitian ? Op::ConjTrans : Op::Trans, Diag::Unit, T(1),
         l.first_rows(l.cols), b1, skip);
    laswp(context, b, k, k + l.cols, steps.swaps.as_input(), true, skip);
  }
}

template <class Space, class T>
void sysv(const ContextFor<Space>& context, Symmetry symmetry, Uplo uplo, Matrix<T> a, Matrix<int> pivots,
          Matrix<T> b, int* info) {
  const GuardedSolve<T> guarded(context, b);
  context.reserve(
      max(sytrf_workspace<T>(context, a.rows), guarded.workspace() + sytrs_workspace(guarded.part())));
  sytrf(context, symmetry, uplo, a, pivots, info);
  guarded.run(info, [&](const Matrix<T>& x, const int* skip) {
    sytrs(context, symmetry, uplo, a.as_input(), pivots.as_input(), x, skip);
  });
}

template <class Space, class T>
void inertia(const ContextFor<Space>& context, Uplo uplo, Matrix<const T> a, Matrix<const int> pivots,
             Inertia* counts) {
  const bool is_reversed = uplo == Uplo::Upper;
  if (is_reversed) pivots = pivots.first_rows(a.rows).rows_reversed();
  launch<Plain, void>("gabbro::inertia", context, 1,
                      CountSigns<T>{{is_reversed, a.rows}, forwards(uplo, a), pivots, counts});
}

template void sytrs(const Context&, Symmetry, Uplo, Matrix<const Scalar>, Matrix<const int>, Matrix<Scalar>,
                    const int*);
template void sysv(const Context&, Symmetry, Uplo, Matrix<Scalar>, Matrix<int>, Matrix<Scalar>, int*);
template void inertia(const Context&, Uplo, Matrix<const Scalar>, Matrix<const int>, Inertia*);

}  // namespace gabbro::detail
