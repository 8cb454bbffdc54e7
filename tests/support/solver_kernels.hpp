// A user's kernel that calls a spectral or band routine of gabbro::team or gabbro::serial on each problem.
#pragma once

#include "kernels.hpp"
#include "problems.hpp"

namespace gabbro::test {

/// Where a thread copies A, B and the main diagonal into arrays of static extents. B has two columns.
enum class Extents {
  Dynamic,
  FourByFour,   ///< for heevd, polar and the tridiagonal routines
  FiveByThree,  ///< for gesvd, geqrf, gels and gelsd
  TwoByThree,   ///< likewise
};

/// The problems have one size. All threads of a team must return the same.
template <class Exec, class T>
Problems<T> solve_in_kernel(const Threads& threads, Extents extents, int turn, const Request& request,
                            const Problems<T>& problems);

}  // namespace gabbro::test
