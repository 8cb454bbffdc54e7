// Eigenvalues, singular values and least-norm solutions of a batch. batched.hpp describes the arguments.
//
// A matrix with an Inf or a NaN gets a positive info and values of NaN, and its A and right-hand sides
// are left as they were. Where sizes vary, `As` gives them, and only the leading block of each output is
// written.
#pragma once

#include <gabbro/detail/describe_batches.hpp>
#include <gabbro/detail/entries/batched_spectral.hpp>

namespace gabbro::batched {

/// The eigenvalues of each Hermitian A, given its `uplo` triangle, in ascending order in `ws`. With
/// Job::Vectors, the columns of A become its eigenvectors, and otherwise A is not written.
template <class Exec, class ABatch, class ValueBatch, class InfoView>
void heevd(const Exec& exec, Job job, Uplo uplo, const ABatch& As, const ValueBatch& ws,
           const InfoView& infos) {
  using T = detail::ScalarOf<ABatch>;
  GABBRO_REQUIRE_BUILT("batched::heevd", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::heevd", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::heevd", "ws", Exec, ValueBatch, detail::Real<T>, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::heevd");
  detail::BatchedSpectral<Exec, T>::heevd(detail::context_for("batched::heevd", exec), job, uplo,
                                          detail::describe_batch(As), detail::describe_batch(ws),
                                          detail::describe(infos));
}

/// The same for A x = w B x, A B x = w x or B A x = w x, if `itype` is 1, 2 or 3. Each B is positive
/// definite, and is overwritten as by potrf. An info of n + k means that the leading minor of order k of B is
/// not positive.
template <class Exec, class ABatch, class BBatch, class ValueBatch, class InfoView>
void hegvd(const Exec& exec, int itype, Job job, Uplo uplo, const ABatch& As, const BBatch& Bs,
           const ValueBatch& ws, const InfoView& infos) {
  using T = detail::ScalarOf<ABatch>;
  GABBRO_REQUIRE_BUILT("batched::hegvd", Exec, T);
  GABBRO_REQUIRE_OUTPUT("batched::hegvd", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::hegvd", "Bs", Exec, BBatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::hegvd", "ws", Exec, ValueBatch, detail::Real<T>, 2, 3, "2 or 3");
  GABBRO_REQUIRE_INFOS("batched::hegvd");
  detail::BatchedSpectral<Exec, T>::hegvd(detail::context_for("batched::hegvd", exec), itype, job, uplo,
                                          detail::describe_batch(As), detail::describe_batch(Bs),
                                          detail::describe_batch(ws), detail::describe(infos));
}

/// For real matrices, heevd and hegvd by their other names.
template <class Exec, class ABatch, class ValueBatch, class InfoView>
void syevd(const Exec& exec, Job job, Uplo uplo, const ABatch& As, const ValueBatch& ws,
           const InfoView& infos) {
  static_assert(!detail::is_complex<detail::ScalarOf<ABatch>>,
                "gabbro::batched::syevd: the matrices must be real");
  batched::heevd(exec, job, uplo, As, ws, infos);
}
template <class Exec, class ABatch, class BBatch, class ValueBatch, class InfoView>
void sygvd(const Exec& exec, int itype, Job job, Uplo uplo, const ABatch& As, const BBatch& Bs,
           const ValueBatch& ws, const InfoView& infos) {
  static_assert(!detail::is_complex<detail::ScalarOf<ABatch>>,
                "gabbro::batched::sygvd: the matrices must be real");
  batched::hegvd(exec, itype, job, uplo, As, Bs, ws, infos);
}

/// A = U diag(s) VH for each m x n matrix, where s descends. U and VH are thin or square by their extents,
/// and empty ones are not wanted. A is only read.
template <class Exec, class ABatch, class ValueBatch, class UBatch, class VBatch, class InfoView>
void gesvd(const Exec& exec, const ABatch& As, const ValueBatch& ss, const UBatch& Us, const VBatch& VHs,
           const InfoView& infos) {
  using T = detail::ScalarOf<ABatch>;
  GABBRO_REQUIRE_BUILT("batched::gesvd", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::gesvd", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::gesvd", "ss", Exec, ValueBatch, detail::Real<T>, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gesvd", "Us", Exec, UBatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::gesvd", "VHs", Exec, VBatch, T, 3, 3, "3");
  GABBRO_REQUIRE_INFOS("batched::gesvd");
  detail::BatchedSpectral<Exec, T>::gesvd(
      detail::context_for("batched::gesvd", exec), detail::describe_inputs(As), detail::describe_batch(ss),
      detail::describe_batch(Us), detail::describe_batch(VHs), detail::describe(infos));
}

/// The singular values alone.
template <class Exec, class ABatch, class ValueBatch, class InfoView>
void gesvd(const Exec& exec, const ABatch& As, const ValueBatch& ss, const InfoView& infos) {
  const RawBatch<detail::ScalarOf<ABatch>> none{};
  batched::gesvd(exec, As, ss, none, none, infos);
}

/// Overwrites the first n rows of each B with the X of least norm that minimizes the norm of A X - B. B has
/// at least max(m, n) rows, of which the first m are read. A is only read.
///
/// `ss` gets the singular values, and `ranks`, a rank-1 View of int, how many are above rcond times the
/// largest. The others count as zero. A negative rcond stands for max(m, n) times the machine epsilon.
template <class Exec, class ABatch, class BBatch, class ValueBatch, class RankView, class InfoView>
void gelsd(const Exec& exec, const ABatch& As, const BBatch& Bs, const ValueBatch& ss, double rcond,
           const RankView& ranks, const InfoView& infos) {
  using T = detail::ScalarOf<ABatch>;
  GABBRO_REQUIRE_BUILT("batched::gelsd", Exec, T);
  GABBRO_REQUIRE_INPUT("batched::gelsd", "As", Exec, ABatch, T, 3, 3, "3");
  GABBRO_REQUIRE_OUTPUT("batched::gelsd", "Bs", Exec, BBatch, T, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gelsd", "ss", Exec, ValueBatch, detail::Real<T>, 2, 3, "2 or 3");
  GABBRO_REQUIRE_OUTPUT("batched::gelsd", "ranks", Exec, RankView, int, 1, 1, "1");
  GABBRO_REQUIRE_INFOS("batched::gelsd");
  detail::BatchedSpectral<Exec, T>::gelsd(
      detail::context_for("batched::gelsd", exec), detail::describe_inputs(As), detail::describe_batch(Bs),
      detail::describe_batch(ss), rcond, detail::describe(ranks), detail::describe(infos));
}

}  // namespace gabbro::batched
