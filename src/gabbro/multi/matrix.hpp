// A matrix that is distributed over several devices in one process.
#pragma once

#include <gabbro/detail/distributed.hpp>
#include <gabbro/detail/entries/grid.hpp>
#include <gabbro/detail/memory.hpp>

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
    starts_.resize(count);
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
    const auto range = [&](const detail::CyclicAxis& axis, Index first) {
      return std::pair<Index, Index>(first, first + held(axis, p));
    };
    return Kokkos::subview(storage_[p], range(rows_, starts_[p].first), range(cols_, starts_[p].second));
  }

  /// The m x n matrix that starts at (ia, ja), which count from 1 as in ScaLAPACK. It shares these elements,
  /// and any routine takes it as a matrix of its own.
  Matrix submatrix(Index ia, Index ja, Index m, Index n) const {
    detail::check_submatrix("multi::Matrix", detail::Cyclic<T>{rows_, cols_, {}}.argument("the matrix"),
                            {ia, ja, m, n});
    Matrix result = *this;
    result.rows_ = rows_.part(ia - 1, m), result.cols_ = cols_.part(ja - 1, n);
    for (int p = 0; p < parts(); ++p) {
      result.starts_[p].first += held(rows_.part(0, ia - 1), p);
      result.starts_[p].second += held(cols_.part(0, ja - 1), p);
    }
    return result;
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
      T* const data = storage_[p].data() + starts_[p].first + starts_[p].second * ld;
      result.parts.push_back({data, held(rows_, p), held(cols_, p), 1, ld});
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
  std::vector<std::pair<Index, Index>> starts_;  ///< of a submatrix, in each part
};

}  // namespace gabbro::multi
