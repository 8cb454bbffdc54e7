// The solve that follows a factorization, which must leave B as it was if that has failed.
//
// The host does not wait to learn which. Gabbro's own kernels can test a skip flag, but the vendor's GEMM
// cannot, and a large solve needs that. So a large solve always runs, and if the factorization has failed, B
// is saved before it and restored after it. Otherwise those two copies are skipped.
#pragma once

#include <gabbro/detail/entries/helpers.hpp>
#include <runtime/launch.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
class GuardedSolve {
 public:
  GuardedSolve(const Context& context, const Matrix<T>& b)
      : context_(context),
        b_(b),
        saves_(backend::is_gpu && backend::VendorBlas::exists &&
               !Tuning::solves_in_one_launch(context.exec, b.cols, b.rows)),
        width_(saves_ ? ceil_div(b.cols,
                                 static_cast<int>(1 + (b.rows * b.cols * sizeof(T) - 1) / max_saved_bytes))
                      : b.cols) {}

  /// The most columns of B that a solve gets.
  Matrix<T> part() const { return b_.first_cols(width_); }
  /// To which the solve's own workspace adds.
  Index workspace() const { return saves_ ? matrix_bytes<int>(1) + matrix_bytes<T>(b_.rows, width_) : 0; }

  /// Calls solve(columns of B, a skip flag or null).
  template <class Solve>
  void run(const int* info, const Solve& solve) const {
    if (b_.empty()) return;
    if (!backend::is_gpu) return *info == 0 ? solve(b_, nullptr) : void();
    if (!saves_) return solve(b_, info);

    Workspace frame(context_);
    int* const has_succeeded = frame.matrix<int>(1, 1).data;
    const auto buffer = frame.matrix_like(part());
    launch_plain("gabbro::guard", context_, 1, Negate{info, has_succeeded});
    for (Index j = 0; j < b_.cols; j += width_) {
      const auto columns = b_.block(0, j, b_.rows, width_), saved = buffer.first_cols(columns.cols);
      assign(context_, whole(columns), saved, {}, has_succeeded);
      solve(columns, nullptr);
      assign(context_, whole(saved), columns, {}, has_succeeded);
    }
  }

  struct Negate {
    const int* flag;
    int* negation;

    GABBRO_KERNEL void operator()(const Member& member) const {
      if (member.team_rank() == 0) *negation = *flag == 0 ? 1 : 0;
    }
  };

 private:
  /// A solve with this much of B runs as fast as one with more.
  static constexpr Index max_saved_bytes = Index{1} << 30;

  const Context& context_;
  Matrix<T> b_;
  bool saves_;
  Index width_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
