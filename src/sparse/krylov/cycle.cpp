#include <sparse/krylov/cycle.hpp>
#include <utility>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

static_assert(Tuning::max_steps_between_checks <= Scalars::remembered);

/// The sums of one sweep.
template <class T>
void project_some(Cycle<T>& cycle, const Matrix<T>& basis, const T* x, const PerColumn<T>& sums,
                  Index first) {
  constexpr int width = Sweeps<T>::max_sums;
  using Sums = Several<T, width>;
  const auto count = static_cast<int>(min<Index>(width, basis.cols - first));
  cycle.template sweep<Scalars, Sums>(
      GABBRO_LAMBDA(const Scalars& /*s*/, Index i, Sums& sum) {
        add_each(sum.of,
                 [&](int j) { return j < count ? times_conjugate(x[i], basis(i, first + j)) : T(0); });
      },
      GABBRO_LAMBDA(Scalars & s, const Sums& sum) {
        for (int j = 0; j < count; ++j) sums[s](first + j, 0) = sum[j];
      });
}

std::vector<Goal> goals_of(const std::vector<Progress*>& columns) {
  std::vector<Goal> goals;
  goals.reserve(columns.size());
  for (const Progress* const column : columns) goals.push_back(column->goal);
  return goals;
}

/// Takes in the steps since the last look. Returns in how many more the target is due at their rate.
double catch_up(Progress& progress, const Scalars& seen) {
  sparse::Report& report = progress.report;
  const int before = std::exchange(progress.seen, seen).steps;
  const double earlier = report.history.back();
  for (int step = before; step < seen.steps; ++step)
    report.history.push_back(seen.residuals[step % Scalars::remembered] * progress.unit);
  report.iterations += seen.steps - before;
  const double now = report.history.back();
  const double due =
      (seen.steps - before) * std::log(seen.target * progress.unit / now) / std::log(now / earlier);
  return due > 0 ? due : HUGE_VAL;
}

}  // namespace

template <class T>
Cycle<T>::Cycle(const Task<T>& given)
    : task(given),
      context(given.context),
      m(given.system.b.rows),
      n(given.system.x.rows),
      workspace_(context),
      sweeps_(workspace_, goals_of(given.columns), given.ld),
      next_check_(Tuning::steps_to_first_check),
      limit_(given.options.max_iterations) {
  for (Progress* const column : task.columns) {
    column->seen = {};
    end_after(task.options.max_iterations - column->report.iterations);
  }
}

template <class T>
Matrix<T> Cycle<T>::zeros(Index rows, Index cols) {
  const auto buffer = workspace_.matrix<T>(rows, cols);
  set_to(context, buffer, T(0));
  return buffer;
}

template <class T>
PerColumn<T> Cycle<T>::small(Index rows, Index cols) {
  const auto all = zeros(rows, cols * width());
  return {all.first_cols(cols), all.col_stride * cols};
}

template <class T>
void Cycle<T>::apply_to_each(const Apply<Exec, T>& apply, const T* x, T* y) const {
  for (Index c = 0; c < width(); ++c) {
    if (task.columns[c]->seen.phase == Scalars::Running) apply(context, x + c * task.ld, y + c * task.ld);
  }
}

template <class T>
const T* Cycle<T>::precondition(const T* x, T* buffer) const {
  const Inverse<Exec, T>& inverse = task.system.inverse;
  if (!is_preconditioned()) return x;
  inverse.apply_to_columns ? inverse.apply_to_columns(context, side_by_side(x, n), side_by_side(buffer, n))
                           : apply_to_each(inverse.apply, x, buffer);
  return buffer;
}

template <class T>
Matrix<const T> Cycle<T>::call(const Operator<Exec, T>& a, const T* x) {
  if (product_ == nullptr) product_ = zeros(width() * task.ld, 1).data;
  apply_to_each(a.apply, x, product_);
  return side_by_side(product_, a.matrix.rows).as_input();
}

template <class T>
void Cycle<T>::project(const Matrix<T>& basis, const T* x, const PerColumn<T>& sums) {
  for (Index j = 0; j < basis.cols; j += Sweeps<T>::max_sums) project_some(*this, basis, x, sums, j);
}

template <class T>
bool Cycle<T>::continues() {
  if (queued_ == min(next_check_, limit_)) check_convergence();
  return is_running_ && queued_++ < limit_;
}

template <class T>
void Cycle<T>::check_convergence() {
  const std::vector<Scalars> seen = sweeps_.look();
  double due = 0, residual = 0;
  int iteration = 0;
  is_running_ = false;
  for (Index c = 0; c < width(); ++c) {
    Progress& column = *task.columns[c];
    const bool has_moved = seen[c].steps > column.seen.steps;
    const double own_due = catch_up(column, seen[c]);
    if (seen[c].phase == Scalars::Running) is_running_ = true, due = max(due, own_due);
    if (!has_moved) continue;
    iteration = max(iteration, column.report.iterations);
    residual = max(column.report.history.back(), residual);
  }
  if (task.options.monitor && iteration > 0) task.options.monitor(iteration, residual);

  // The next check comes when the last target is due, so that few steps are queued in vain.
  const int longest = min(Tuning::max_steps_between_checks, 2 * min(queued_, Scalars::remembered));
  next_check_ += min(limit_ - queued_, due < longest ? static_cast<int>(std::ceil(due)) : longest);
}

template class Cycle<Scalar>;

}  // namespace gabbro::detail::GABBRO_BACKEND
