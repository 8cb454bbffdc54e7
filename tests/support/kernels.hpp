// A user's kernel that calls one routine of gabbro::team or gabbro::serial on each matrix of a batch.
#pragma once

#include "batches.hpp"

namespace gabbro::test {

struct Call {
  enum Routine { Gemm, Trsm, Potrf, Potrs, Posv, Getrf, GetrfNopiv, Getrs, Gesv } routine;
  Uplo uplo = Uplo::Lower;
  Op op = Op::NoTrans, op_b = Op::NoTrans;
  Side side = Side::Left;
  Diag diag = Diag::NonUnit;
  double alpha = 1, beta = 0;
};

/// A team of this shape, with A in scratch or where it lies; or without threads, gabbro::serial.
struct Threads {
  int threads, lanes;
  bool uses_scratch;
};

template <class T>
struct Outcome {
  Dense<T> a, b, c;
  std::vector<int> pivots;
  int info;
};

/// Runs a call on a few copies of its operands, expects the same of each, and returns that.
template <class Exec, class T>
Outcome<T> run_in_kernel(const Threads& threads, const Call& call, int turn, const Dense<T>& a,
                         const Dense<T>& b = {0, 0}, const Dense<T>& c = {0, 0},
                         const std::vector<int>& pivots = {});

/// Inlined into a kernel, each routine is slow to compile. One real and one complex scalar cover all their
/// code.
template <class Exec>
using TwoCasesOn = decltype(std::tuple_cat(IfBuilt<Exec, double>(), IfBuilt<Exec, lapack::C>()));

}  // namespace gabbro::test
