// Estimates of the condition number from a factorization, by Hager's method (1984) with Higham's
// refinements (1988).
//
// The host queues the most iterations that there can be. Once the estimate stops growing, the rest do
// nothing.
#include <dense/bounds.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/cholesky.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/detail/entries/inverse.hpp>
#include <gabbro/detail/entries/lu.hpp>
#include <gabbro/detail/entries/svd.hpp>
#include <gabbro/detail/loops.hpp>
#include <runtime/launch.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail {
namespace {

/// What comes between two solves.
enum class Step {
  Start,      ///< x := equal parts
  Measure,    ///< notes the size of x, and x := its signs
  Choose,     ///< x := the unit vector that promises most
  Alternate,  ///< x := a vector that catches what the iteration can miss
  Finish
};

/// One team. Each x is given the size sqrt(|A|), which keeps both it and its solution far from overflow.
template <class T>
struct Estimate {
  using R = Real<T>;
  struct State {
    double largest;  ///< |A^-1 x| for the best x so far
    int unit;        ///< where x last had its one
    int has_settled;
  };
  Matrix<T> x;
  Number<R> size;
  State* state;
  R* result;
  Step step = Step::Start;

  KOKKOS_FUNCTION void operator()(const Member& member) const {
    const Team<Member> team(member);
    const auto n = static_cast<int>(x.rows);
    const double norm = size.address != nullptr ? *size.address : size.value;
    const double scale = std::sqrt(norm);
    State now = step == Step::Start ? State{0, -1, 0} : *state;
    const auto fill = [&](const auto& value) {
      team.barrier();
      team.each(0, n, [&](int i) { x(i, 0) = value(i) * static_cast<R>(scale); });
    };

    if (step == Step::Start) {
      fill([&](int /*i*/) { return T(R(1) / n); });
    } else if (step == Step::Measure && now.has_settled == 0) {
      const double sum = total(member);
      now.has_settled = sum > now.largest && sum < HUGE_VAL ? 0 : 1, now.largest = max(now.largest, sum);
      fill([&](int i) { return magnitude(i) > 0 ? Divisor<T>::of(T(magnitude(i)))(x(i, 0)) : T(1); });
    } else if (step == Step::Choose && now.has_settled == 0) {
      const int best = team.largest(0, n, [&](int i) { return magnitude(i); });
      now.has_settled = now.unit >= 0 && magnitude(now.unit) == magnitude(best) ? 1 : 0, now.unit = best;
      fill([&](int i) { return T(i == best ? 1 : 0); });
    } else if (step == Step::Alternate) {
      fill([&](int i) { return T((i % 2 == 0 ? 1 : -1) * (1 + R(i) / max(n - 1, 1)) / (R(1.5) * n)); });
    } else if (step == Step::Finish) {
      const double inverse = max(now.largest, total(member));
      const double rcond = norm == 0 || norm == HUGE_VAL || inverse == 0 ? 0 : 1 / inverse / scale;
      team.once([&] { *result = static_cast<R>(n == 0 ? 1 : rcond); });
    }
    team.barrier();
    team.once([&] { *state = now; });
  }

 private:
  KOKKOS_FUNCTION R magnitude(int i) const {
    if constexpr (is_complex<T>) {
      return std::hypot(x(i, 0).real(), x(i, 0).imag());
    } else {
      return std::fabs(x(i, 0));
    }
  }

  /// The 1-norm of x. A solve that broke down counts as infinite.
  KOKKOS_FUNCTION double total(const Member& member) const {
    const double sum =
        backend::team_sum(member, static_cast<int>(x.rows), [&](int i) -> double { return magnitude(i); });
    return std::isnan(sum) ? HUGE_VAL : sum;
  }
};

template <class T>
Index estimate_workspace(Index order) {
  return matrix_bytes<T>(order) + matrix_bytes<typename Estimate<T>::State>(1) + trsm_workspace<T>(order, 1);
}

/// result := 1 / (size |B|_1), where apply(is_adjoint, x, skip) multiplies by B or by B^H.
template <class T, class Apply>
void estimate(const Context& context, Index order, Number<Real<T>> size, Real<T>* result,
              const Apply& apply) {
  using Kernel = Estimate<T>;
  constexpr int max_iterations = 5;
  context.reserve(estimate_workspace<T>(order));
  Workspace workspace(context);
  Kernel kernel{workspace.matrix<T>(order, 1), size, workspace.matrix<typename Kernel::State>(1, 1).data,
                result};
  const auto take = [&](Step step) {
    kernel.step = step, launch<Plain, void>("gabbro::condition", context, 1, kernel);
  };
  const int* const has_settled = &kernel.state->has_settled;

  take(Step::Start);
  for (int iteration = 0; order > 0 && iteration < max_iterations; ++iteration) {
    if (iteration > 0) apply(true, kernel.x, has_settled), take(Step::Choose);
    apply(false, kernel.x, has_settled), take(Step::Measure);
  }
  take(Step::Alternate);
  apply(false, kernel.x, nullptr), take(Step::Finish);
}

}  // namespace

/// Swapping columns of the inverse changes neither of its norms, so the pivots are not needed.
template <class Space, class T>
void gecon(const ContextFor<Space>& context, Norm norm, Matrix<const T> a, Number<Real<T>> size,
           Real<T>* result) {
  estimate<T>(context, a.rows, size, result, [&](bool is_adjoint, const Matrix<T>& x, const int* skip) {
    getrs(context, is_adjoint == (norm == Norm::One) ? Op::ConjTrans : Op::NoTrans, a, {}, x, skip);
  });
}

template <class Space, class T>
void pocon(const ContextFor<Space>& context, Uplo uplo, Matrix<const T> a, Number<Real<T>> size,
           Real<T>* result) {
  estimate<T>(context, a.rows, size, result, [&](bool /*is_adjoint*/, const Matrix<T>& x, const int* skip) {
    potrs(context, uplo, a, x, skip);
  });
}

template <class Space, class T>
void trcon(const ContextFor<Space>& context, Norm norm, Uplo uplo, Diag diag, Matrix<const T> a,
           Real<T>* result) {
  context.reserve(max(norm_workspace(norm, a), estimate_workspace<T>(a.rows)));
  lange(context, norm, triangle(a, uplo, diag), result);
  estimate<T>(context, a.rows, {0, result}, result,
              [&](bool is_adjoint, const Matrix<T>& x, const int* skip) {
                trsm(context, Side::Left, uplo,
                     is_adjoint == (norm == Norm::One) ? Op::ConjTrans : Op::NoTrans, diag, T(1), a, x, skip);
              });
}

template void trcon(const Context&, Norm, Uplo, Diag, Matrix<const Scalar>, Real<Scalar>*);
template void gecon(const Context&, Norm, Matrix<const Scalar>, Number<Real<Scalar>>, Real<Scalar>*);
template void pocon(const Context&, Uplo, Matrix<const Scalar>, Number<Real<Scalar>>, Real<Scalar>*);

}  // namespace gabbro::detail
