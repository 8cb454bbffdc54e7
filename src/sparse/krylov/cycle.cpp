#include <sparse/krylov/cycle.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

static_assert(Tuning::max_steps_between_checks <= Scalars::remembered);

void start(const Context& context, Scalars* state, double target) {
  for_each(
      "gabbro::sparse::start", context, 1, GABBRO_LAMBDA(Index /*i*/) { state->target = target; });
}

/// The sums of one sweep.
template <class T>
void project_some(Cycle<T>& cycle, const Matrix<T>& basis, const T* x, T* sums) {
  constexpr int width = Cycle<T>::max_sums;
  using Sums = Several<T, width>;
  const auto count = static_cast<int>(basis.cols);
  cycle.template sweep<Scalars, Sums>(
      GABBRO_LAMBDA(const Scalars& /*s*/, Index i, Sums& sum) {
        add_each(sum.of, [&](int j) { return j < count ? times_conjugate(x[i], basis(i, j)) : T(0); });
      },
      GABBRO_LAMBDA(Scalars& /*s*/, const Sums& sum) {
        GABBRO_UNROLL
        for (int j = 0; j < width; ++j) {
          if (j < count) sums[j] = sum[j];
        }
      });
}

}  // namespace

template <class T>
Cycle<T>::Cycle(const Task<T>& given)
    : task(given),
      context(given.context),
      m(given.system.b.rows),
      n(given.system.x.rows),
      workspace_(context),
      next_check_(Tuning::steps_to_first_check),
      limit_(given.options.max_iterations - given.report.iterations) {
  const auto words = workspace_.matrix<int>(bytes_for_scalars / sizeof(int) + 1, 1);
  state_ = reinterpret_cast<Scalars*>(words.data), finished_ = words.address(words.rows - 1, 0);
  partial_sums_ = workspace_.matrix<T>(Split::max_teams * max_sums, 1).data;
  set_to_zero(context, words);
  start(context, state_, task.target);
}

template <class T>
Matrix<T> Cycle<T>::matrix(Index rows, Index cols) {
  const auto buffer = workspace_.matrix<T>(rows, cols);
  set_to(context, buffer, T(0));
  return buffer;
}

template <class T>
const T* Cycle<T>::precondition(const T* x, T* buffer) const {
  if (!is_preconditioned()) return x;
  task.system.inverse.apply(context, x, buffer);
  return buffer;
}

template <class T>
ProductWalk<T> Cycle<T>::walk_of_product(const T* x, Op op) {
  const auto& a = op == Op::NoTrans ? task.system.a : *task.system.adjoint;
  if (!a.apply) return ProductWalk<T>::of(a.matrix, x);
  if (product_ == nullptr) product_ = matrix(max(m, n), 1).data;
  a.apply(context, x, product_);
  return ProductWalk<T>::done(product_, a.matrix.rows);
}

template <class T>
void Cycle<T>::project(const Matrix<T>& basis, const T* x, T* sums) {
  for (Index j = 0; j < basis.cols; j += max_sums)
    project_some(*this, basis.block(0, j, n, max_sums), x, sums + j);
}

template <class T>
bool Cycle<T>::continues() {
  if (queued_ == min(next_check_, limit_)) check_convergence();
  return seen_.phase == Scalars::Running && queued_++ < limit_;
}

template <class T>
void Cycle<T>::check_convergence() {
  sparse::Report& report = task.report;
  const int before = seen_.steps;
  const double earlier = report.history.back();
  download(context, state_, &seen_, 1);
  for (int step = before; step < seen_.steps; ++step)
    report.history.push_back(seen_.residuals[step % Scalars::remembered] * task.unit);
  report.iterations += seen_.steps - before;
  const double now = report.history.back();
  if (task.options.monitor && seen_.steps > before) task.options.monitor(report.iterations, now);

  // The next check comes when the target is due at the present rate, so that few steps are queued in vain.
  const double due =
      (seen_.steps - before) * std::log(task.target * task.unit / now) / std::log(now / earlier);
  const int longest = min(Tuning::max_steps_between_checks, 2 * min(queued_, Scalars::remembered));
  next_check_ += min(limit_ - queued_, due > 0 && due < longest ? static_cast<int>(std::ceil(due)) : longest);
}

template class Cycle<Scalar>;

}  // namespace gabbro::detail::GABBRO_BACKEND
