// The leading singular triplets by randomized subspace iteration (Halko, Martinsson and Tropp, 2011).
//
// A is multiplied only by matrices whose columns are no longer than 1, so it needs no scaling. A few more
// random columns are kept out of the iteration, and measure what the result misses.
#include <dense/svd/bounds.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/qr.hpp>
#include <gabbro/detail/entries/svd.hpp>
#include <runtime/launch.hpp>

namespace gabbro::detail {
namespace {

constexpr Index probes = 8;

/// Independent normal elements with this variance, each from a hash of the seed and its place.
template <class T>
struct FillNormal {
  Matrix<T> a;
  std::uint64_t seed;
  double variance;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, a.rows * a.cols, [&](Index e) {
      const std::uint64_t first = hash(hash(seed) + e), second = hash(first);
      // Box and Muller's pair.
      const double radius = std::sqrt(-variance * std::log((static_cast<double>(first >> 11) + 1) * 0x1p-53));
      const double angle = static_cast<double>(second >> 11) * 0x1p-52 * 3.141592653589793;
      if constexpr (is_complex<T>) {
        a(e % a.rows, e / a.rows) =
            T(static_cast<Real<T>>(radius * std::cos(angle)), static_cast<Real<T>>(radius * std::sin(angle)));
      } else {
        a(e % a.rows, e / a.rows) = static_cast<T>(std::sqrt(2.0) * radius * std::cos(angle));
      }
    });
  }

 private:
  /// SplitMix64's.
  GABBRO_KERNEL static std::uint64_t hash(std::uint64_t x) {
    x += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9, x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
  }
};

template <class R>
struct CopyValues {
  Matrix<R> from, to;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, to.rows, [&](Index i) { to(i, 0) = from(i, 0); });
  }
};

template <class R>
struct ScaleError {
  R* error;
  double factor;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (member.team_rank() == 0) *error = static_cast<R>(*error * factor);
  }
};

template <class T>
void orthonormalize(const Context& context, const Matrix<T>& a, const Matrix<T>& tau) {
  geqrf(context, a, tau);
  orgqr(context, a.as_input(), tau.as_input(), a);
}

}  // namespace

template <class Space, class T>
void gesvd_randomized(const ContextFor<Space>& context, Matrix<const T> a, Matrix<Real<T>> s, Matrix<T> u,
                      Matrix<T> vh, const Randomized& options, Real<T>* error, int* info) {
  using R = Real<T>;
  const Index m = a.rows, n = a.cols, k = s.rows, l = min(k + options.oversampling, min(m, n));
  if (k == 0) return lange(context, Norm::Frobenius, whole(a), error), set_to_zero(context, info);
  Index to_work = max(gesvd_workspace(context, shape<const T>(n, l), l, l),
                      norm_workspace(Norm::Frobenius, shape<const T>(m, probes)));
  for (const Index rows : {m, n})
    to_work =
        std::max({to_work, geqrf_workspace<T>(context, rows, l), orgqr_workspace<T>(context, rows, l, l)});
  context.reserve(matrix_bytes<T>(m, l + probes) + matrix_bytes<T>(n, l + probes) + matrix_bytes<T>(n, l) +
                  matrix_bytes<T>(l, l) + 2 * matrix_bytes<T>(l, probes) + matrix_bytes<T>(l) +
                  matrix_bytes<R>(l) + to_work);
  Workspace workspace(context);
  const auto samples = workspace.matrix<T>(m, l + probes), random = workspace.matrix<T>(n, l + probes);
  const auto q = samples.first_cols(l), p = random.first_cols(l), missed = samples.from(0, l),
             tau = workspace.matrix<T>(l, 1);

  const double variance = 1 / (32.0 * static_cast<double>(n));
  launch_plain("gabbro::gesvd_randomized::sample", context, n * random.cols,
               FillNormal<T>{random, options.seed, variance});
  gemm(context, T(1), a, random.as_input(), T(0), samples);
  for (int step = 0;; ++step) {
    orthonormalize(context, q, tau);
    gemm(context, T(1), a.adjoint(), q.as_input(), T(0), p);
    if (step == options.power_steps) break;
    orthonormalize(context, p, tau);
    gemm(context, T(1), a, p.as_input(), T(0), q);
  }

  // A is near Q P^H, and P = V S X^H.
  const auto v = workspace.matrix<T>(n, l), xh = workspace.matrix<T>(l, l);
  const auto values = workspace.matrix<R>(l, 1);
  gesvd(context, p.as_input(), values, v, xh, info);
  const auto x = xh.first_rows(k).as_input().adjoint();
  launch_plain("gabbro::gesvd_randomized::values", context, k, CopyValues<R>{values, s});
  gemm(context, T(1), q.as_input(), x, T(0), u);
  assign(context, whole(v.first_cols(k).adjoint()), vh);

  // The result is U U^H A, so it misses (I - U U^H) A of the probes.
  const auto in_q = workspace.matrix<T>(l, probes), in_u = workspace.matrix<T>(k, probes);
  gemm(context, T(1), q.as_input().adjoint(), missed.as_input(), T(0), in_q);
  gemm(context, T(1), x.adjoint(), in_q.as_input(), T(0), in_u);
  gemm(context, T(1), x, in_u.as_input(), T(0), in_q);
  gemm(context, T(-1), q.as_input(), in_q.as_input(), T(1), missed);
  lange(context, Norm::Frobenius, whole(missed), error);
  launch_plain("gabbro::gesvd_randomized::error", context, 1,
               ScaleError<R>{error, 1 / std::sqrt(variance * probes)});
}

template void gesvd_randomized(const Context&, Matrix<const Scalar>, Matrix<Real<Scalar>>, Matrix<Scalar>,
                               Matrix<Scalar>, const Randomized&, Real<Scalar>*, int*);

}  // namespace gabbro::detail
