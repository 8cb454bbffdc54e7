// The multigrid cycle. Each of its launches is one sparse product, with the vector operations that follow it.
#include <sparse/multigrid/level.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A multiple of some vectors, or zero if they have no data.
template <class T>
struct Multiple {
  Matrix<const T> vectors{};
  Real<T> factor = 0;

  Multiple times(double more) const { return {vectors, static_cast<Real<T>>(factor * more)}; }
};

/// y := the sum of a multiple of the product and the terms, with each row times or over its weight.
template <class T>
struct Combine {
  Matrix<T> y;
  Real<T> factor;
  Multiple<T> terms[3] = {};
  const T *times = nullptr, *over = nullptr;

  GABBRO_KERNEL void operator()(int j, Index i, const T& product) const {
    T sum = factor * product;
    GABBRO_UNROLL
    for (const Multiple<T>& term : terms) {
      if (term.vectors.data != nullptr)
        sum += term.factor * term.vectors.data[i + j * term.vectors.col_stride];
    }
    if (times != nullptr) sum *= times[i];
    if (over != nullptr) sum = over[i] != T(0) ? Divisor<T>::of(over[i])(sum) : T(0);
    y.data[i + j * y.col_stride] = sum;
  }
};

template <class T>
void multiply_and(const Context& context, const KeptMatrix<T>& a, const Matrix<const T>& x,
                  const Combine<T>& combine) {
  using Single = typename KeptMatrix<T>::Single;
  const char* const label = "gabbro::sparse::amg::cycle";
  a.single.size() > 0
      ? for_each_product(label, context, a.pattern.template with<const Single>(a.single.data()), x, combine)
      : for_each_product(label, context, a.pattern.template with<const T>(a.full.data()), x, combine);
}

/// A step of a smoother is x + alpha (b - A x) + beta (x - the x before).
struct SmootherStep {
  double alpha, beta;

  /// Step k, from 1, for eigenvalues up to 1. Chebyshev's polynomials of the fourth kind need no lower bound
  /// (Lottes, 2023).
  static SmootherStep of(sparse::Smoother smoother, int k) {
    if (smoother == sparse::Smoother::L1Jacobi) return {1, 0};
    return {(8.0 * k - 4) / (2 * k + 1), k == 1 ? 0 : (2.0 * k - 3) / (2 * k + 1)};
  }
};

/// One visit to a level, whose right-hand side has been multiplied by the weights.
template <class T>
class Visit {
 public:
  Visit(Workspace& workspace, const GridLevel<T>& level, int degree, const Matrix<const T>& b)
      : context_(workspace.context),
        level_(level),
        degree_(degree),
        b_{b, 1},
        buffers_{workspace.matrix<T>(b.rows, b.cols), workspace.matrix<T>(b.rows, b.cols)} {}

  /// From x = 0, so the first step needs no launch.
  void presmooth() {
    x_ = b_.times(SmootherStep::of(level_.smoother, 1).alpha);
    for (int k = 2; k <= degree_; ++k) step(k, spare());
  }

  void restrict_residual(const GridLevel<T>& coarse, const Matrix<T>& coarse_b) {
    const Matrix<T> r = spare();
    multiply_and(context_, level_.a, x_.vectors,
                 Combine<T>{r, -x_.factor, {b_}, nullptr, level_.weights.data()});
    multiply_and(context_, level_.transfer->r, r.as_input(),
                 Combine<T>{coarse_b, 1, {}, coarse.weights.data()});
  }

  void correct(const Matrix<T>& coarse_x) {
    const Matrix<T> next = spare();
    multiply_and(context_, level_.transfer->p, coarse_x.as_input(), Combine<T>{next, 1, {x_}});
    x_ = {next.as_input(), 1};
  }

  /// It ends in `result`, if there is one.
  void smooth(const Matrix<T>* result = nullptr) {
    for (int k = 1; k <= degree_; ++k) step(k, k == degree_ && result != nullptr ? *result : spare());
  }

 private:
  /// It may hold the x before, which a step reads only where it writes.
  Matrix<T> spare() const { return buffers_[x_.vectors.data == buffers_[0].data ? 1 : 0]; }

  void step(int k, const Matrix<T>& next) {
    const auto [alpha, beta] = SmootherStep::of(level_.smoother, k);
    const Multiple<T> before = beta != 0 ? before_.times(-beta) : Multiple<T>();
    multiply_and(context_, level_.a, x_.vectors,
                 Combine<T>{next, x_.times(-alpha).factor, {x_.times(1 + beta), b_.times(alpha), before}});
    before_ = std::exchange(x_, {next.as_input(), 1});
  }

  const Context& context_;
  const GridLevel<T>& level_;
  int degree_;
  Multiple<T> b_, x_{}, before_{};
  Matrix<T> buffers_[2];
};

template <class T>
void descend(const Context& context, const GridLevel<T>* level, int degree, const Matrix<const T>& b,
             const Matrix<T>& x) {
  if (level->inverse) return multiply_and(context, *level->inverse, b, Combine<T>{x, 1});
  Workspace workspace(context);
  Visit<T> visit(workspace, *level, degree, b);
  visit.presmooth();
  if (level->transfer) {
    const Index order = size_of(level[1].weights);
    const auto coarse_b = workspace.matrix<T>(order, b.cols), coarse_x = workspace.matrix<T>(order, b.cols);
    for (int cycle = 0; cycle < level->cycles; ++cycle) {
      if (cycle > 0) visit.smooth();
      visit.restrict_residual(level[1], coarse_b);
      descend(context, level + 1, degree, coarse_b.as_input(), coarse_x);
      visit.correct(coarse_x);
    }
  }
  visit.smooth(&x);
}

}  // namespace

template <class T>
void multigrid_cycle(const Context& context, const std::vector<GridLevel<T>>& levels, int degree,
                     const Matrix<const T>& x, const Matrix<T>& y) {
  if (x.empty()) return;
  Workspace workspace(context);
  const auto b = workspace.matrix<T>(x.rows, x.cols);
  const T* const weights = levels[0].weights.data();
  for_each(
      "gabbro::sparse::amg::weigh", context, x.rows, GABBRO_LAMBDA(Index i) {
        for (Index j = 0; j < x.cols; ++j) b(i, j) = weights[i] * x(i, j);
      });
  descend(context, levels.data(), degree, b.as_input(), y);
}

template void multigrid_cycle(const Context&, const std::vector<GridLevel<Scalar>>&, int,
                              const Matrix<const Scalar>&, const Matrix<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
