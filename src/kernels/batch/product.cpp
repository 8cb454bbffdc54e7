// Products of a batch: by the vendor where it can, and otherwise in tiles.
//
// An array of pointers never goes to the vendor, which may need an alignment that the host cannot check.
#include <kernels/batch/kernels.hpp>
#include <kernels/steps.hpp>
#include <runtime/workspace.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// The tiles of one matrix run together, and so share their operands in the cache.
template <class Shape>
struct ProductTiles {
  using T = typename Shape::Scalar;
  Part part;
  T alpha, beta;
  Batch<const T> left, right;
  Batch<T> batch;
  int tile_rows, tiles;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const Index e = member.league_rank() / tiles;
    const Index row = member.league_rank() % tiles % tile_rows * Index{Shape::rows};
    const Index col = member.league_rank() % tiles / tile_rows * Index{Shape::cols};
    auto c = batch[e];
    if (row >= c.rows || col >= c.cols || (part != Part::All && col > row)) return;
    auto a = left[e], b = right[e];
    a.data = backend::as_global(a.data), b.data = backend::as_global(b.data),
    c.data = backend::as_global(c.data);
    product_step<Shape>(member, part, a.cols == 0 ? T(0) : alpha, a, b, beta, c, row, col);
  }
};

}  // namespace

template <class T>
void multiply(const Context& context, Part part, T alpha, const Batch<const T>& a, const Batch<const T>& b,
              T beta, const Batch<T>& c) {
  if (c.empty()) return;
  const auto by_vendor = [&] {
    if constexpr (backend::VendorBlas::exists) {
      const auto call =
          part == Part::All && a.first.cols > 0 ? as_blas_gemm(alpha, a, b, beta, c) : std::nullopt;
      return call && Tuning::suits_vendor(context.exec, *call) &&
             context.state().vendor_blas.gemm(context.exec, *call,
                                              context.products == mixed::Products::TensorFloat);
    }
    return false;
  };
  const bool is_small =
      Tuning::prefers_own_product(context.exec, product_order(a, c), max(c.first.rows, c.first.cols));
  if (is_small || !by_vendor()) multiply_without_vendor(context, part, alpha, a, b, beta, c);
}

template <class T>
void multiply_without_vendor(const Context& context, Part part, T alpha, const Batch<const T>& a,
                             const Batch<const T>& b, T beta, const Batch<T>& c) {
  if (c.empty()) return;
  if (multiply_in_lanes(context, part, alpha, a, b, beta, c)) return;
  if (part == Part::All && !c.first.by_columns()) {
    return multiply_without_vendor(context, part, alpha, b.transposed(), a.transposed(), beta,
                                   c.transposed());
  }
  const auto in_tiles = [&](auto shape) {
    using Shape = decltype(shape);
    const auto tile_rows = static_cast<int>(ceil_div(c.first.rows, Shape::rows));
    const Index tiles = tile_rows * ceil_div(c.first.cols, Shape::cols);
    for (Index k = 0; k == 0 || k < a.first.cols; k += longest_product) {
      launch_tiles<Shape>(
          "gabbro::batched::product::tiles", context, c.count * tiles,
          ProductTiles<Shape>{part, alpha, k == 0 ? beta : T(1), a.block(0, k, a.first.rows, longest_product),
                              b.block(k, 0, longest_product, b.first.cols), c, tile_rows,
                              static_cast<int>(tiles)});
    }
  };
  if (!with_closer_tile(Tuning::CloserTiles<T>(), c.first, in_tiles)) in_tiles(Tuning::BatchTile<T>());
}

template void multiply(const Context&, Part, Scalar, const Batch<const Scalar>&, const Batch<const Scalar>&,
                       Scalar, const Batch<Scalar>&);
template void multiply_without_vendor(const Context&, Part, Scalar, const Batch<const Scalar>&,
                                      const Batch<const Scalar>&, Scalar, const Batch<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
