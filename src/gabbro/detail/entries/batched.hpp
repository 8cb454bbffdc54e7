// The precompiled batched routines, on descriptors. Each checks its arguments, in the name of `routine`.
#pragma once

#include <gabbro/detail/batch.hpp>
#include <gabbro/detail/context.hpp>
#include <optional>

namespace gabbro::detail {

/// One column, with an entry for each matrix. A routine that cannot fail needs it only for sizes that vary.
using Infos = std::optional<Matrix<int>>;

/// A row for each matrix. An LU factorization without them does not pivot.
template <class Int>
using Pivots = std::optional<Matrix<Int>>;

template <class Space, class T>
struct Batched {
  using Input = Batch<const T>;
  using Output = Batch<T>;

  static void gemm(const ContextFor<Space>& context, Op op_a, Op op_b, T alpha, Input a, Input b, T beta,
                   Output c, Infos infos);
  static void herk(const ContextFor<Space>& context, Uplo uplo, Op op, T alpha, Input a, T beta, Output c,
                   Infos infos);
  static void trsm(const ContextFor<Space>& context, Side side, Uplo uplo, Op op, Diag diag, T alpha, Input a,
                   Output b, Infos infos);

  /// Without B, this is potrf.
  static void posv(const char* routine, const ContextFor<Space>& context, Uplo uplo, Output a,
                   std::optional<Output> b, Matrix<int> infos);
  static void potrs(const ContextFor<Space>& context, Uplo uplo, Input a, Output b, Infos infos);

  /// Without B, this is getrf.
  static void gesv(const char* routine, const ContextFor<Space>& context, Output a, Pivots<int> pivots,
                   std::optional<Output> b, Matrix<int> infos);
  static void getrs(const char* routine, const ContextFor<Space>& context, Op op, Input a,
                    Pivots<const int> pivots, Output b, Infos infos);
  static void getri(const ContextFor<Space>& context, Output a, Matrix<const int> pivots, Matrix<int> infos);
};

template <class Space, class T>
struct BatchedQr {
  static void geqrf(const ContextFor<Space>& context, Batch<T> a, Matrix<T> taus, Infos infos);
  static void gels(const ContextFor<Space>& context, Op op, Batch<T> a, Batch<T> b, Matrix<int> infos);
};

}  // namespace gabbro::detail
