// The precompiled eigensolvers and SVDs of a batch. Each checks its arguments.
#pragma once

#include <gabbro/detail/entries/batched.hpp>

namespace gabbro::detail {

template <class Space, class T>
struct BatchedSpectral {
  using Context = ContextFor<Space>;
  using Values = Batch<Real<T>>;

  static void heevd(const Context& context, Job job, Uplo uplo, Batch<T> a, Values w, Matrix<int> infos);
  static void hegvd(const Context& context, int itype, Job job, Uplo uplo, Batch<T> a, Batch<T> b, Values w,
                    Matrix<int> infos);
  static void gesvd(const Context& context, Batch<const T> a, Values s, Batch<T> u, Batch<T> vh,
                    Matrix<int> infos);
  static void gelsd(const Context& context, Batch<const T> a, Batch<T> b, Values s, double rcond,
                    Matrix<int> ranks, Matrix<int> infos);
};

}  // namespace gabbro::detail
