// The precompiled tridiagonal and band solvers. Each checks its arguments. One matrix is a batch of one, and
// then serves all of B's batch.
#pragma once

#include <gabbro/detail/entries/batched.hpp>

namespace gabbro::detail {

/// The public routine, whose names for the arguments a message uses.
struct Caller {
  const char* routine;
  bool is_batched;

  const char* name(const char* one, const char* many) const { return is_batched ? many : one; }
};

template <class T>
struct DiagonalBatches {
  Batch<T> dl, d, du, du2{};

  DiagonalBatches<const T> as_input() const {
    return {dl.as_input(), d.as_input(), du.as_input(), du2.as_input()};
  }
};

/// Whether one long system is split among many threads. Only the drop-in and tests choose.
enum class Partition { WhereFaster, Never, Always };

template <class Space, class T>
struct Tridiagonals {
  using Context = ContextFor<Space>;
  using R = Real<T>;

  static void gtsv(Caller caller, const Context& context, DiagonalBatches<T> a, Batch<T> b, Matrix<int> infos,
                   Partition partition = Partition::WhereFaster);
  static void gtsv_nopiv(Caller caller, const Context& context, DiagonalBatches<const T> a, Batch<T> b,
                         Matrix<int> infos);
  static void gtsv_periodic(Caller caller, const Context& context, DiagonalBatches<const T> a, Batch<T> b,
                            Matrix<int> infos, Partition partition = Partition::WhereFaster);
  static void gttrf(Caller caller, const Context& context, DiagonalBatches<T> a, Batch<int> pivots,
                    Matrix<int> infos);
  static void gttrs(Caller caller, const Context& context, Op op, DiagonalBatches<const T> a,
                    Batch<const int> pivots, Batch<T> b, Infos infos);

  /// Without B, this is pttrf.
  static void ptsv(Caller caller, const Context& context, Batch<R> d, Batch<T> e, std::optional<Batch<T>> b,
                   Matrix<int> infos);
  /// e is described as conjugated if it is the superdiagonal of U.
  static void pttrs(Caller caller, const Context& context, Batch<const R> d, Batch<const T> e, Batch<T> b,
                    Infos infos);
};

/// A factorization without `pivots` does not pivot.
template <class Space, class T>
struct Bands {
  using Context = ContextFor<Space>;

  /// Without B, this is gbtrf. Without m, A is square.
  static void gbsv(Caller caller, const Context& context, std::optional<Index> m, Index kl, Index ku,
                   Batch<T> ab, std::optional<Batch<int>> pivots, std::optional<Batch<T>> b,
                   Matrix<int> infos);
  static void gbtrs(Caller caller, const Context& context, Op op, Index kl, Index ku, Batch<const T> ab,
                    std::optional<Batch<const int>> pivots, Batch<T> b, Infos infos);

  /// Without B, this is pbtrf.
  static void pbsv(Caller caller, const Context& context, Uplo uplo, Batch<T> ab, std::optional<Batch<T>> b,
                   Matrix<int> infos);
  static void pbtrs(Caller caller, const Context& context, Uplo uplo, Batch<const T> ab, Batch<T> b,
                    Infos infos);
};

template <class T>
Batch<T> batch_of_one(const Matrix<T>& a) {
  return {a, 1, 0};
}

/// An axis of a View.
struct Extent {
  Index length, stride;
};

/// Of `rank` axes, puts the one numbered `axis` first, and merges the others into the next two.
void order_axes(Extent (&axes)[8], int rank, int axis);

}  // namespace gabbro::detail
