// The band routines: their checks, and the choice of what runs.
#include <batched/band/solvers.hpp>
#include <batched/conformity.hpp>
#include <gabbro/detail/require.hpp>

namespace gabbro::detail {
namespace {

/// Checks the operands that a call has, and queues the screening of their sizes. Returns whether that has set
/// the infos.
template <class T, class U>
bool admit_bands(Caller caller, const Context& context, BandBatch<T>& a, Batch<U>* b, const Infos& infos) {
  Conformity check(caller.routine, context, infos, caller.is_batched);
  check(caller.name("AB", "ABs"), a.ab, Need::at_least(Need::Zero, a.shape.stored_rows()), Need::any());
  if (a.shape.pivots)
    check(caller.name("ipiv", "ipivs"), a.ipiv, Need::at_least(Need::N, min<Index>(a.extra_rows, 0)),
          Need::one());
  if (b != nullptr) check(caller.name("B", "Bs"), *b, Need::exactly(Need::N), Need::any());
  return check.screen_for(a.ab);
}

BandShape general_shape(const char* routine, Index kl, Index ku, bool pivots) {
  constexpr Index widest = INT_MAX / 8;
  require(min(kl, ku) >= 0 && max(kl, ku) <= widest, routine, "kl is ", kl, " and ku is ", ku,
          ", but both must be from 0 to ", widest);
  return {static_cast<int>(kl), static_cast<int>(ku), pivots};
}

template <class T>
BandBatch<T> hermitian_bands(Caller caller, Uplo uplo, const Batch<T>& ab) {
  check_trapezoid(caller.routine, uplo, Diag::NonUnit, Argument("AB", ab.first, false));
  return {ab, {}, BandShape::hermitian(uplo, std::clamp<Index>(ab.first.rows, 1, INT_MAX / 2)), true};
}

template <class T>
void factor_and_solve_bands(Caller caller, const Context& context, BandBatch<T> a, std::optional<Batch<T>> b,
                            const Matrix<int>& infos) {
  admit_bands(caller, context, a, b ? &*b : nullptr, infos);
  context.reserve(factor_bands_workspace(a));
  factor_bands(context, a, infos);
  a.ab = a.ab.skipping(infos);
  if (b) solve_with_bands(context, Op::NoTrans, a.as_input(), *b);
}

template <class T>
void solve_bands(Caller caller, const Context& context, Op op, BandBatch<const T> a, Batch<T> b,
                 const Infos& infos) {
  const bool is_screened = admit_bands(caller, context, a, &b, infos);
  if (!is_screened && infos) set_to_zero(context, *infos);
  solve_with_bands(context, op, a, b);
  if (a.shape.pivots) screen_pivots(context, a.shape, a.ipiv, is_screened ? b.skipping(*infos) : b, infos);
}

}  // namespace

template <class Space, class T>
void Bands<Space, T>::gbsv(Caller caller, const Context& context, std::optional<Index> m, Index kl, Index ku,
                           Batch<T> ab, std::optional<Batch<int>> pivots, std::optional<Batch<T>> b,
                           Matrix<int> infos) {
  const Index rows = m.value_or(ab.first.cols);
  require(!m || (rows >= 0 && rows <= INT_MAX / 2), caller.routine, "m is ", rows, " but must be from 0 to ",
          INT_MAX / 2);
  const auto shape = general_shape(caller.routine, kl, ku, pivots.has_value());
  factor_and_solve_bands<T>(
      caller, context, {ab, pivots.value_or(Batch<int>()), shape, false, rows - ab.first.cols}, b, infos);
}

template <class Space, class T>
void Bands<Space, T>::gbtrs(Caller caller, const Context& context, Op op, Index kl, Index ku,
                            Batch<const T> ab, std::optional<Batch<const int>> pivots, Batch<T> b,
                            Infos infos) {
  check_op(caller.routine, op);
  const auto shape = general_shape(caller.routine, kl, ku, pivots.has_value());
  solve_bands<T>(caller, context, op, {ab, pivots.value_or(Batch<const int>()), shape}, b, infos);
}

template <class Space, class T>
void Bands<Space, T>::pbsv(Caller caller, const Context& context, Uplo uplo, Batch<T> ab,
                           std::optional<Batch<T>> b, Matrix<int> infos) {
  factor_and_solve_bands(caller, context, hermitian_bands(caller, uplo, ab), b, infos);
}

template <class Space, class T>
void Bands<Space, T>::pbtrs(Caller caller, const Context& context, Uplo uplo, Batch<const T> ab, Batch<T> b,
                            Infos infos) {
  solve_bands(caller, context, Op::NoTrans, hermitian_bands(caller, uplo, ab), b, infos);
}

template struct Bands<Exec, Scalar>;

}  // namespace gabbro::detail
