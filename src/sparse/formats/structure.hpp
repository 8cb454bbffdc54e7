// The work on a sparse matrix that does not look at its values. All of it waits for exec.
#pragma once

#include <sparse/arrays.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Whether the offsets of a row rise and its indices are inside the matrix, in any format but COO.
GABBRO_KERNEL bool has_sound_row(const Pattern& a, Index i) {
  const Pattern::Row row = a.row(i);
  bool is_sound = row.first >= 0 && row.first < row.end + a.height && row.end <= a.size;
  for (Index k = row.first; is_sound && k < row.end; k += a.height)
    is_sound = a.columns[k] < a.cols && (a.format != Format::Csr || a.columns[k] >= 0);
  return is_sound;
}

/// Throws unless the offsets rise and every index is inside the matrix.
void check_pattern(const char* routine, const char* name, const Context& context, const Pattern& a,
                   sparse::Negative negative = sparse::Negative::Refuse);

/// Turns all but the last of `counts` into the sum of those before, and the last into the total. Returns
/// that.
Index accumulate(const Context& context, const Array<Index>& counts);

/// The entries of a matrix by row, then by column, and then in the order in which they are stored. Those with
/// a negative index are left out.
struct Sorted {
  Array<Index> starts;   ///< of each row, in `places`
  Array<Index> places;   ///< where each entry is stored
  Array<Index> lengths;  ///< the different columns of each row
  Indices columns;       ///< by place
  Array<Index> rows;     ///< which `columns` points to, if they are the rows of a transposed matrix
};
Sorted sort_entries(const Context& context, const Pattern& a, bool transposes);

/// Where the rows of a new matrix go.
struct Layout {
  Array<Index> offsets;  ///< of each slice
  Index height, size;
};
Layout lay_out(const Context& context, const Array<Index>& lengths, Format format, Index height);

/// Fills a row of a new matrix, in any format.
template <class T>
class RowWriter {
 public:
  GABBRO_KERNEL RowWriter(const Sparse<T>& a, const Index* offsets, Index height, Index i)
      : a_(a),
        i_(i),
        height_(height),
        place_(offsets[i / height] + i % height),
        end_(offsets[i / height + 1]) {}

  GABBRO_KERNEL void put(Index column, const T& value) {
    if (a_.format == Format::Coo) a_.offsets.set(place_, i_);
    a_.columns.set(place_, column), a_.values[place_] = value;
    place_ += height_;
  }
  GABBRO_KERNEL void pad() {
    while (place_ < end_) put(-1, T(0));
  }

 private:
  const Sparse<T>& a_;
  Index i_, height_, place_, end_;
};

void copy_offsets(const Context& context, const Layout& layout, const Pattern& a);

/// Makes the matrix whose rows have these lengths. fill(i, RowWriter&) puts the entries of row i.
template <class T, class Fill>
void build(const Context& context, const Array<Index>& lengths, Index cols, const Wanted<T>& result,
           const Fill& fill) {
  const auto rows = static_cast<Index>(lengths.size());
  const Layout layout = lay_out(context, lengths, result.format, result.height);
  const Sparse<T> a = result.allocate(rows, cols, layout.size);
  const Index* const offsets = layout.offsets.data();
  const Index height = layout.height;
  const Index padded_rows = (rows + height - 1) / height * height;
  copy_offsets(context, layout, a);
  for_each(
      "gabbro::sparse::build", context, layout.size == 0 ? 0 : padded_rows, GABBRO_LAMBDA(Index i) {
        RowWriter<T> row(a, offsets, height, i);
        if (i < rows) fill(i, row);
        row.pad();
      });
  context.exec.fence();
}

template <class T>
struct RowCounter {
  Index length = 0;
  GABBRO_KERNEL void put(Index /*column*/, const T& /*value*/) { ++length; }
};

/// Goes through the rows twice: to count, and to write.
template <class T, class Fill>
void generate(const Context& context, Index rows, Index cols, const Wanted<T>& result, const Fill& fill) {
  const auto array = new_array<Index>(context, rows);
  Index* const lengths = array.data();
  for_each(
      "gabbro::sparse::count", context, rows, GABBRO_LAMBDA(Index i) {
        RowCounter<T> row;
        fill(i, row);
        lengths[i] = row.length;
      });
  build(context, array, cols, result, fill);
}

/// Compressed rows that the library holds for a while.
template <class T, class Ordinal = Index>
struct Held {
  Array<std::size_t> offsets;
  Array<Ordinal> columns;
  Array<T> values;
  Index cols = 0;

  Index rows() const { return static_cast<Index>(offsets.size()) - 1; }
  Sparse<T> described() const {
    return {{Format::Csr, rows(), cols, static_cast<Index>(values.size()), 1, Indices::at(offsets.data()),
             Indices::at(columns.data())},
            values.data()};
  }

  Wanted<T> wanted(const char* routine, const Context& context) {
    return {Format::Csr, 1, [this, routine, &context](Index m, Index n, Index size) {
              check_fits(routine, "rows or columns", max(m, n), sizeof(Ordinal));
              *this = {new_array<std::size_t>(context, m + 1), new_array<Ordinal>(context, size),
                       new_array<T>(context, size), n};
              return described();
            }};
  }

  /// op(A), sorted and without repeats.
  static Held of(const char* routine, const Context& context, Op op, const Sparse<const T>& a) {
    Held held;
    SparseMatrices<Exec, T>::convert(routine, context, op, a, held.wanted(routine, context));
    return held;
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
