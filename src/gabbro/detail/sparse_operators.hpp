// From matrices, preconditioners and callables to what the precompiled solvers take.
#pragma once

#include <gabbro/sparse/preconditioners.hpp>

namespace gabbro::detail {

struct NoPreconditioner {};

/// Refers to f, which is not copied.
template <class Exec, class T, class F>
Apply<Exec, T> apply_of(F& f, Index rows, Index cols) {
  using In = Kokkos::View<const T*, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;
  using Out = Kokkos::View<T*, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;
  constexpr bool takes_exec = std::is_invocable_v<F&, const Exec&, const In&, const Out&>;
  static_assert(
      std::disjunction_v<std::bool_constant<takes_exec>, std::is_invocable<F&, const In&, const Out&>>,
      "gabbro::sparse: an operator must be a sparse matrix, and a preconditioner one of this scalar "
      "and execution space, or else be callable as f(exec, x, y) or f(x, y) with rank-1 Views");
  return [&f, rows, cols]([[maybe_unused]] const ContextFor<Exec>& context, const T* x, T* y) {
    const In in(x, cols);
    const Out out(y, rows);
    if constexpr (takes_exec) {
      f(context.exec, in, out);
    } else {
      f(in, out);
    }
  };
}

/// A callable is taken to have these extents.
template <class Exec, class T, class A>
Operator<Exec, T> operator_of(A& a, [[maybe_unused]] Index rows, [[maybe_unused]] Index cols) {
  using Plain = std::remove_const_t<A>;
  if constexpr (SparseTraits<Plain>::is_sparse) {
    GABBRO_REQUIRE_ROWS("sparse's solvers", "A", Exec, Plain, T);
    return {describe_sparse("sparse", a), {}};
  } else {
    return {{{Format::Csr, rows, cols}}, apply_of<Exec, T>(a, rows, cols)};
  }
}

template <class Exec, class T, class M>
Inverse<Exec, T> inverse_of([[maybe_unused]] M& m, [[maybe_unused]] Index order) {
  if constexpr (std::is_same_v<std::remove_const_t<M>, NoPreconditioner>) {
    return {};
  } else if constexpr (std::is_base_of_v<sparse::Preconditioner<T, Exec>, M>) {
    return m.described();
  } else {
    return {order, apply_of<Exec, T>(m, order, order)};
  }
}

}  // namespace gabbro::detail
