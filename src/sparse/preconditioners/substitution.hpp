// Solving with a sparse triangle. Each backend takes the rows in the order that suits it.
#pragma once

#include <sparse/formats/compressed.hpp>
#include <sparse/preconditioners/graph.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

inline Compressed uploaded(const Context& context, const Graph& a) {
  return {uploaded(context, a.offsets), uploaded(context, a.columns), a.rows()};
}
inline Graph downloaded(const Context& context, const Rows& a) {
  return {downloaded(context, a.offsets, a.rows + 1), downloaded(context, a.columns, a.size)};
}

template <class T>
class Substitution {
 public:
  /// For one triangle of a matrix with this pattern.
  Substitution(const Context& context, const Graph& a, Uplo uplo, Diag diag);

  /// Takes the values of that matrix. Waits for the first row whose pivot is missing, zero or not finite.
  std::optional<Index> load(const Context& context, const T* values);

  /// Queues y := A^-1 x, where y may be x.
  void solve(const Context& context, const T* x, T* y) const;

 private:
  Compressed rows_;  ///< These four are as in OrderedTriangle.
  Array<int> order_;
  Array<Index> sources_, pivots_;
  Array<T> values_, diagonal_;
  Array<int> tasks_;  ///< the position at which each starts. A task is a team's share of one level.
  int lanes_ = 1;
  Index teams_ = 0;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
