// The matrices of one trial.
#pragma once

#include <gabbro/gabbro.hpp>

#include "lapack.hpp"
#include "options.hpp"

namespace gabbro::tester {

using Exec = Kokkos::DefaultExecutionSpace;
using detail::Batch;
using detail::is_complex;
using detail::Real;
using lapack::ColumnMajor;
template <class Data>
using StridedView = Kokkos::View<Data, Kokkos::LayoutStride, Exec::memory_space>;

/// What a routine needs of a matrix, whatever --matrix says.
enum class Role {
  Plain,             ///< not the one that --matrix describes: a right-hand side or a second factor
  General,           ///< as --matrix describes it
  Dominant,          ///< safe to eliminate without pivoting
  PositiveDefinite,  ///< in either triangle
  Triangular,        ///< safe to solve with, in either triangle and with either diagonal
};

/// Fills a batch with seeded entries. The same arguments give the same matrices in any layout.
template <class T>
void generate(const Batch<T>& batch, const MatrixKind& kind, Role role, int seed);

/// A matrix or a batch: its original entries, and the copy that a routine works on.
template <class T>
class Operand {
 public:
  Operand(Index count, Index rows, Index cols, Layout layout, Index align);

  const Batch<T>& original() const { return original_; }

  /// Gabbro's copy, in the layout that was asked for.
  const Batch<T>& result() const { return result_; }
  StridedView<T**> view() const {
    const auto& a = result_.first;
    return StridedView<T**>(a.data, Kokkos::LayoutStride(a.rows, a.row_stride, a.cols, a.col_stride));
  }
  auto vector() const { return Kokkos::subview(view(), Kokkos::ALL, 0); }
  StridedView<T***> views() const {
    const auto& a = result_.first;
    return StridedView<T***>(a.data, Kokkos::LayoutStride(result_.count, result_.stride, a.rows, a.row_stride,
                                                          a.cols, a.col_stride));
  }

  /// The peers' copies. The one on the device takes the place of Gabbro's.
  ColumnMajor<T> on_device() const { return column_major(work_.data()); }
  ColumnMajor<T> on_host() const { return column_major(host_.data()); }
  /// The address of each matrix of on_device(), on the device.
  T** pointers();
  ColumnMajor<T> as_batch() {
    auto matrices = on_device();
    matrices.pointers = pointers();
    return matrices;
  }

  enum class Copy { Gabbro, Device, Host };
  void restore(Copy copy);
  /// Makes result() hold what a peer's copy does.
  void adopt_peers_result(Copy copy);

 private:
  using Buffer = Kokkos::View<T*, Exec::memory_space>;
  ColumnMajor<T> column_major(T* data) const;
  bool has_peers_layout() const;

  Buffer entries_, work_;
  Kokkos::View<T*, Kokkos::HostSpace> host_;
  Kokkos::View<std::uintptr_t*, Exec::memory_space> pointers_;
  Batch<T> original_, result_;
};

}  // namespace gabbro::tester

/// Expands MACRO(T) for each scalar of this build.
#define GABBRO_IF_0(...)
#define GABBRO_IF_1(...) __VA_ARGS__
#define GABBRO_IF_VALUE(flag, ...) GABBRO_IF_##flag(__VA_ARGS__)
#define GABBRO_IF(flag, ...) GABBRO_IF_VALUE(flag, __VA_ARGS__)
#define GABBRO_FOR_EACH_SCALAR(MACRO)                                \
  GABBRO_IF(GABBRO_HAS_FLOAT, MACRO(float))                          \
  GABBRO_IF(GABBRO_HAS_DOUBLE, MACRO(double))                        \
  GABBRO_IF(GABBRO_HAS_COMPLEX_FLOAT, MACRO(Kokkos::complex<float>)) \
  GABBRO_IF(GABBRO_HAS_COMPLEX_DOUBLE, MACRO(Kokkos::complex<double>))
