// What all preconditioners share: an analysis that is made once, and values that may come again.
#pragma once

#include <sparse/arrays.hpp>
#include <sparse/checks.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Gives a preconditioner its failure, if there is a `row`, counted from 0, with an unusable pivot.
template <class T>
void note_pivot(Inverse<Exec, T>& inverse, const char* name, std::optional<Index> row,
                const char* fault = "zero or not finite") {
  inverse.failed_row = row ? *row + 1 : 0;
  inverse.failure = row ? sentence("the pivot of ", name, " in row ", *row + 1, " is ", fault) : "";
}

/// analyse() returns a shared pointer to something that has
/// - check(routine, context, A), which throws unless it can take the values of A;
/// - compute(context, A, Inverse&), which takes them and calls note_pivot;
/// - apply(context, x, y).
template <class T, class Analyse>
Inverse<Exec, T> set_up(const Context& context, const Sparse<const T>& a, const Analyse& analyse) {
  context.exec.fence();
  const Kokkos::Timer timer;
  const auto kept = analyse();
  Inverse<Exec, T> inverse{a.rows, [kept](const Context& on, const T* x, T* y) { kept->apply(on, x, y); }};
  inverse.update = [kept](const Context& on, const Sparse<const T>& next, Inverse<Exec, T>& self) {
    on.exec.fence();
    const Kokkos::Timer again;
    kept->check("sparse::Preconditioner::update", on, next);
    self.failed_row = 1, self.failure = "the last update of the preconditioner ended in an exception";
    kept->compute(on, next, self);
    on.exec.fence();
    self.seconds = again.seconds();
  };
  kept->compute(context, a, inverse);
  context.exec.fence();
  inverse.seconds = timer.seconds();
  return inverse;
}

}  // namespace gabbro::detail::GABBRO_BACKEND
