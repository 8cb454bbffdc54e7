// The descriptor to which every form of a batch is reduced before it reaches a kernel.
#pragma once

#include <climits>
#include <gabbro/detail/scalar.hpp>

namespace gabbro::detail {

/// An int for each matrix of a batch, in the memory of the execution space.
struct Integers {
  const int* data = nullptr;
  Index stride = 0;

  KOKKOS_FORCEINLINE_FUNCTION bool exist() const { return data != nullptr; }
  KOKKOS_FORCEINLINE_FUNCTION int operator[](Index b) const { return data[b * stride]; }
};

/// How the rows, or the columns, differ from one matrix to the next. Only a kernel can look that up, so
/// cutting and reversing such an axis is noted here and done there.
struct Variation {
  Integers extents{}, strides{};
  Index skipped = 0;
  bool reversed = false;

  KOKKOS_FORCEINLINE_FUNCTION bool exists() const { return extents.exist() || strides.exist(); }

  /// Turns the bound and the stride of the whole batch into matrix b's, and returns how far it starts.
  KOKKOS_FORCEINLINE_FUNCTION Index resolve(Index b, Index& extent, Index& stride) const {
    if (extents.exist()) extent = min(extent, max<Index>(extents[b] - skipped, 0));
    if (strides.exist()) stride = strides[b];
    const Index start = (reversed ? skipped + extent - 1 : skipped) * stride;
    if (reversed) stride = -stride;
    return start;
  }
};

/// Matrices that are either `stride` elements apart or wherever `pointers` says.
template <class T>
struct Batch {
  Matrix<T> first;  ///< If the batch varies, its extents are bounds.
  Index count;
  Index stride;
  T* const* pointers = nullptr;
  Index offset = 0;  ///< from where either of those leads, to element (0, 0)

  bool varies = false;
  Variation down{}, across{};
  Integers infos{};        ///< A matrix counts as empty if its info, read as unsigned,
  unsigned tolerated = 0;  ///< is greater than this.

  /// Matrix b, if the batch does not vary and no info matters.
  KOKKOS_FORCEINLINE_FUNCTION Matrix<T> uniform(Index b) const {
    Matrix<T> matrix = first;
    matrix.data = (pointers != nullptr ? pointers[b] : first.data + b * stride) + offset;
    return matrix;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool skips(Index b) const {
    return infos.exist() && static_cast<unsigned>(infos[b]) > tolerated;
  }

  KOKKOS_FORCEINLINE_FUNCTION Matrix<T> operator[](Index b) const {
    Matrix<T> matrix = uniform(b);
    if (varies) {
      matrix.data += down.resolve(b, matrix.rows, matrix.row_stride);
      matrix.data += across.resolve(b, matrix.cols, matrix.col_stride);
    }
    if (skips(b)) matrix.rows = matrix.cols = 0;
    return matrix;
  }

  bool empty() const { return count == 0 || first.empty(); }

  /// Whether the same element of neighbouring matrices is closer than any two elements of one.
  bool is_interleaved() const {
    const auto is_farther = [&](Index extent, Index step) {
      return extent == 1 || std::abs(stride) < std::abs(step);
    };
    return pointers == nullptr && count > 1 && is_farther(first.rows, first.row_stride) &&
           is_farther(first.cols, first.col_stride);
  }

  /// At most `length` matrices, starting with matrix `b`.
  Batch slice(Index b, Index length) const {
    Batch part = *this;
    part.count = min(length, count - b);
    pointers != nullptr ? void(part.pointers += b) : void(part.first.data += b * stride);
    for (Integers* x :
         {&part.down.extents, &part.down.strides, &part.across.extents, &part.across.strides, &part.infos}) {
      if (x->exist()) x->data += b * x->stride;
    }
    return part;
  }

  /// Leaves out each matrix whose info is not 0.
  Batch skipping(const Matrix<int>& failures) const {
    Batch rest = *this;
    rest.infos = {failures.data, failures.row_stride}, rest.tolerated = 0;
    return rest;
  }

  // What Matrix has of the same names, on each matrix. Reversing must come after cutting.
  Batch block(Index i, Index j, Index height, Index width) const {
    return rows(i, height).transposed().rows(j, width).transposed();
  }
  Batch transposed() const {
    Batch turned = *this;
    turned.first = first.transposed(), turned.down = across, turned.across = down;
    return turned;
  }
  Batch conjugate() const {
    Batch mirrored = *this;
    mirrored.first = first.conjugate();
    return mirrored;
  }
  Batch with(Op op) const {
    return op == Op::NoTrans ? *this : op == Op::Trans ? transposed() : transposed().conjugate();
  }
  Batch rows_reversed() const {
    Batch turned = *this;
    if (down.exists()) {
      turned.down.reversed = !down.reversed;
    } else {
      turned.offset += (first.rows - 1) * first.row_stride, turned.first.row_stride = -first.row_stride;
    }
    return turned;
  }
  Batch cols_reversed() const { return transposed().rows_reversed().transposed(); }
  Batch<const T> as_input() const {
    return {first.as_input(), count, stride, pointers, offset, varies, down, across, infos, tolerated};
  }

 private:
  Batch rows(Index i, Index height) const {
    Batch part = *this;
    part.first.rows = min(height, first.rows - i);
    down.exists() ? part.down.skipped += i : part.offset += i * first.row_stride;
    return part;
  }
};

}  // namespace gabbro::detail
