// The tridiagonal routines: their checks, and the choice of what runs.
#include <batched/band/solvers.hpp>
#include <batched/conformity.hpp>
#include <batched/copy.hpp>
#include <batched/temporaries.hpp>
#include <dense/band/partitioned.hpp>
#include <small.hpp>

namespace gabbro::detail {
namespace {

/// A Conformity whose first operand is the main diagonal.
class DiagonalChecks : public Conformity {
 public:
  template <class T>
  DiagonalChecks(Caller caller, const Context& context, const Infos& infos, Batch<T>& d)
      : Conformity(caller.routine, context, infos, caller.is_batched), caller_(caller) {
    (*this)(caller.name("d", "ds"), d, Need::any(), Need::one());
  }

  /// It has n + `plus` entries.
  template <class T>
  DiagonalChecks& vector(const char* one, const char* many, Batch<T>& x, Index plus) {
    (*this)(caller_.name(one, many), x, Need::at_least(Need::M, plus), Need::one());
    return *this;
  }
  template <class T>
  DiagonalChecks& off_diagonals(DiagonalBatches<T>& a, Index plus = -1) {
    return vector("dl", "dls", a.dl, plus).vector("du", "dus", a.du, plus);
  }
  template <class T, class Int>
  DiagonalChecks& factors(DiagonalBatches<T>& a, Batch<Int>& pivots) {
    return off_diagonals(a).vector("du2", "du2s", a.du2, -2).vector("ipiv", "ipivs", pivots, 0);
  }
  template <class T>
  DiagonalChecks& sides(Batch<T>& b) {
    (*this)(caller_.name("B", "Bs"), b, Need::exactly(Need::M), Need::any());
    return *this;
  }

 private:
  Caller caller_;
};

/// For a kernel that may write its matrices, and is told not to.
template <class T>
DiagonalBatches<T> without_const(const DiagonalBatches<const T>& a) {
  return {Use<T>::input(a.dl).batch, Use<T>::input(a.d).batch, Use<T>::input(a.du).batch};
}

/// Solves with a factored copy of each matrix.
template <class T>
void solve_with_copy(const Context& context, bool pivots, const DiagonalBatches<T>& a, const Batch<T>& b,
                     const Matrix<int>& infos) {
  Workspace workspace(context);
  const Index n = a.d.first.rows;
  const auto copy = take_batch<T>(workspace, n, 4, a.d.count);
  for_each_element(
      "gabbro::gtsv::copy", context, copy.block(0, 0, n, 1), GABBRO_LAMBDA(Index e, Index k, Index /*col*/) {
        const auto to = copy.uniform(e);
        if (k < a.d[e].rows) to(k, 1) = a.d[e](k, 0);
        if (k + 1 < a.d[e].rows) to(k, 0) = a.dl[e](k, 0), to(k, 2) = a.du[e](k, 0);
      });
  DiagonalBatches<T> factors{copy.block(0, 0, n, 1), sized_like(a.d, copy.block(0, 1, n, 1)),
                             copy.block(0, 2, n, 1), copy.block(0, 3, n, 1)};
  factors.d.infos = a.d.infos, factors.d.tolerated = a.d.tolerated;
  const auto ipiv = take_batch<int>(workspace, n, 1, a.d.count);
  tridiagonal_lu(context, pivots, factors, ipiv, infos);
  factors.d = factors.d.skipping(infos);
  solve_whole_columns(context, factors.as_input(), ipiv.as_input(), b);
}

template <class T>
Index tridiagonal_solve_workspace(const Batch<T>& d, const Batch<T>& b) {
  const Index n = d.first.rows, for_u = eliminate_and_solve_workspace(n, d);
  return max(for_u, suits_whole_columns(d.count, b)
                        ? batch_bytes<T>(n, 4, d.count) + batch_bytes<int>(n, 1, d.count)
                        : eliminate_and_solve_workspace(n, b));
}

template <class T>
void solve_tridiagonal(const Context& context, Elimination how, const DiagonalBatches<T>& a,
                       const Batch<T>& b, const Matrix<int>& infos) {
  if (b.count == a.d.count && b.first.cols <= 1) return eliminate_and_solve(context, how, a, b, infos);
  // All columns read the matrix, so U comes last, with no column.
  suits_whole_columns(a.d.count, b) ? solve_with_copy(context, how.pivots, a, b, infos)
                                    : eliminate_and_solve(context, {how.pivots, false}, a, b, infos);
  if (how.stores_u || b.count == 0)
    eliminate_and_solve(context, how, a, a.d.block(0, 0, a.d.first.rows, 0), infos);
}

template <class T>
Index periodic_workspace(const Batch<T>& d) {
  return batch_bytes<T>(small::folded_shape().stored_rows(), d.first.rows, d.count) +
         batch_bytes<int>(d.first.rows, 1, d.count);
}

/// As a band, with partial pivoting. Sherman and Morrison's formula would fail on some regular matrices.
template <class T>
void solve_periodic(const Context& context, const DiagonalBatches<const T>& a, const Batch<T>& b,
                    const Matrix<int>& infos) {
  Workspace workspace(context);
  const Index n = a.d.first.rows, count = a.d.count;
  BandBatch<T> band{take_batch<T>(workspace, small::folded_shape().stored_rows(), n, count),
                    take_batch<int>(workspace, n, 1, count), small::folded_shape()};
  auto& ab = band.ab;
  if (a.d.is_interleaved()) ab.stride = 1, ab.first.row_stride *= count, ab.first.col_stride *= count;
  ab.varies = a.d.varies, ab.across.extents = a.d.down.extents, ab.infos = a.d.infos,
  ab.tolerated = a.d.tolerated;
  for_each_element(
      "gabbro::gtsv::fold", context, a.d, GABBRO_LAMBDA(Index e, Index j, Index /*col*/) {
        if (j < a.d[e].rows)
          small::fold_column<T>({a.dl[e], a.d[e], a.du[e], {}}, band.ab.uniform(e), static_cast<int>(j));
      });
  factor_bands(context, band, infos);
  ab = ab.skipping(infos);
  solve_with_bands(context, Op::NoTrans, band.as_input(), b, true);
}

/// Splits one long system among threads, and calls sequential(A) after that. A negative info makes that skip
/// A. It runs only if the system has proved close to singular, and then says what LAPACK would.
template <class T>
void solve_perhaps_partitioned(Caller caller, const Context& context, Partition partition, bool is_periodic,
                               DiagonalBatches<T> a, const Batch<T>& b, const Matrix<int>& infos,
                               Index sequential_bytes,
                               const std::function<void(const DiagonalBatches<T>&)>& sequential) {
  const Index n = a.d.first.rows, columns = b.count * b.first.cols;
  const bool splits = !caller.is_batched && !b.empty() && partition != Partition::Never &&
                      (partition == Partition::Always || SmallTuning::prefers_partition(n, columns));
  context.reserve(splits ? max(sequential_bytes, partitioned_workspace<T>(n, columns)) : sequential_bytes);
  if (!splits) return sequential(a);
  solve_partitioned<T>(context, {a.dl.first.as_input(), a.d.first.as_input(), a.du.first.as_input(), {}},
                       is_periodic, b, infos.data);
  a.d.infos = {infos.data, 1}, a.d.tolerated = INT_MAX;
  sequential(a);
  for_each_element(
      "gabbro::gtsv::info", context, batch_of_one(infos),
      GABBRO_LAMBDA(Index /*e*/, Index /*i*/, Index /*j*/) { infos(0, 0) = max(infos(0, 0), 0); });
}

}  // namespace

template <class Space, class T>
void Tridiagonals<Space, T>::gtsv(Caller caller, const Context& context, DiagonalBatches<T> a, Batch<T> b,
                                  Matrix<int> infos, Partition partition) {
  DiagonalChecks(caller, context, infos, a.d).off_diagonals(a).sides(b).screen_for(a.d);
  solve_perhaps_partitioned<T>(caller, context, partition, false, a, b, infos,
                               tridiagonal_solve_workspace(a.d, b), [&](const auto& rest) {
                                 solve_tridiagonal(context, {true, true}, rest, b, infos);
                               });
}

template <class Space, class T>
void Tridiagonals<Space, T>::gtsv_nopiv(Caller caller, const Context& context, DiagonalBatches<const T> a,
                                        Batch<T> b, Matrix<int> infos) {
  DiagonalChecks(caller, context, infos, a.d).off_diagonals(a).sides(b).screen_for(a.d);
  const auto matrices = without_const(a);
  solve_perhaps_partitioned<T>(caller, context, Partition::WhereFaster, false, matrices, b, infos,
                               tridiagonal_solve_workspace(matrices.d, b), [&](const auto& rest) {
                                 solve_tridiagonal(context, {false, false}, rest, b, infos);
                               });
}

template <class Space, class T>
void Tridiagonals<Space, T>::gtsv_periodic(Caller caller, const Context& context, DiagonalBatches<const T> a,
                                           Batch<T> b, Matrix<int> infos, Partition partition) {
  DiagonalChecks(caller, context, infos, a.d).off_diagonals(a, 0).sides(b).screen_for(a.d);
  const auto matrices = without_const(a);
  solve_perhaps_partitioned<T>(caller, context, partition, true, matrices, b, infos,
                               periodic_workspace(matrices.d),
                               [&](const auto& rest) { solve_periodic(context, rest.as_input(), b, infos); });
}

template <class Space, class T>
void Tridiagonals<Space, T>::gttrf(Caller caller, const Context& context, DiagonalBatches<T> a,
                                   Batch<int> pivots, Matrix<int> infos) {
  DiagonalChecks(caller, context, infos, a.d).factors(a, pivots).screen_for(a.d);
  tridiagonal_lu(context, true, a, pivots, infos);
}

template <class Space, class T>
void Tridiagonals<Space, T>::gttrs(Caller caller, const Context& context, Op op, DiagonalBatches<const T> a,
                                   Batch<const int> pivots, Batch<T> b, Infos infos) {
  check_op(caller.routine, op);
  const bool is_screened =
      DiagonalChecks(caller, context, infos, a.d).factors(a, pivots).sides(b).screen_for(a.d);
  if (!is_screened && infos) set_to_zero(context, *infos);
  solve_with_lu(context, op, a, pivots, b);
  screen_pivots(context, {1, 1, true}, pivots, is_screened ? b.skipping(*infos) : b, infos);
}

template <class Space, class T>
void Tridiagonals<Space, T>::ptsv(Caller caller, const Context& context, Batch<R> d, Batch<T> e,
                                  std::optional<Batch<T>> b, Matrix<int> infos) {
  DiagonalChecks check(caller, context, infos, d);
  check.vector("e", "es", e, -1);
  if (b) check.sides(*b);
  check.screen_for(d);
  tridiagonal_ldl(context, d, e, infos);
  if (b) solve_with_ldl(context, d.skipping(infos).as_input(), e.as_input(), *b);
}

template <class Space, class T>
void Tridiagonals<Space, T>::pttrs(Caller caller, const Context& context, Batch<const R> d, Batch<const T> e,
                                   Batch<T> b, Infos infos) {
  if (!DiagonalChecks(caller, context, infos, d).vector("e", "es", e, -1).sides(b).screen_for(d) && infos)
    set_to_zero(context, *infos);
  solve_with_ldl(context, d, e, b);
}

template struct Tridiagonals<Exec, Scalar>;

}  // namespace gabbro::detail
