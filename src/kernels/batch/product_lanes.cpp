// Products of small matrices.
#include <kernels/batch/kernels.hpp>
#include <kernels/batch/staging.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// A and B are staged in scratch, and each lane sums a grid of C's elements in registers. C takes B's place.
template <class Shape>
struct ProductInLanes {
  using T = typename Shape::Scalar;
  using Cell = typename Shape::Cell;
  using Input = Staging<Shape, Shape::size, Shape::size, false>;
  using Output = Staging<Shape, Shape::size, Shape::size>;
  static constexpr int height = Shape::size / Shape::row_lanes;
  static constexpr int width = Shape::threads > 1 ? Shape::size / Shape::col_lanes : Shape::size <= 4 ? 2 : 1;

  struct Scratch {
    typename Input::Scratch a, b;
  };

  Part part;
  T alpha, beta;
  Batch<const T> a, b;
  Batch<T> c;
  Input left{a}, right{b};
  Output out{c};

  GABBRO_KERNEL void operator()(const Member& member) const {
    const int rank = member.team_rank();
    const Index first = static_cast<Index>(member.league_rank()) * Shape::matrices;
    const Share written{first, 0, 0, part == Part::All ? whole_matrix : 0};
    auto& scratch = scratch_of<Scratch>(member);
    const auto wait = [&] { backend::await_copies<0>(), backend::barrier(member); };

    if (Input::prepare(rank, a, first, scratch.a) | Input::prepare(rank, b, first, scratch.b))
      backend::barrier(member);
    if (a.first.cols > 0)
      left.load(rank, a, Share{first}, scratch.a), right.load(rank, b, Share{first}, scratch.b);
    wait();
    Output::prepare(rank, c, first, scratch.a), Output::prepare(rank, c, first, scratch.b);
    const int own = rank / Shape::lanes * Input::matrix_pitch;
    multiply(member, scratch.a.staged + own, scratch.b.staged + own);
    backend::barrier(member);
    if (beta != T(0)) {
      out.load(rank, c, written, scratch.a);
      wait();
      add_old(rank, scratch);
      backend::barrier(member);
    }
    out.store_with(rank, c, written, scratch.b, 0, false, [&](const T* near, T* far, int distance) {
      *far =
          is_complex<T> && distance == 0 && part == Part::LowerWithRealDiagonal ? T(real_part(*near)) : *near;
    });
  }

 private:
  /// B := alpha A B. On the host that takes a few columns at a time, which no later ones need.
  GABBRO_KERNEL void multiply(const Member& member, const T* x, T* y) const {
    const int lane = member.team_rank() % Shape::lanes;
    constexpr int down = Shape::row_lanes * Input::row_pitch, across = Shape::col_lanes * Input::col_pitch;
    const int own_row = lane % Shape::row_lanes * Input::row_pitch;
    y += lane / Shape::row_lanes * Input::col_pitch;
    for (int col = 0; col < c.first.cols; col += width * Shape::col_lanes, y += width * across) {
      Cell sums[width][height] = {};
      for (int k = 0; k < a.first.cols; ++k) {
        Cell column[height];
        GABBRO_UNROLL
        for (int i = 0; i < height; ++i)
          column[i] = value(a, x + (own_row + i * down + k * Input::col_pitch));
        GABBRO_UNROLL
        for (int j = 0; j < width; ++j) {
          const Cell factor = value(b, y + (k * Input::row_pitch + j * across));
          GABBRO_UNROLL
          for (int i = 0; i < height; ++i) multiply_add(sums[j][i], column[i], factor);
        }
      }
      backend::barrier(member);
      GABBRO_UNROLL
      for (int e = 0; e < width * height; ++e) {
        const Cell& sum = sums[e / height][e % height];
        store(is_complex<T> && alpha == T(1) ? sum : sum * alpha,
              y + (own_row + e % height * down + e / height * across));
      }
    }
  }

  GABBRO_KERNEL static Cell value(const Batch<const T>& batch, const T* staged) {
    Cell x;
    load(x, staged);
    return conjugate_if(batch.first.conjugated, x);
  }

  /// The product, in B's place, += beta times the old C, in A's.
  GABBRO_KERNEL void add_old(int rank, Scratch& scratch) const {
    for (int e = rank; e < Input::elements; e += Shape::threads) {
      T old = scratch.a.staged[e];
      if (is_complex<T> && part == Part::LowerWithRealDiagonal) {
        scratch.b.staged[e] +=
            old * real_part(beta);  // which keeps a diagonal's imaginary part out of its real one
      } else {
        scratch.b.staged[e] += scaled(beta, old);
      }
    }
  }
};

}  // namespace

template <class T>
bool multiply_in_lanes(const Context& context, Part part, T alpha, const Batch<const T>& a,
                       const Batch<const T>& b, T beta, const Batch<T>& c) {
  return with_first_fit(Tuning::ProductClasses<T>(), product_order(a, c), [&](auto shape) {
    using Shape = decltype(shape);
    launch<Shape, typename ProductInLanes<Shape>::Scratch>("gabbro::batched::product::lanes", context,
                                                           ceil_div(c.count, Shape::matrices),
                                                           ProductInLanes<Shape>{part, alpha, beta, a, b, c});
  });
}

template bool multiply_in_lanes(const Context&, Part, Scalar, const Batch<const Scalar>&,
                                const Batch<const Scalar>&, Scalar, const Batch<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
