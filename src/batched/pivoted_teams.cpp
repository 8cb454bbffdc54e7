// LU with partial pivoting, a matrix to a team.
#include <batched/algorithms.hpp>
#include <kernels/pivoted.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class Shape>
struct PivotedLuInTeam {
  using T = typename Shape::Scalar;
  struct Scratch {
    typename PivotedMatrix<Shape>::Scratch matrix;
    int rank;
  };
  Batch<T> batch;
  Report report;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (batch[member.league_rank()].empty()) return;
    auto& scratch = scratch_of<Scratch>(member);
    if (member.team_rank() == 0) scratch.rank = member.league_rank();
    PivotedMatrix<Shape> matrix(member, scratch.matrix, batch[member.league_rank()]);
    matrix.factor();

    // With the rank from scratch, the compiler works the addresses out again instead of holding them all.
    const Index b = scratch.rank;
    const auto a = batch[b];
    matrix.store(a);
    for (int k = member.team_rank(); k < min(a.rows, a.cols); k += Shape::threads)
      report.swap(b, k, matrix.swapped(k));
    backend::barrier(member);  // Looking the matrix up reads its info.
    if (member.team_rank() == 0) report.finish(b, matrix.info(), batch.varies);
  }
};

}  // namespace

template <class T>
bool pivoted_lu_in_teams(const Context& context, const Batch<T>& a, const Report& report) {
  if (a.empty() || 2 * a.first.cols <= a.first.rows)
    return false;  // A panel is better held a row to a thread.
  return with_first_fit(Tuning::PivotTeamClasses<T>(), max(a.first.rows, a.first.cols), [&](auto shape) {
    using Shape = decltype(shape);
    using Kernel = PivotedLuInTeam<Shape>;
    launch<Shape, typename Kernel::Scratch>("gabbro::batched::pivoted_lu::teams", context, a.count,
                                            Kernel{a, report});
  });
}

template bool pivoted_lu_in_teams(const Context&, const Batch<Scalar>&, const Report&);

}  // namespace gabbro::detail::GABBRO_BACKEND
