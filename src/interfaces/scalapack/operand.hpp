// A matrix argument of ScaLAPACK or the PBLAS.
#pragma once

#include <distributed/mpi/blacs.hpp>

namespace gabbro::drop_in {

enum class Intent { In, Out, InOut };

/// One dimension of a submatrix, as the caller has given it.
struct GivenAxis {
  int count, start, extent, first_block, block, source;

  /// The PBLAS also allow a longer first block, and a source of -1 for a copy on every rank. Gabbro does not.
  bool is_valid(int ranks) const {
    return count >= 0 && start >= 1 && Index{start} - 1 + count <= extent && first_block >= 1 &&
           first_block <= block && source >= 0 && source < ranks;
  }
  /// Of the whole matrix.
  detail::CyclicAxis whole(int dimension, int ranks) const {
    return {extent, block, dimension, ranks, source, block - first_block};
  }

  // For the rules of ScaLAPACK, whose first blocks are whole. They hold or fail without harm for any numbers.
  int offset() const { return block > 0 && start > 0 ? (start - 1) % block : -1; }
  int owner(int ranks) const {
    return offset() >= 0 ? static_cast<int>((Index{start - 1} / block + source) % ranks) : -1;
  }
};

/// The m x n submatrix at (ia, ja) of the matrix that a descriptor describes.
struct Operand {
  void* data;
  Intent intent;
  int type, context, ld;
  GivenAxis rows, cols;

  /// Type 1 is ScaLAPACK's descriptor. Type 2, of the PBLAS, has the first block's size too.
  Operand(Intent use, int m, int n, const void* local, int ia, int ja, const int* descriptor)
      : data(const_cast<void*>(local)),
        intent(use),
        type(descriptor[0]),
        context(descriptor[1]),
        ld(descriptor[type == 2 ? 10 : 8]),
        rows(axis_at(m, ia, descriptor)),
        cols(axis_at(n, ja, descriptor + 1)) {}

  bool is_valid(const mpi::BlacsPlace& place) const {
    return (type == 1 || type == 2) && rows.is_valid(place.rows) && cols.is_valid(place.cols) &&
           ld >= std::max<Index>(cols.whole(1, place.cols).held(place.col) > 0
                                     ? rows.whole(0, place.rows).held(place.row)
                                     : 0,
                                 1);
  }

  /// Once it is known to be valid.
  template <class T>
  detail::Cyclic<T> on(const mpi::BlacsPlace& place) const {
    const auto down = rows.whole(0, place.rows), across = cols.whole(1, place.cols);
    const detail::Matrix<T> local{static_cast<T*>(data), down.held(place.row), across.held(place.col), 1, ld};
    return detail::Cyclic<T>{down, across, {local}, {place.row, place.col}}.block(
        rows.start - 1, cols.start - 1, rows.count, cols.count);
  }

 private:
  GivenAxis axis_at(int count, int start, const int* entries) const {
    const int more = type == 2 ? 2 : 0;
    return {count, start, entries[2], entries[4], entries[4 + more], entries[6 + more]};
  }
};

}  // namespace gabbro::drop_in
