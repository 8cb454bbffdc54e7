// One run of an iterative method, from one true residual to the next.
//
// A method solves A d = r from d = 0, where r is scaled to a norm near 1. It queues step after step, and
// stops itself on the device: whatever is queued after that does nothing. The host checks only now and then.
#pragma once

#include <sparse/krylov/sweep.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// One right-hand side of a cycle.
struct Progress {
  sparse::Report report{};  ///< which gets the steps and their residuals
  Goal goal{0, 1, 0, 0, 0};
  double unit = 1;  ///< in which the report gets the norm of r
  Scalars seen{};   ///< as of the last check
};

/// What a solve asks of each of its cycles.
template <class T>
struct Task {
  const Context& context;
  const System<Exec, T>& system;
  const sparse::Options& options;
  std::vector<Progress*> columns;
  Index ld;  ///< between the right-hand sides, in each vector
  T* r;      ///< It may be overwritten.
  T* d;
};

/// A small matrix for each right-hand side.
template <class T>
struct PerColumn {
  Matrix<T> first;
  Index stride;

  KOKKOS_FORCEINLINE_FUNCTION Matrix<T> operator[](const Scalars& s) const {
    return {first.data + s.column * stride, first.rows, first.cols, 1, first.col_stride};
  }
  /// The vectors that are column j.
  PerColumn column(Index j) const { return {first.block(0, j, first.rows, 1), stride}; }
};

template <class T>
class Cycle {
 public:
  explicit Cycle(const Task<T>& given);

  const Task<T>& task;
  const Context& context;
  const Index m, n;  ///< the extents of A

  // Zeros that last as long as the cycle.
  Matrix<T> vectors(Index count) { return zeros((width() - 1) * task.ld + n, count); }
  T* vector() { return vectors(1).data; }
  PerColumn<T> small(Index rows, Index cols);

  bool is_preconditioned() const { return static_cast<bool>(task.system.inverse.apply); }
  /// Where M^-1 x is to go, if there is an M.
  T* buffer_to_precondition() { return is_preconditioned() ? vector() : nullptr; }
  /// M^-1 x, which is x itself if there is no M.
  const T* precondition(const T* x, T* buffer) const;

  /// Whether to queue another step. This is where the host checks convergence.
  bool continues();
  void end_after(int steps) { limit_ = min(limit_, steps); }

  /// sums := basis^H x.
  void project(const Matrix<T>& basis, const T* x, const PerColumn<T>& sums);

  /// body(const State&, i[, Sum&]) for each entry, and then(State&[, Sum]).
  template <class State, class Sum = Nothing, class Body, class Then = Nothing>
  void sweep(const Body& body, const Then& then = {}) {
    sweeps_.template run<State, Sum>(EntryWalk{Split::of(n)}, body, then);
  }

  /// The same with body(const State&, i, entry i of A x, Sum&). With Op::ConjTrans, it is A^H x.
  template <class State, class Sum, class Body, class Then>
  void product(const T* x, const Body& body, const Then& then, Op op = Op::NoTrans) {
    const auto& a = op == Op::NoTrans ? task.system.a : *task.system.adjoint;
    const auto columns = side_by_side(x, a.matrix.cols);
    if (width() > 1 && !a.apply)
      return sweeps_.template run<State, Sum>(ProductWalk<T, max_columns>::of(a.matrix, columns), body, then);
    sweeps_.template run<State, Sum>(
        a.apply ? ProductWalk<T>::done(call(a, x)) : ProductWalk<T>::of(a.matrix, columns), body, then);
  }

  template <class State, class Then>
  void once(const Then& then) {
    sweeps_.template once<State>(then);
  }

 private:
  Index width() const { return static_cast<Index>(task.columns.size()); }
  template <class U>
  Matrix<U> side_by_side(U* x, Index rows) const {
    return {x, rows, width(), 1, task.ld};
  }
  Matrix<T> zeros(Index rows, Index cols);
  void apply_to_each(const Apply<Exec, T>& apply, const T* x, T* y) const;
  Matrix<const T> call(const Operator<Exec, T>& a, const T* x);
  void check_convergence();

  Workspace workspace_;
  Sweeps<T> sweeps_;
  T* product_ = nullptr;  ///< of a callable
  bool is_running_ = true;
  int queued_ = 0, next_check_, limit_;
};

// The methods.
template <class T>
void cg(Cycle<T>& cycle);
template <class T>
void minres(Cycle<T>& cycle);
template <class T>
void lsqr(Cycle<T>& cycle);
template <class T>
void refine(Cycle<T>& cycle);
template <class T>
void bicgstab(Cycle<T>& cycle);
template <class T>
void tfqmr(Cycle<T>& cycle);
template <class T>
void gmres(Cycle<T>& cycle);
template <class T>
void idr(Cycle<T>& cycle);

template <class T>
double rtol_of(const sparse::Options& options) {
  return options.rtol.value_or(sizeof(Real<T>) == 8 ? 1e-10 : 1e-5);
}

/// Y := A X, where each column is contiguous.
template <class T>
void multiply(const Context& context, const Operator<Exec, T>& a, const Matrix<T>& x, const Matrix<T>& y) {
  if (!a.apply) return spmv(context, T(1), a.matrix, x.as_input(), T(0), y);
  for (Index j = 0; j < x.cols; ++j) a.apply(context, x.address(0, j), y.address(0, j));
}

}  // namespace gabbro::detail::GABBRO_BACKEND
