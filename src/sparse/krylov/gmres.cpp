// Flexible GMRES (Saad, 1993), up to its restart. Gram-Schmidt is classical, for its few sums, and done
// twice.
#include <gabbro/detail/entries/blas.hpp>
#include <sparse/krylov/cycle.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
void gmres(Cycle<T>& cycle) {
  using R = Real<T>;
  using State = GmresScalars<R>;
  using H = Hessenberg<T>;
  const auto& options = cycle.task.options;
  const Index n = cycle.n, width = min<Index>(min(options.restart, options.max_iterations), n);
  const auto v = cycle.vectors(width), z = cycle.is_preconditioned() ? cycle.vectors(width) : v;
  const auto small = cycle.small(width + 1, width + H::extra);
  T* const w = cycle.task.r;

  cycle.end_after(static_cast<int>(width));
  cycle.template sweep<State, R>(
      GABBRO_LAMBDA(const State& /*s*/, Index i, R& sum) { sum += squared(w[i]); },
      GABBRO_LAMBDA(State & s, R sum) { H(small[s]).begin(s, std::sqrt(sum)); });
  for (Index j = 0; cycle.continues(); ++j) {
    cycle.template sweep<State>(GABBRO_LAMBDA(const State& s, Index i) { v(i, j) = w[i] * s.over_norm; });
    cycle.template product<State, Nothing>(
        cycle.precondition(v.address(0, j), z.address(0, j)),
        GABBRO_LAMBDA(const State& /*s*/, Index i, const T& az) { w[i] = az; }, Nothing());
    for (const bool is_second : {false, true}) {
      const auto shares = small.column(is_second ? H::again_column : H::extra + j);
      cycle.project(v.first_cols(j + 1), w, shares);
      cycle.template sweep<State, R>(
          GABBRO_LAMBDA(const State& s, Index i, R& sum) {
            const T* const own = shares[s].data;
            T rest = w[i];
            GABBRO_UNROLL_BY_4
            for (Index k = 0; k <= j; ++k) multiply_subtract(rest, v(i, k), own[k]);
            w[i] = rest, sum += squared(rest);
          },
          GABBRO_LAMBDA(State & s, R sum) {
            if (is_second) H(small[s]).rotate(s, j, std::sqrt(sum));
          });
    }
  }

  for (const Progress* const column : cycle.task.columns) {
    const Scalars& end = column->seen;
    const H h(small[end]);
    const auto y = as_column(h.g, end.steps);
    trsm(cycle.context, Side::Left, Uplo::Upper, Op::NoTrans, Diag::NonUnit, T(1),
         h.r.block(0, 0, end.steps, end.steps).as_input(), y);
    gemv(cycle.context, T(1), z.block(end.first, 0, n, end.steps).as_input(), y.as_input(), T(0),
         as_column(cycle.task.d + end.first, n));
  }
}

template void gmres(Cycle<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
