// Checking the arguments of a call that all ranks make, so that they all go on or all throw.
#pragma once

#include <cstring>
#include <gabbro/mpi/grid.hpp>

namespace gabbro::detail {

/// Values, by name, that must be the same on every rank.
using SharedValues = std::vector<std::pair<std::string, Index>>;

/// A number that tells the four scalars apart.
template <class T>
inline constexpr int scalar_number = static_cast<int>(sizeof(T)) + (is_complex<T> ? 1 : 0);

class Collective {
 public:
  Collective(const char* routine, const mpi::Grid& grid, int scalar);

  /// Anything wrong is kept for `agree`.
  template <class View>
  Cyclic<Native<typename View::value_type>> matrix(const char* name, const mpi::Matrix<View>& a) {
    const auto local = describe(a.local);
    const auto [rows, cols] = axes(Argument(name, local), a.distribution, a.descriptor_type);
    return {rows, cols, {local.block(0, 0, rows.held(grid_.row()), cols.held(grid_.col()))}};
  }

  /// For options and scalars.
  template <class Value>
  void same(const char* name, const Value& value) {
    std::array<Index, 2> words{};
    std::memcpy(words.data(), static_cast<const void*>(&value), sizeof(value));
    for (const Index word : words) values_.emplace_back(name, word);
  }

  template <class Exec>
  RankSet<Exec> agree(const Exec& exec, const std::function<void(const char*)>& check) {
    return {routine_,
            {exec},
            agreed_network(Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible, check)};
  }

 private:
  std::pair<CyclicAxis, CyclicAxis> axes(const Argument& local, const mpi::Distribution& distribution,
                                         int descriptor_type);
  Network* agreed_network(bool is_on_host, const std::function<void(const char*)>& check);
  void keep_complaint(const std::function<void(const char*)>& check);

  const char* routine_;
  const mpi::Grid& grid_;
  std::string complaint_;
  SharedValues values_;
};

void check_square_blocks(const char* routine, const mpi::Distribution& a);

}  // namespace gabbro::detail
