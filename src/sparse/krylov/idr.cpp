// IDR(s) with biorthogonal vectors, after van Gijzen and Sonneveld (2011). A step is one product.
#include <sparse/krylov/cycle.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
struct IdrScalars : Scalars {
  T omega, beta;
};

/// x := L^-1 x, in the rows and columns from `first` to under `end`.
template <class T>
GABBRO_KERNEL void substitute(Scalars& scalars, const Matrix<T>& l, Index first, Index end, T* x) {
  for (Index i = first; i < end; ++i) {
    T rest = x[i];
    for (Index j = first; j < i; ++j) multiply_subtract(rest, l(i, j), x[j]);
    x[i] = scalars.quotient(rest, l(i, i));
  }
}

/// Entry i of a combination of the columns from `first` to under `end`.
template <class T>
GABBRO_KERNEL T combined(const Matrix<T>& a, Index i, Index first, Index end, const T* weights) {
  T sum(0);
  for (Index j = first; j < end; ++j) multiply_add(sum, a(i, j), weights[j]);
  return sum;
}

}  // namespace

template <class T>
void idr(Cycle<T>& cycle) {
  using R = Real<T>;
  using State = IdrScalars<T>;
  using Triple = Several<T, 3>;
  const Index n = cycle.n, count = min<Index>(cycle.task.options.shadow_vectors, n);
  const auto p = cycle.vectors(count), g = cycle.vectors(count), u = cycle.vectors(count);
  const auto ms = cycle.small(count, count);  // M = P^H G, lower triangular
  const auto fs = cycle.small(count, 1), cs = cycle.small(count, 1), hs = cycle.small(count, 1);
  T *const x = cycle.task.d, *const r = cycle.task.r, *const v = cycle.vector();
  T* const buffer = cycle.buffer_to_precondition();

  cycle.template sweep<State>(
      GABBRO_LAMBDA(const State& s, Index i) {
        const Index row = i - s.first;
        for (Index j = 0; j < count; ++j) p(i, j) = noise<T>((s.breakdowns * n + row) * count + j);
        if (row < count) ms[s](row, row) = 1;
      },
      GABBRO_LAMBDA(State & s) { s.omega = 1; });

  for (Index k = 0; cycle.continues(); k = (k + 1) % (count + 1)) {
    if (k == count) {  // into the next space, with a step that makes the residual least
      const T* const z = cycle.precondition(r, buffer);
      cycle.template product<State, Triple>(
          z,
          GABBRO_LAMBDA(const State& /*s*/, Index i, const T& az, Triple& sum) {
            sum[0] += times_conjugate(r[i], az), sum[1] += squared(az), sum[2] += squared(r[i]), v[i] = az;
          },
          GABBRO_LAMBDA(State & s, const Triple& sum) {
            // A small omega would cost the next steps their accuracy.
            const R size = modulus(sum[0]),
                    min_size = R(0.7) * std::sqrt(real_part(sum[1]) * real_part(sum[2]));
            s.omega = s.quotient(size >= min_size ? sum[0]
                                 : size > 0       ? sum[0] * (min_size / size)
                                                  : T(min_size),
                                 sum[1]);
          });
      cycle.template sweep<State, R>(
          GABBRO_LAMBDA(const State& s, Index i, R& sum) {
            x[i] += s.omega * z[i], sum += squared(r[i] -= s.omega * v[i]);
          },
          GABBRO_LAMBDA(State & s, R sum) { s.record(std::sqrt(sum)); });
      continue;
    }

    if (k == 0) cycle.project(p, r, fs);
    cycle.template once<State>(GABBRO_LAMBDA(State & s) {
      for (Index j = k; j < count; ++j) cs[s](j, 0) = fs[s](j, 0);
      substitute(s, ms[s], k, count, cs[s].data);
    });
    cycle.template sweep<State>(
        GABBRO_LAMBDA(const State& s, Index i) { v[i] = r[i] - combined(g, i, k, count, cs[s].data); });
    const T* const z = cycle.precondition(v, buffer);
    cycle.template sweep<State>(GABBRO_LAMBDA(const State& s, Index i) {
      u(i, k) = s.omega * z[i] + combined(u, i, k, count, cs[s].data);
    });
    cycle.template product<State, Nothing>(
        u.address(0, k), GABBRO_LAMBDA(const State& /*s*/, Index i, const T& au) { g(i, k) = au; },
        Nothing());

    // The new g is made orthogonal to the first k of P, and r to one more.
    cycle.project(p, g.address(0, k), hs);
    cycle.template once<State>(GABBRO_LAMBDA(State & s) {
      const Matrix<T> m = ms[s];
      T *const f = fs[s].data, *const h = hs[s].data;
      substitute(s, m, 0, k, h);
      for (Index i = k; i < count; ++i) m(i, k) = h[i] - combined(m, i, 0, k, h);
      s.beta = s.quotient(f[k], m(k, k));
      for (Index i = k + 1; i < count; ++i) multiply_subtract(f[i], s.beta, m(i, k));
    });
    cycle.template sweep<State, R>(
        GABBRO_LAMBDA(const State& s, Index i, R& sum) {
          const T* const h = hs[s].data;
          const T next_g = g(i, k) - combined(g, i, 0, k, h), next_u = u(i, k) - combined(u, i, 0, k, h);
          const T next_r = r[i] - s.beta * next_g, next_x = x[i] + s.beta * next_u;
          g(i, k) = next_g, u(i, k) = next_u, r[i] = next_r, x[i] = next_x, sum += squared(next_r);
        },
        GABBRO_LAMBDA(State & s, R sum) { s.record(std::sqrt(sum)); });
  }
}

template void idr(Cycle<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
