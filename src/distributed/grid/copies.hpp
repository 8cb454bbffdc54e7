// Packing chosen rows and columns of a rank's matrix into a message, and unpacking them.
#pragma once

#include <distributed/schedule/steps.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Rows that are neighbours in both of two matrices.
struct Run {
  Index from, to, length;
};

template <class T>
void copy_runs(DeviceContext& device, const Matrix<const T>& from, const Matrix<T>& to,
               const std::vector<Run>& runs);

/// Indices in the device's memory. A List without data stands for all indices in their order.
using List = Matrix<const Index>;

/// The listed rows and columns of a matrix.
template <class T>
struct Listed {
  Matrix<T> a;
  List rows{}, cols{};

  KOKKOS_FUNCTION Index height() const { return rows.data != nullptr ? rows.rows : a.rows; }
  KOKKOS_FUNCTION Index width() const { return cols.data != nullptr ? cols.rows : a.cols; }
  Listed transposed() const { return {a.transposed(), cols, rows}; }
};

/// Copies the elements as they are stored.
template <class T>
void copy_listed(DeviceContext& device, Listed<const T> from, Listed<T> to);

/// Indices in groups, one for each rank along a dimension of the grid, as a single List.
class Groups {
 public:
  Groups(const std::vector<std::vector<Index>>& groups, DeviceContext& device, Arena& arena) : starts_{0} {
    std::vector<Index> all;
    for (const auto& group : groups) {
      all.insert(all.end(), group.begin(), group.end());
      starts_.push_back(static_cast<Index>(all.size()));
    }
    const auto column = arena.dense<Index>(starts_.back());
    device.write(all, column);
    list_ = column.as_input();
  }

  List operator[](int group) const {
    return list_.block(starts_[group], 0, starts_[group + 1] - starts_[group], 1);
  }

  static Index bytes_for(Index count) { return Arena::column_bytes<Index>(count); }

 private:
  std::vector<Index> starts_;
  List list_{};
};

}  // namespace gabbro::detail::GABBRO_BACKEND
