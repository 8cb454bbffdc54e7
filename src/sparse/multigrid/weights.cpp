// The diagonal of a level's smoother, and the spectral radius that goes with it.
#include <sparse/krylov/sweep.hpp>
#include <sparse/multigrid/level.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// The Lanczos process, in the inner product of the diagonal. It leaves the radius in a_norm.
struct RadiusScalars : Scalars {
  static constexpr int max_steps = 10;
  /// A Ritz value is always too small. The smoother still converges if this falls short by another tenth.
  static constexpr double margin = 1.1;

  double bound;  ///< Gershgorin's
  double alphas[max_steps], betas[max_steps + 1];
  double alpha, over_beta, ratio;  ///< the last is beta over the one before

  GABBRO_KERNEL void set_beta(double square) {
    const double beta = betas[steps] = std::sqrt(square);
    ratio = beta * over_beta, over_beta = 1 / beta;
    if (!(beta > 1e-4)) stop(Converged);
  }

  /// By Sturm's sequence.
  GABBRO_KERNEL bool exceeds_ritz_values(double x) const {
    double pivot = 1;
    for (int k = 0; k < steps && pivot > 0; ++k)
      pivot = x - alphas[k] - (k > 0 ? betas[k] * betas[k] / pivot : 0);
    return pivot > 0;
  }

  GABBRO_KERNEL void end_step(double square) {
    alphas[steps++] = alpha;
    set_beta(square);
    a_norm = bound;
    while (exceeds_ritz_values(0.99 * a_norm / margin) && a_norm > 1e-3 * bound) a_norm *= 0.99;
    if (a_norm == bound) stop(Converged);
  }
};

/// Also sets `scales` to the roots of the magnitudes of the diagonal.
template <class T>
struct WeighRow {
  using R = Real<T>;
  static constexpr R rounding = 8 * std::numeric_limits<R>::epsilon();

  LevelMatrix<T> a;
  bool is_finest, is_l1;
  T* weights;
  R* scales;
  FirstFault::Notes faults;

  GABBRO_KERNEL void operator()(const RadiusScalars& /*s*/, Index i, Greatest<R>& bound) const {
    const Span row = a[i];
    T pivot(0);
    R sum = 0;
    for (Index k = row.first; k < row.end; ++k) {
      sum += modulus(a.values[k]);
      if (a.columns[k] == i) pivot = a.values[k];
    }
    const R size = modulus(pivot);
    if (is_finest) a.magnitudes[i] = size;
    const T weight = Divisor<T>::of(is_l1 ? pivot * (sum / size) : pivot)(T(1));
    const bool is_usable = size > rounding * a.magnitudes[i] && is_finite(weight) && is_finite(sum / size);
    if (is_finest && !is_usable) faults.add(i);
    weights[i] = is_usable ? weight : T(0), scales[i] = is_usable ? std::sqrt(is_l1 ? sum : size) : 0;
    if (is_usable) bound = bound + Greatest<R>{is_l1 ? 1 : sum / size};
  }
};

template <class T>
double estimate_radius(Workspace& workspace, const Sweeps<T>& sweeps, const LevelMatrix<T>& a,
                       const T* weights, const Real<T>* scales) {
  using R = Real<T>;
  using State = RadiusScalars;
  const EntryWalk entries{Split::of(a.rows)};
  T *v = workspace.matrix<T>(a.rows, 1).data, *old = workspace.matrix<T>(a.rows, 1).data;
  sweeps.template run<State, R>(
      entries,
      GABBRO_LAMBDA(const State& /*s*/, Index i, R& sum) {
        const R size = noise<R>(i), entry = scales[i] > 0 ? size + (size < 0 ? -1 : 1) : 0;
        v[i] = scales[i] > 0 ? entry / scales[i] : 0, old[i] = 0, sum += entry * entry;
      },
      GABBRO_LAMBDA(State & s, R sum) { s.set_beta(sum); });
  for (int step = 0; step < State::max_steps; ++step, std::swap(v, old)) {
    sweeps.template run<State, R>(
        ProductWalk<T>::of(a.with(a.values), as_column<const T>(v, a.rows)),
        GABBRO_LAMBDA(const State& s, Index i, const T& av, R& sum) {
          const T next = weights[i] * av * R(s.over_beta) - R(s.ratio) * old[i];
          sum += real_part(times_conjugate(next * scales[i], v[i] * scales[i])), old[i] = next;
        },
        GABBRO_LAMBDA(State & s, R sum) { s.alpha = sum * s.over_beta; });
    sweeps.template run<State, R>(
        entries,
        GABBRO_LAMBDA(const State& s, Index i, R& sum) {
          sum += squared((old[i] -= R(s.alpha * s.over_beta) * v[i]) * scales[i]);
        },
        GABBRO_LAMBDA(State & s, R sum) { s.end_step(sum); });
  }
  return sweeps.look()[0].a_norm;
}

}  // namespace

template <class T>
Weighing weigh_rows(const Context& context, const LevelMatrix<T>& a, bool is_finest, GridLevel<T>& level) {
  using R = Real<T>;
  const bool is_l1 = level.smoother == sparse::Smoother::L1Jacobi;
  T* const weights = level.weights.data();
  Workspace workspace(context);
  R* const scales = workspace.matrix<R>(a.rows, 1).data;
  const Sweeps<T> sweeps(workspace, {Goal{0, 1, 0, 0, 0}}, 0);
  const FirstFault fault(context);
  sweeps.template run<RadiusScalars, Greatest<R>>(
      EntryWalk{Split::of(a.rows)}, WeighRow<T>{a, is_finest, is_l1, weights, scales, fault.notes()},
      GABBRO_LAMBDA(RadiusScalars & s, const Greatest<R>& sums) {
        s.a_norm = s.bound = max<double>(sums.size, 1);
      });
  if (const auto row = fault.row(context)) return {row, 1};

  const double bound = sweeps.look()[0].a_norm;
  const double radius =
      level.has_tight_bound.value_or(false) ? bound : estimate_radius(workspace, sweeps, a, weights, scales);
  if (!level.has_tight_bound) level.has_tight_bound = radius == bound;
  if (is_l1) return {{}, radius};
  add(context, T(0), whole(as_column(weights, a.rows)), T(static_cast<R>(1 / radius)),
      as_column(weights, a.rows));
  return {{}, 1};
}

template Weighing weigh_rows(const Context&, const LevelMatrix<Scalar>&, bool, GridLevel<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
