// The tester's table of routines. A file in routines/ adds itself to it; potrf.cpp shows how.
#pragma once

#include <map>

#include "elsewhere/task.hpp"

namespace gabbro::tester {

struct Routine {
  enum class Shape { Square, Any, Grid, SquareBatch, Batch };
  const char* summary;
  Shape shape;
  std::map<char, std::function<Row(const Options&, Size)>> runs;  ///< by precision

  bool is_batched() const { return shape >= Shape::SquareBatch; }
  bool is_square() const { return shape != Shape::Any && shape != Shape::Batch; }
};

std::map<std::string, Routine>& routines();

/// `run` takes a Trial<T>& for each scalar T of this build that is among the `precisions`.
template <class Run>
bool add_routine(const char* name, const char* summary, Routine::Shape shape, Run run,
                 const std::string& precisions = "sdcz") {
  Routine& routine = routines()[name] = {summary, shape, {}};
  const auto add = [&](auto zero) {
    using T = decltype(zero);
    const char precision = "sdcz"[(is_complex<T> ? 2 : 0) + (sizeof(Real<T>) == 8 ? 1 : 0)];
    if (precisions.find(precision) == std::string::npos) return;
    routine.runs[precision] = [run](const Options& options, Size size) {
      Trial<T> trial(options, size);
      run(trial);
      return trial.row;
    };
  };
#define GABBRO_ADD(T) add(T());
  GABBRO_FOR_EACH_SCALAR(GABBRO_ADD)
#undef GABBRO_ADD
  return true;
}

}  // namespace gabbro::tester
