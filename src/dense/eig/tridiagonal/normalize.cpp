// The copy of a tridiagonal matrix that its eigensolvers work on.
#include <dense/eig/lanes.hpp>
#include <dense/eig/tridiagonal/tridiagonal.hpp>
#include <kernels/largest.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// One team.
template <class R>
struct Normalize {
  static constexpr int threads = EigTuning::threads, resident = 1;
  struct Scratch {
    Largest parts[threads];
  };
  Tridiagonal<const R> given;
  Normalized<R> copy;
  int* info;

  GABBRO_KERNEL void operator()(const Member& member) const {
    auto& parts = scratch_of<Scratch>(member).parts;
    const int rank = member.team_rank(), earlier_info = *info;
    const auto d = [&](int i) { return copy.is_bidiagonal ? R(0) : given.d(i, 0); };
    const auto e = [&](int i) {
      return i + 1 == copy.n       ? R(0)
             : !copy.is_bidiagonal ? given.e(i, 0)
                                   : (i % 2 == 0 ? given.d : given.e)(i / 2, 0);
    };
    Largest largest{0};
    for (int i = rank; i < copy.n; i += threads)
      largest = largest + Largest{std::fabs(d(i))} + Largest{std::fabs(e(i))};
    parts[rank] = largest;
    backend::barrier(member);
    for (const Largest& part : parts) largest = largest + part;

    const bool has_failed = earlier_info != 0 || !std::isfinite(largest.size);
    const auto scale = unit_scale(largest.size);
    for (int i = rank; i < copy.n; i += threads) {
      copy.d[i] = has_failed ? 0 : scale(double{d(i)});
      copy.e[i] = has_failed ? 0 : scale(double{e(i)});
    }
    if (rank == 0) *copy.size = largest.size;
    if (rank == 0 && has_failed && earlier_info == 0) *info = 1;
  }
};

}  // namespace

template <class R>
// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes it
Normalized<R> Normalized<R>::of(Workspace& workspace, const Tridiagonal<const R>& given, int* info,
                                bool is_bidiagonal) {
  const Index order = (is_bidiagonal ? 2 : 1) * given.d.rows;
  double* const memory = workspace.matrix<double>(2 * order + 1, 1).data;
  const Normalized copy{
      static_cast<int>(order), memory, memory + order, memory + 2 * order, given.size, info, is_bidiagonal};
  using Kernel = Normalize<R>;
  launch<Kernel, typename Kernel::Scratch>("gabbro::tridiagonal::normalize", workspace.context, 1,
                                           Kernel{given, copy, info});
  return copy;
}

template Normalized<Scalar> Normalized<Scalar>::of(Workspace&, const Tridiagonal<const Scalar>&, int*, bool);

}  // namespace gabbro::detail::GABBRO_BACKEND
