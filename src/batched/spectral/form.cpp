// The product of each matrix's reflectors, a block at a time. A block is I - V T V^H, where the inverse of T
// is the strict upper triangle of V^H V with 1 / tau on its diagonal (Joffrain et al., 2006).
#include <batched/spectral/stages.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

constexpr int reflectors_per_block = 64;

/// Where tau is 0, so is v, and any diagonal will do.
template <class T>
struct InvertTaus {
  Batch<T> triangles;
  const T* tau;
  Index stride;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Index order = triangles.first.rows;
    for_each_item(member, triangles.count * order, [&](Index e) {
      const Index b = e / order, k = e - b * order;
      const T own = tau[b * stride + k];
      triangles.uniform(b)(k, k) = own == T(0) ? T(1) : conjugate(own) / squared(own);
    });
  }
};

}  // namespace

template <class T>
Index form_by_blocks_workspace(Index cols, Index count) {
  return cols == 0 ? 0 : matrix_bytes<T>(reflectors_per_block, (reflectors_per_block + cols) * count);
}

template <class T>
void form_by_blocks(const Context& context, const Factor<T>& factor, Index reflectors, Index count,
                    Index stride) {
  const Index m = factor.vectors.rows, cols = factor.vectors.cols, block = reflectors_per_block;
  if (cols == 0 || reflectors == 0) return;
  Workspace workspace(context);
  const auto memory = workspace.matrix<T>(block, (block + cols) * count);
  const Batch<T> products{memory.first_cols(block + cols), count, block * (block + cols)};
  const Batch<T> all_v{factor.reflectors.first_cols(reflectors), count, stride},
      all_q{factor.vectors, count, stride};
  // A matrix must get the same bits in a batch of any count. The host's BLAS takes one matrix at a time.
  const auto product = [&](T alpha, const Batch<const T>& a, const Batch<const T>& b, T beta,
                           const Batch<T>& c) {
    backend::is_gpu ? multiply_without_vendor(context, Part::All, alpha, a, b, beta, c)
                    : multiply_any(context, Part::All, alpha, a, b, beta, c);
  };
  for (Index k = (reflectors - 1) / block * block; k >= 0; k -= block) {
    const auto v = all_v.block(k, k, m, block).as_input();
    const auto q = all_q.block(k, k, m, cols);
    const Index width = v.first.cols;
    const auto triangle = products.block(0, 0, width, width), w = products.block(0, block, width, cols - k);
    product(T(1), v.with(Op::ConjTrans), v, T(0), triangle);
    launch_plain("gabbro::batched::form", context, count * width,
                 InvertTaus<T>{triangle, factor.tau + k, stride});
    product(T(1), v.with(Op::ConjTrans), q.as_input(), T(0), w);
    solve_any(context, Solve<T>{1, {true, true, false, false}}, triangle.transposed().as_input(), w);
    product(T(-1), v, w.as_input(), T(1), q);
  }
}

template Index form_by_blocks_workspace<Scalar>(Index, Index);
template void form_by_blocks(const Context&, const Factor<Scalar>&, Index, Index, Index);

}  // namespace gabbro::detail::GABBRO_BACKEND
