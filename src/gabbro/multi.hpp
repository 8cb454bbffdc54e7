// Matrices that are distributed over several devices in one process, and solvers for them.
//
// `instances` is a list with an execution space instance for each part of the matrices, on that part's
// device. The other arguments are those of the routine of the same name, and it makes the same promises. The
// operands of a call may be distributed in different ways. Every call waits, and leaves the current device as
// it was.
#pragma once

#include <gabbro/detail/memory.hpp>
#include <gabbro/offload.hpp>

namespace gabbro::multi {

enum class Deal { Rows, Columns };

/// Block b of its rows, or its columns, lies in part b % parts(). Like a View, a copy shares the elements.
template <class T, class Exec = Kokkos::DefaultExecutionSpace>
class Matrix {
  GABBRO_REQUIRE_BUILT("multi::Matrix", Exec, T);
  using Storage = Kokkos::View<T**, Kokkos::LayoutLeft, typename Exec::memory_space>;

 public:
  using Scalar = T;

  /// Allocates a matrix of zeros, with a part on each instance's device.
  template <class Instances>
  Matrix(const Instances& instances, Index rows, Index cols, Deal deal, Index block = 512)
      : deal_(deal), block_(block) {
    const std::vector<Exec> list = detail::listed("multi::Matrix", instances);
    detail::check_distribution(rows, cols, static_cast<int>(deal), block);
    const int count = static_cast<int>(list.size());
    const Index size = detail::min(block, detail::max<Index>(detail::max(rows, cols), 1));
    const auto axis = [&](Index extent, bool is_dealt) {
      return detail::CyclicAxis{extent, size, is_dealt ? 0 : 1, is_dealt ? count : 1};
    };
    rows_ = axis(rows, deal == Deal::Rows), cols_ = axis(cols, deal == Deal::Columns);
    devices_ = detail::devices_of(list);
    detail::keeping_device<Exec>([&] {
      for (int p = 0; p < count; ++p) {
        storage_.push_back(detail::zeroed<Storage>(list[p], "gabbro::multi::Matrix",
                                                   detail::round_up(held(rows_, p), 4), held(cols_, p)));
        list[p].fence();
      }
    });
  }

  Index rows() const { return rows_.extent; }
  Index cols() const { return cols_.extent; }
  Deal deal() const { return deal_; }
  Index block() const { return block_; }
  int parts() const { return static_cast<int>(storage_.size()); }

  /// The blocks that part p holds, packed in order, as a column-major View on its device. It may be empty.
  auto part(int p) const {
    detail::check_part(p, storage_.size());
    return Kokkos::subview(storage_[p], std::pair<Index, Index>(0, held(rows_, p)), Kokkos::ALL);
  }

  /// Which of the matrix's rows, or columns, is the given one of part p.
  Index global_index(int p, Index local) const {
    return (deal_ == Deal::Rows ? rows_ : cols_).global(p, local);
  }

  /// For Gabbro's own calls.
  detail::Cyclic<T> describe(const detail::RankSet<Exec>& ranks, const char* name) const {
    detail::check_devices(ranks.routine, name, devices_, detail::devices_of(ranks.instances));
    detail::Cyclic<T> result{rows_, cols_, {}};
    for (int p = 0; p < parts(); ++p) {
      const auto ld = static_cast<Index>(storage_[p].extent(0));
      result.parts.push_back({storage_[p].data(), held(rows_, p), held(cols_, p), 1, ld});
    }
    return result;
  }

 private:
  static Index held(const detail::CyclicAxis& axis, int p) { return axis.held(p % axis.ranks); }

  Deal deal_;
  Index block_;
  detail::CyclicAxis rows_, cols_;
  std::vector<int> devices_;
  std::vector<Storage> storage_;
};

}  // namespace gabbro::multi

namespace gabbro::detail {

template <class Exec, class Instances>
RankSet<Exec> ranks_of(const char* routine, const Instances& instances) {
  static_assert(std::is_same_v<ExecOf<Instances>, Exec>,
                "gabbro::multi: the instances must be of the matrix's execution space");
  return {routine, listed(routine, instances)};
}

}  // namespace gabbro::detail

namespace gabbro::multi {

/// Copies a host View of the same extents, or a vector as one column, into B.
template <class Instances, class AView, class T, class Exec>
void scatter(const Instances& instances, const AView& A, const Matrix<T, Exec>& B) {
  GABBRO_REQUIRE_ON_HOST("multi::scatter", "A", AView, T, 1, 2, "1 or 2");
  const detail::ProfilingRegion region("multi::scatter");
  const auto ranks = detail::ranks_of<Exec>("multi::scatter", instances);
  const auto a = detail::describe(A);
  const auto b = B.describe(ranks, "B");
  detail::check_alike(ranks.routine, detail::Argument("A", a), b.argument("B"));
  for (const auto& part : b.parts) detail::check_overlap(ranks.routine, {{"A", a.as_input()}, {"B", part}});
  detail::grid_copy(ranks, {const_cast<T*>(a.data), a.rows, a.cols, a.row_stride, a.col_stride}, b, true);
}

/// Copies A into a host View.
template <class Instances, class T, class Exec, class BView>
void gather(const Instances& instances, const Matrix<T, Exec>& A, const BView& B) {
  GABBRO_REQUIRE_WRITTEN_ON_HOST("multi::gather", "B", BView, T, 1, 2, "1 or 2");
  const detail::ProfilingRegion region("multi::gather");
  const auto ranks = detail::ranks_of<Exec>("multi::gather", instances);
  const auto a = A.describe(ranks, "A");
  const auto b = detail::describe(B);
  detail::check_alike(ranks.routine, a.argument("A"), detail::Argument("B", b));
  for (const auto& part : a.parts) detail::check_overlap(ranks.routine, {{"A", part.as_input()}, {"B", b}});
  detail::grid_copy(ranks, b, a, false);
}

/// Factors A = L L^H or A = U^H U in place, and returns info.
template <class Instances, class T, class Exec>
[[nodiscard]] int potrf(const Instances& instances, Uplo uplo, const Matrix<T, Exec>& A) {
  const detail::ProfilingRegion region("multi::potrf");
  const auto ranks = detail::ranks_of<Exec>("multi::potrf", instances);
  const auto a = A.describe(ranks, "A");
  detail::check_triangle(ranks.routine, uplo, a.argument("A"));
  return detail::grid_posv(ranks, uplo, a, {});
}

/// Overwrites B with the X that solves A X = B, given potrf's factor.
template <class Instances, class T, class Exec>
void potrs(const Instances& instances, Uplo uplo, const Matrix<T, Exec>& A, const Matrix<T, Exec>& B) {
  const detail::ProfilingRegion region("multi::potrs");
  const auto ranks = detail::ranks_of<Exec>("multi::potrs", instances);
  const auto a = A.describe(ranks, "A"), b = B.describe(ranks, "B");
  detail::check_system(ranks.routine, uplo, a.argument("A"), b.argument("B"));
  detail::check_parts(ranks.routine, "A", a.parts, "B", b.parts);
  detail::grid_potrs(ranks, uplo, a.as_input(), b);
}

/// Solves A X = B: potrf, then potrs. Returns info; unless that is 0, B is left as it was.
template <class Instances, class T, class Exec>
[[nodiscard]] int posv(const Instances& instances, Uplo uplo, const Matrix<T, Exec>& A,
                       const Matrix<T, Exec>& B) {
  const detail::ProfilingRegion region("multi::posv");
  const auto ranks = detail::ranks_of<Exec>("multi::posv", instances);
  const auto a = A.describe(ranks, "A"), b = B.describe(ranks, "B");
  detail::check_system(ranks.routine, uplo, a.argument("A"), b.argument("B"));
  detail::check_parts(ranks.routine, "A", a.parts, "B", b.parts);
  return detail::grid_posv(ranks, uplo, a, b);
}

/// Overwrites B with the X that solves op(A) X = alpha B (Side::Left) or X op(A) = alpha B (Side::Right).
template <class Instances, class T, class Exec>
void trsm(const Instances& instances, Side side, Uplo uplo, Op op, Diag diag,
          typename Matrix<T, Exec>::Scalar alpha, const Matrix<T, Exec>& A, const Matrix<T, Exec>& B) {
  const detail::ProfilingRegion region("multi::trsm");
  const auto ranks = detail::ranks_of<Exec>("multi::trsm", instances);
  const auto a = A.describe(ranks, "A"), b = B.describe(ranks, "B");
  detail::check_trsm(ranks.routine, side, uplo, op, diag, a.argument("A"), b.argument("B"));
  if (alpha != T(0)) detail::check_parts(ranks.routine, "A", a.parts, "B", b.parts);
  detail::grid_trsm(ranks, side, uplo, op, diag, alpha, a.as_input(), b);
}

}  // namespace gabbro::multi
