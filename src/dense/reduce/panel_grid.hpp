// All the threads of backend::launch_cooperative, working on matrices and vectors in memory.
//
// A panel of gehrd, gebrd or geqp3 is one launch, with its products of the whole matrix and a vector. Those
// go through the matrix forwards and backwards in turn, to find part of it in the cache. On the host a panel
// has one thread.
#pragma once

#include <kernels/grid_reduction.hpp>
#include <kernels/reflector.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// A vector is passed as Parts: a matrix whose columns add up to it. A row of what `combine` and `reflect`
/// work on belongs to one team, so they may follow each other without a barrier.
template <class T>
class PanelGrid {
  using R = Real<T>;
  static constexpr int length = sizeof(T) <= 8 ? 8 : 4, strip = 32 * length, max_bands = 64;
  static constexpr int row_lanes = ceil_div(Tuning::reduction_threads, Tuning::reduction_depth);

 public:
  static constexpr int threads = Tuning::reduction_threads, depth = Tuning::reduction_depth;
  using Parts = Matrix<const T>;
  using Sums = GridReduction<R, threads, 1, backend::CooperativeMember>;
  struct Scratch {
    typename Sums::Scratch sums;
    T x[depth];
  };

  /// What a launch needs, where no vector is longer than `longest`.
  struct Buffers {
    Exchange<R> exchange;
    T *long_parts, *short_parts;
    Matrix<T> vector;

    Buffers(Workspace& workspace, Index longest)
        : exchange{ExchangeBuffer<R>::in(workspace, teams(workspace.context))},
          long_parts(workspace.matrix<T>(long_count(workspace.context, longest), 1).data),
          short_parts(workspace.matrix<T>(short_count(workspace.context), 1).data),
          vector(workspace.matrix<T>(longest, 1)) {}

    static Index bytes_for(const Context& context, Index longest) {
      return ExchangeBuffer<R>::bytes_for(teams(context)) + matrix_bytes<T>(long_count(context, longest)) +
             matrix_bytes<T>(short_count(context)) + matrix_bytes<T>(longest);
    }
    static int teams(const Context& context) { return max_reducing_teams(context); }
    static Index long_count(const Context& context, Index longest) {
      return max_bands * longest + teams(context) * threads * length;
    }
    static Index short_count(const Context& context) {
      return depth * max<Index>(max_bands, teams(context) * threads / 32);
    }

    Buffers for_launch() { return exchange = exchange.for_launch(), *this; }
  };

  static int teams_for(const Context& context, const Matrix<T>& a) {
    return static_cast<int>(min<Index>(ceil_div(a.rows * a.cols, 8 * threads), max_reducing_teams(context)));
  }

  /// A reflector's v, from the column that it was made of.
  struct Direction {
    Reflector<T> h;
    const T* x;
    GABBRO_KERNEL T operator()(Index i) const { return i == 0 ? T(1) : h.element(x[i]); }
  };

  GABBRO_KERNEL PanelGrid(const backend::CooperativeMember& member, Scratch& scratch, const Buffers& buffer)
      : member_(member),
        scratch_(scratch),
        buffer_(buffer),
        reduction_(member, scratch.sums, buffer.exchange) {}

  GABBRO_KERNEL bool is_first() const { return reduction_.rank() == 0; }
  GABBRO_KERNEL void barrier() { reduction_.barrier(); }

  /// Calls finish(i, element i of y - A x), where x has at most `depth` elements.
  template <class Finish>
  GABBRO_KERNEL void combine(const Parts& y, const Matrix<const T>& a, const Parts& x, const Finish& finish) {
    if constexpr (threads == 1) {
      for (int j = 0; j < a.cols; ++j) scratch_.x[j] = conjugate_if(x.conjugated, x(j, 0));
      const Matrix<T> sum{buffer_.long_parts + buffer_.vector.rows, y.rows, 1, 1, y.rows};
      for (Index i = 0; i < y.rows; ++i) sum(i, 0) = conjugate_if(y.conjugated, y(i, 0));
      backend::subtract_product(a, {scratch_.x, a.cols, 1, 1, depth}, sum);
      for (Index i = 0; i < y.rows; ++i) finish(i, sum(i, 0));
    } else {
      static_assert(threads == 1 || depth == team_rows);
      const int lane = member_.team_rank() % row_lanes, place = member_.team_rank() / row_lanes;
      for (Index first = first_row(); first < y.rows; first += row_step()) {
        const Index i = first + place;
        // The time is all in waiting for reads, so those of A, x and y are under way together.
        T elements[depth / row_lanes], sum(0), of_x(0);
        read_share(a, i, lane, elements);
        for (int j = lane; j < max(y.cols, x.cols); j += length * row_lanes) {
          T y_parts[length], x_parts[length];
          read_share(y, i, j, y_parts), read_share(x, place, j, x_parts);
          GABBRO_UNROLL
          for (int e = 0; e < length; ++e) sum += y_parts[e], of_x += x_parts[e];
        }
        if (first == first_row()) {
          of_x = sum_across<1, row_lanes>(of_x, member_.team_rank());
          if (lane == 0) scratch_.x[place] = of_x;
          backend::barrier(member_);
        }
        GABBRO_UNROLL
        for (int e = 0; e < depth / row_lanes; ++e)
          multiply_subtract(sum, elements[e], scratch_.x[lane + e * row_lanes]);
        sum = sum_across<1, row_lanes>(sum, member_.team_rank());
        if (lane == 0 && i < y.rows) finish(i, sum);
      }
      backend::barrier(member_);
    }
  }

  /// Makes the reflector for the buffers' vector from row `first` to `rows`, which is also a barrier. Then
  /// calls finish(i, what the vector becomes with v in place of its zeros, element of v) from row 0 on.
  template <class Finish>
  GABBRO_KERNEL Direction reflect(Index first, Index rows, const Finish& finish) {
    const T* const x = buffer_.vector.data;
    R squares;
    for (;; scale_ = scale_.after(squares)) {
      squares = 0;
      for_own_rows(rows, [&](Index i) { squares += i > first ? squared(scale_(x[i])) : 0; });
      squares = reduction_.template sum<true>(squares);
      if (scale_.suits(squares)) break;
    }
    const Direction v{Reflector<T>(x[first], squares, scale_), x + first};
    scale_ = scale_.after(squares);
    for_own_rows(rows, [&](Index i) {
      const T element = i < first ? T(0) : v(i - first);
      finish(i, i < first ? x[i] : i == first ? T(v.h.beta) : element, element);
    });
    return v;
  }

  /// A x, which can be read after a barrier. x(j) gives an element. Products that go through a matrix in
  /// turn forwards and backwards find in the cache what the last one left there. A starts in this
  /// row and column of a block that is probably aligned in memory.
  template <class X>
  GABBRO_KERNEL Parts multiply(const Matrix<const T>& a, const X& x, int row, int col) {
    is_backward_ = !is_backward_;
    return product(a, x, buffer_.long_parts, reduction_.size() / 32 - 1 - group(), is_backward_,
                   (a.by_columns() ? row : col) % 32);
  }
  /// The same for at most `depth` rows, in a buffer of its own.
  template <class X>
  GABBRO_KERNEL Parts multiply_few(const Matrix<const T>& a, const X& x) const {
    return product(a, x, buffer_.short_parts, group(), false, 0);
  }

  /// Calls f(i, lane) with a group of lanes on each row that `combine` gives to this team.
  template <class F>
  GABBRO_KERNEL void for_own_rows_in_groups(Index rows, const F& f) const {
    constexpr int lanes = min(threads, 32);
    for (Index first = first_row(); first < rows; first += row_step()) {
      for (Index i = first + member_.team_rank() / lanes; i < min(first + team_rows, rows);
           i += threads / lanes)
        f(i, member_.team_rank() % lanes);
    }
  }

 private:
  static constexpr int team_rows = ceil_div(threads, row_lanes);
  GABBRO_KERNEL Index first_row() const { return Index{member_.league_rank()} * team_rows; }
  GABBRO_KERNEL Index row_step() const { return Index{member_.league_size()} * team_rows; }
  /// Of 32 threads. Neighbouring numbers are in different teams.
  GABBRO_KERNEL int group() const {
    return member_.team_rank() / 32 * member_.league_size() + member_.league_rank();
  }

  template <class F>
  GABBRO_KERNEL void for_own_rows(Index rows, const F& f) const {
    const int rank = member_.team_rank();
    for (Index i = first_row() + rank % team_rows + rank / team_rows * row_step(); i < rows;
         i += threads / team_rows * row_step())
      f(i);
  }

  /// Every row_lanes-th element of row i, from column j on.
  template <int Count>
  GABBRO_KERNEL static void read_share(const Matrix<const T>& a, Index i, int j, T (&x)[Count]) {
    const int count = i < a.rows ? static_cast<int>(a.cols) - j : 0;
    const T* element = a.address(i, j);
    GABBRO_UNROLL
    for (int e = 0; e < Count; ++e, element += row_lanes * a.col_stride)
      x[e] = e * row_lanes < count ? conjugate_if(a.conjugated, *element) : T(0);
  }

  /// A group of lanes takes a band of rows and a range of columns of A or A^T, whichever is column-major.
  template <class X>
  GABBRO_KERNEL Parts product(const Matrix<const T>& a, const X& x, T* buffer, [[maybe_unused]] int task,
                              [[maybe_unused]] bool is_backward, [[maybe_unused]] int shift) const {
    Matrix<T> parts{buffer, a.rows, 1, 1, a.rows};
    if constexpr (threads == 1) {
      T* const factors = buffer_.long_parts + buffer_.vector.rows;
      for (Index j = 0; j < a.cols; ++j) factors[j] = -x(j);
      std::fill_n(buffer, a.rows, T(0));
      backend::subtract_product(a, {factors, a.cols, 1, 1, a.cols}, parts);
    } else if (!a.empty()) {
      const bool sums_down = !a.by_columns();
      const auto m = sums_down ? a.transposed() : a;
      const auto strips = static_cast<unsigned>(ceil_div(m.rows + shift, strip)),
                 cols = static_cast<unsigned>(m.cols);
      const unsigned groups = reduction_.size() / 32U,
                     limit = sums_down ? min<unsigned>(groups, max_bands) : groups;
      const unsigned bands = strips <= limit ? strips : (strips - 1) / ((strips - 1) / limit + 1) + 1;
      const unsigned narrowest = sums_down ? Tuning::columns_together : Tuning::min_range;
      const unsigned width = Index{cols + narrowest} * bands <= narrowest * groups
                                 ? narrowest
                                 : max((cols - 1) / (groups / bands) + 1, narrowest);
      parts.cols = sums_down ? bands : (cols - 1) / width + 1;

      const unsigned place = task / bands, band = task - place * bands;
      if (Index{place} * width >= cols) return parts.as_input();
      const auto first = static_cast<int>(place * width);
      auto range = m.block(0, first, m.rows, width);
      const int start = is_backward ? first + static_cast<int>(range.cols) - 1 : first,
                step = is_backward ? -1 : 1;
      if (is_backward) range = range.cols_reversed();
      for (unsigned s = band; s < strips; s += bands) {
        const Index row = Index{s} * strip + member_.team_rank() % 32 - shift;
        if (sums_down) {
          sum_down(range, row, x, parts.address(start, band), step, s == band);
        } else {
          sum_across_columns(
              range, row, [&](int j) { return x(start + j * step); }, parts.address(0, place));
        }
      }
    }
    return parts.as_input();
  }

  GABBRO_KERNEL static bool is_row(const Matrix<const T>& a, Index i) { return i >= 0 && i < a.rows; }

  /// Calls f(j, this lane's elements of column j) from `row` on, with the reads of a few columns under way.
  template <class F>
  GABBRO_KERNEL static void for_columns(const Matrix<const T>& a, Index row, const F& f) {
    constexpr int together = Tuning::columns_together;
    const auto rows = static_cast<int>(min<Index>(a.rows - row, int{strip})), cols = static_cast<int>(a.cols);
    const T* column = a.address(row, 0);
    GABBRO_KEEP_LOOP
    for (int first = 0; first < cols; first += together) {
      T x[together][length];
      GABBRO_UNROLL
      for (int j = 0; j < together; ++j, column += a.col_stride) {
        const T* element = column;
        GABBRO_UNROLL
        for (int e = 0; e < length; ++e, element += 32 * a.row_stride)
          x[j][e] = ((e > 0 || row >= 0) & (32 * e < rows) & (first + j < cols))
                        ? conjugate_if(a.conjugated, *element)
                        : T(0);
      }
      GABBRO_UNROLL
      for (int j = 0; j < together; ++j) f(min(first + j, cols - 1), first + j < cols, x[j]);
    }
  }

  template <class X>
  GABBRO_KERNEL void sum_down(const Matrix<const T>& a, Index row, const X& x, T* sums, int step,
                              bool is_first) const {
    T factors[length];
    GABBRO_UNROLL
    for (int e = 0; e < length; ++e) factors[e] = is_row(a, row + 32 * e) ? x(row + 32 * e) : T(0);
    for_columns(a, row, [&](int j, bool exists, const T(&elements)[length]) {
      T sum(0);
      GABBRO_UNROLL
      for (int e = 0; e < length; ++e) multiply_add(sum, elements[e], factors[e]);
      sum = sum_across<1, 32>(sum, member_.team_rank());
      if (exists && member_.team_rank() % 32 == 0) sums[j * step] = is_first ? sum : sums[j * step] + sum;
    });
  }

  template <class X>
  GABBRO_KERNEL static void sum_across_columns(const Matrix<const T>& a, Index row, const X& x, T* sums) {
    T own[length] = {};
    for_columns(a, row, [&](int j, bool /*exists*/, const T(&elements)[length]) {
      const T factor = x(j);
      GABBRO_UNROLL
      for (int e = 0; e < length; ++e) multiply_add(own[e], elements[e], factor);
    });
    GABBRO_UNROLL
    for (int e = 0; e < length; ++e) {
      if (is_row(a, row + 32 * e)) sums[row + 32 * e] = own[e];
    }
  }

  const backend::CooperativeMember& member_;
  Scratch& scratch_;
  const Buffers& buffer_;
  Sums reduction_;
  Scale<R> scale_;
  bool is_backward_ = false;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
