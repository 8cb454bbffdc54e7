// Checking the arguments of a call that all ranks make, so that they all go on or all throw.
#pragma once

#include <cstring>
#include <gabbro/detail/grid_calls.hpp>
#include <gabbro/mpi/matrix.hpp>

namespace gabbro::detail {

/// Values, by name, that must be the same on every rank.
using SharedValues = std::vector<std::pair<std::string, Index>>;

/// A number that tells the four scalars apart.
template <class T>
inline constexpr int scalar_number = static_cast<int>(sizeof(T)) + (is_complex<T> ? 1 : 0);

/// Anything that it finds wrong is kept until the ranks agree, and an empty operand stands in until then.
class Collective {
 public:
  Collective(const char* routine, const mpi::Grid& grid, int scalar);

  template <class View>
  auto matrix(const char* name, const mpi::Matrix<View>& a) {
    auto result = matrix(name, a, grid_);
    share(name, a.distribution, cut_of(a.distribution, a.cuts));
    return result;
  }

  /// One that lies on a grid of its own.
  template <class View>
  Cyclic<Native<typename View::value_type>> matrix(const char* name, const mpi::Matrix<View>& a,
                                                   const mpi::Grid& grid) {
    const auto local = describe(a.local);
    const Description description{a.distribution, a.descriptor_type, a.context, a.cuts};
    if (!accepts(Argument(name, local), description, grid)) return {{}, {0, 1, 1}, {local.block(0, 0, 0, 0)}};
    const auto [ia, ja, m, n] = cut_of(a.distribution, a.cuts);
    const Cyclic<Native<typename View::value_type>> whole{axis_of(grid, a.distribution, 0),
                                                          axis_of(grid, a.distribution, 1),
                                                          {local},
                                                          {grid.row(), grid.col()}};
    return whole.block(ia - 1, ja - 1, m, n);
  }

  /// The entries for the first min(m, n) rows, or columns, of A.
  template <class View, class Given, class T>
  Tied<Native<typename View::value_type>> tied(const char* name, const View& vector, const Given& given,
                                               const Cyclic<T>& a, on_grid::Along along) {
    const auto column = describe(vector);
    const int dimension = along == on_grid::Along::Rows ? 0 : 1, own = a.first[dimension];
    if (a.empty()) return {column.first_rows(0), {}};
    const Submatrix cut = cut_of(given.distribution, given.cuts);
    const Index origin = (dimension == 0 ? cut.ia : cut.ja) - 1, count = min(cut.m, cut.n);
    const CyclicAxis axis = axis_of(grid_, given.distribution, dimension);
    const Index first = axis.held(own, origin), last = axis.held(own, origin + count);
    const bool is_there = first < last && accepts_length(Argument(name, column), last);
    return {is_there ? column.block(first, 0, last - first, 1) : column.first_rows(0),
            axis.part(origin, count), ViewTraits<View>::template reachable<Kokkos::DefaultHostExecutionSpace>,
            origin};
  }

  /// For options and scalars.
  template <class Value>
  void same(const char* name, const Value& value) {
    std::array<Index, 2> words{};
    std::memcpy(words.data(), static_cast<const void*>(&value), sizeof(value));
    for (const Index word : words) values_.emplace_back(name, word);
  }

  struct OnGrid {
    const mpi::Grid* grid;
    CyclicAxis *rows, *cols;
  };
  /// After the ranks have agreed: where each lies in the grids of two matrices of equal extents. The ranks
  /// that are outside one learn its matrix's axes.
  std::vector<Placement> place(const OnGrid& a, const OnGrid& b) const;

  /// An empty one stands in for an axis that is not valid.
  static CyclicAxis axis_of(const mpi::Grid& grid, const mpi::Distribution& a, int dimension);

 protected:
  /// Null on a rank that is outside the grid.
  Network* agreed_network(bool is_on_host, const std::function<void(const char*)>& check);

  const char* routine_;

 private:
  struct Description {
    const mpi::Distribution& distribution;
    int descriptor_type;
    std::optional<int> context;
    const std::vector<Submatrix>& cuts;
  };
  static Submatrix cut_of(const mpi::Distribution& a, const std::vector<Submatrix>& cuts);
  bool accepts(const Argument& local, const Description& description, const mpi::Grid& grid);
  bool accepts_length(const Argument& vector, Index length);
  void share(const std::string& name, const mpi::Distribution& a, const Submatrix& cut);
  bool keep_complaint(const std::function<void(const char*)>& check);

  const mpi::Grid& grid_;
  std::string complaint_;
  SharedValues values_;
};

/// A Call of grid_calls.hpp.
template <class Exec, class T>
class MpiCall : public Collective {
 public:
  MpiCall(const char* routine, const Exec& exec, const mpi::Grid& grid)
      : Collective(routine, grid, scalar_number<T>), region_(routine), exec_(exec) {}

  template <class Compute>
  auto run(const std::function<void(const char*)>& check, const Compute& compute) {
    const RankSet<Exec> ranks{
        routine_,
        {exec_},
        agreed_network(Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible, check)};
    using Result = decltype(compute(ranks));
    return ranks.network != nullptr ? compute(ranks) : Result();
  }

 private:
  ProfilingRegion region_;
  const Exec& exec_;
};

}  // namespace gabbro::detail
