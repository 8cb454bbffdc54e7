// Flexible GMRES (Saad, 1993), up to its restart. Gram-Schmidt is classical, for its few sums, and done
// twice.
#include <gabbro/detail/entries/blas.hpp>
#include <sparse/krylov/cycle.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class R>
struct GmresScalars : Scalars {
  R over_norm;  ///< of the newest vector
};

/// The QR factorization of the Hessenberg matrix, by rotations.
template <class T>
struct Hessenberg {
  Matrix<T> r;
  T *cosines, *sines;
  T* g;  ///< the right-hand side

  /// Takes in column j, which lies in r but for the element below the diagonal.
  GABBRO_KERNEL void rotate(Scalars& scalars, Index j, Real<T> below) const {
    T carried = r(0, j);
    for (Index i = 0; i < j; ++i) {
      const T next = r(i + 1, j);
      r(i, j) = times_conjugate(carried, cosines[i]) + sines[i] * next;
      carried = cosines[i] * next - sines[i] * carried;
    }
    const Real<T> size = std::hypot(modulus(carried), below), over_size = scalars.quotient(Real<T>(1), size);
    if (scalars.phase != Scalars::Running) return;
    r(j, j) = size, cosines[j] = carried * over_size, sines[j] = below * over_size;
    g[j + 1] = -sines[j] * g[j], g[j] = times_conjugate(g[j], cosines[j]);
    scalars.record(modulus(g[j + 1]));
  }
};

}  // namespace

template <class T>
void gmres(Cycle<T>& cycle) {
  using R = Real<T>;
  using State = GmresScalars<R>;
  const auto& options = cycle.task.options;
  const Index n = cycle.n, width = min<Index>(min(options.restart, options.max_iterations), n);
  const auto v = cycle.matrix(n, width), z = cycle.is_preconditioned() ? cycle.matrix(n, width) : v;
  const auto small = cycle.matrix(width + 1, 4);
  const Hessenberg<T> h{cycle.matrix(width, width), small.address(0, 0), small.address(0, 1),
                        small.address(0, 2)};
  T *const again = small.address(0, 3), *const w = cycle.task.r;

  cycle.end_after(static_cast<int>(width));
  cycle.template sweep<State, R>(
      GABBRO_LAMBDA(const State& /*s*/, Index i, R& sum) { sum += squared(w[i]); },
      GABBRO_LAMBDA(State & s, R sum) {
        h.g[0] = std::sqrt(sum), s.over_norm = s.quotient(R(1), std::sqrt(sum));
      });
  for (Index j = 0; cycle.continues(); ++j) {
    const auto basis = v.first_cols(j + 1);
    cycle.template sweep<State>(GABBRO_LAMBDA(const State& s, Index i) { v(i, j) = w[i] * s.over_norm; });
    cycle.template product<State, Nothing>(
        cycle.precondition(v.address(0, j), z.address(0, j)),
        GABBRO_LAMBDA(const State& /*s*/, Index i, const T& az) { w[i] = az; }, Nothing());
    for (const bool is_second : {false, true}) {
      T* const shares = is_second ? again : h.r.address(0, j);
      cycle.project(basis, w, shares);
      cycle.template sweep<State, R>(
          GABBRO_LAMBDA(const State& /*s*/, Index i, R& sum) {
            T rest = w[i];
            GABBRO_UNROLL_BY_4
            for (Index k = 0; k <= j; ++k) multiply_subtract(rest, v(i, k), shares[k]);
            w[i] = rest, sum += squared(rest);
          },
          GABBRO_LAMBDA(State & s, R sum) {
            if (!is_second) return;
            for (Index k = 0; k <= j; ++k) h.r(k, j) += shares[k];
            h.rotate(s, j, std::sqrt(sum));
            s.over_norm = s.quotient(R(1), std::sqrt(sum));
          });
    }
  }

  const Index steps = cycle.seen().steps;
  const auto y = as_column(h.g, steps);
  trsm(cycle.context, Side::Left, Uplo::Upper, Op::NoTrans, Diag::NonUnit, T(1),
       h.r.block(0, 0, steps, steps).as_input(), y);
  gemv(cycle.context, T(1), z.first_cols(steps).as_input(), y.as_input(), T(0), as_column(cycle.task.d, n));
}

template void gmres(Cycle<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
