// One run of an iterative method, from one true residual to the next.
//
// A method solves A d = r from d = 0, where r is scaled to a norm near 1. It queues step after step, and
// stops itself on the device: whatever is queued after that does nothing. The host checks only now and then.
#pragma once

#include <sparse/krylov/sweep.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// What a solve asks of each of its cycles.
template <class T>
struct Task {
  const Context& context;
  const System<Exec, T>& system;
  const sparse::Options& options;
  sparse::Report& report;  ///< which gets the steps and their residuals
  T* r;                    ///< It may be overwritten.
  T* d;
  double unit = 1;              ///< in which the report gets the norm of r
  Real<T> factor = 1;           ///< that products are multiplied by, to keep them near 1 too
  double target = 0;            ///< for the norm of r
  double rtol = 0;              ///< LSQR also stops at |A^H r| <= rtol |A| |r|,
  double normal_reduction = 0;  ///< or once |A^H r| has fallen by this factor.
  int breakdowns = 0;           ///< so far. Each gives a method other shadow vectors.
};

template <class T>
class Cycle {
 public:
  explicit Cycle(const Task<T>& given);

  const Task<T>& task;
  const Context& context;
  const Index m, n;  ///< the extents of A

  /// Zeros that last as long as the cycle.
  Matrix<T> matrix(Index rows, Index cols);
  T* vector() { return matrix(n, 1).data; }

  bool is_preconditioned() const { return static_cast<bool>(task.system.inverse.apply); }
  /// Where M^-1 x is to go, if there is an M.
  T* buffer_to_precondition() { return is_preconditioned() ? vector() : nullptr; }
  /// M^-1 x, which is x itself if there is no M.
  const T* precondition(const T* x, T* buffer) const;

  /// Whether to queue another step. This is where the host checks convergence.
  bool continues();
  void end_after(int steps) { limit_ = min(limit_, steps); }
  /// As of the last check.
  const Scalars& seen() const { return seen_; }

  /// sums := basis^H x.
  void project(const Matrix<T>& basis, const T* x, T* sums);

  // The sweeps. A State is a Scalars, with what the method adds.

  /// body(const State&, i[, Sum&]) for each entry, and then(State&[, Sum]).
  template <class State, class Sum = Nothing, class Body, class Then = Nothing>
  void sweep(const Body& body, const Then& then = {}) {
    run<State, Sum>(EntryWalk{Split::of(n)}, body, then);
  }

  /// The same with body(const State&, i, entry i of A x, Sum&). With Op::ConjTrans, it is A^H x.
  template <class State, class Sum, class Body, class Then>
  void product(const T* x, const Body& body, const Then& then, Op op = Op::NoTrans) {
    run<State, Sum>(Scaled{walk_of_product(x, op), task.factor}, body, then);
  }

  /// Only then(State&).
  template <class State, class Then>
  void once(const Then& then) {
    launch_plain("gabbro::sparse::once", context, 1, Once<State, Then>{static_cast<State*>(state_), then});
  }

  template <class State, class Sum, class Walk, class Body, class Then>
  void run(const Walk& walk, const Body& body, const Then& then) {
    static_assert(sizeof(State) <= bytes_for_scalars && sizeof(Sum) <= max_sums * sizeof(T));
    using Kernel = SweepKernel<State, Sum, Walk, Body, Then>;
    launch<Split, typename Kernel::Scratch>(
        "gabbro::sparse::sweep", context, walk.split.teams(),
        Kernel{static_cast<State*>(state_), reinterpret_cast<Sum*>(partial_sums_), finished_, walk, body,
               then});
  }

  struct Scaled : ProductWalk<T> {
    Real<T> factor;

    template <class F>
    GABBRO_KERNEL void operator()(const Member& member, const F& f) const {
      ProductWalk<T>::operator()(member, [&](Index i, const T& value) { f(i, T(value * factor)); });
    }
  };

  static constexpr int bytes_for_scalars = 1024, max_sums = 8;

 private:
  ProductWalk<T> walk_of_product(const T* x, Op op);
  void check_convergence();

  Workspace workspace_;
  Scalars* state_;
  int* finished_;
  T* partial_sums_;
  T* product_ = nullptr;  ///< of a callable
  Scalars seen_{};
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

/// y := A x, on contiguous vectors.
template <class T>
void multiply(const Context& context, const Operator<Exec, T>& a, const T* x, T* y) {
  if (a.apply) return a.apply(context, x, y);
  spmv(context, T(1), a.matrix, as_column(x, a.matrix.cols), T(0), as_column(y, a.matrix.rows));
}

}  // namespace gabbro::detail::GABBRO_BACKEND
