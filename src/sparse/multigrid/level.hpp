// The levels of smoothed aggregation (Vanek, Mandel and Brezina, 1996), and the stages that make and use
// them.
#pragma once

#include <sparse/formats/compressed.hpp>
#include <sparse/formats/walks.hpp>
#include <utility>

namespace gabbro::detail::GABBRO_BACKEND {

/// A matrix that the cycle multiplies by. It is computed in T, and may be kept in single precision.
template <class T>
struct KeptMatrix {
  using Single = InPrecision<float, T>;

  Compressed pattern;
  Array<T> full;
  Array<Single> single;

  KeptMatrix() = default;
  KeptMatrix(const Context& context, Compressed rows, bool is_single) : pattern(std::move(rows)) {
    if (is_single && !std::is_same_v<T, Single>) {
      single = new_array<Single>(context, pattern.size);
    } else {
      full = new_array<T>(context, pattern.size);
    }
  }

  /// Where to compute the values.
  T* buffer(Workspace& workspace) const {
    return single.size() > 0 ? workspace.matrix<T>(pattern.size, 1).data : full.data();
  }

  /// Queues the keeping of these values, with row i times weights[i] if there are any.
  void keep(const Context& context, const T* values, const T* weights = nullptr) const;
};

/// A level's matrix while it is set up.
template <class T>
struct LevelMatrix : Rows {
  const T* values;
  /// The size that each diagonal entry would have if nothing had cancelled on the way from the finest level.
  /// Rounding has changed the entry by about eps times this.
  Real<T>* magnitudes;
};

/// The near-null vectors of a level, with the entries of an unknown side by side.
template <class T>
struct Modes {
  Index block, count;  ///< the unknowns of a node, and the vectors
  Array<T> entries;

  Matrix<const T> matrix() const { return {entries.data(), size_of(entries) / count, count, count, 1}; }
};

/// Each is 1 in one unknown of every node.
template <class T>
Modes<T> constant_modes(const Context& context, Index n, Index block);
/// A user's, checked and made orthogonal, with entries of about 1. One that depends on the others becomes
/// zero.
template <class T>
Modes<T> given_modes(const char* routine, const Context& context, Index n, Index block,
                     const Matrix<const T>& given);

/// What leads from a level to the next.
template <class T>
struct Transfer {
  Modes<T> modes;
  Array<int> targets;  ///< for each entry of A, the aggregate that its unknown is interpolated from, or -1
  /// For each aggregate, the inverse of R in the QR factorization of its rows of the modes.
  Array<T> inverses;
  KeptMatrix<T> p, r;  ///< the prolongator, and its adjoint
  Compressed ap;
  Compressed coarse;  ///< the pattern of R A P
  Modes<T> coarse_modes;
};

template <class T>
struct GridLevel {
  /// A with its rows times the weights, which are the reciprocals of the smoother's diagonal. So the
  /// eigenvalues are at most 1, and the entries fit single precision whatever the scale of A.
  KeptMatrix<T> a;
  Array<T> weights;
  sparse::Smoother smoother = sparse::Smoother::Chebyshev;
  /// Whether the first estimate of the radius came close to Gershgorin's bound. New values then take the
  /// bound.
  std::optional<bool> has_tight_bound{};
  int cycles = 1;  ///< the coarse corrections of a visit
  std::optional<Transfer<T>> transfer{};
  std::optional<KeptMatrix<T>> inverse{};  ///< of a coarsest level that is small enough. Its weights are 1.
};

/// Whether A is far enough from Hermitian that its eigenvalues may leave the real axis. Waits.
template <class T>
bool is_skewed(const Context& context, const LevelMatrix<T>& a);
/// The weights with which to smooth the prolongator of such an A.
template <class T>
const T* tempered_weights(Workspace& workspace, const LevelMatrix<T>& a, const T* weights);

/// What weigh_rows has found.
struct Weighing {
  std::optional<Index> failed_row;
  double radius;  ///< a bound, all but certain, on the eigenvalues of the weighted A
};
/// Sets the level's weights, and on the finest level the magnitudes. A coarse row that is only rounding gets
/// weight 0.
template <class T>
Weighing weigh_rows(const Context& context, const LevelMatrix<T>& a, bool is_finest, GridLevel<T>& level);

/// The strong connections between nodes, in the workspace.
struct Connections {
  Compressed nodes;  ///< the pattern of the blocks of A
  /// For each entry of that: 0 if it is weak, and otherwise how many times the least strong size of its row
  /// it is. That is negative unless the connection is strong for both its nodes.
  const float* strengths;
  const bool*
      is_coupled;  ///< for each unknown, unless its diagonal is so large that the smoother solves for it
};
template <class T>
Connections strong_connections(Workspace& workspace, const Compressed& pattern, const T* values,
                               const T* weights, const Modes<T>& modes, double threshold, bool is_finest);

struct Aggregates {
  Index count;
  const int* of_node;  ///< in the workspace, or -1 for a node that needs none
};
Aggregates aggregate(Workspace& workspace, const Connections& connections);

/// The patterns of a transfer and its tentative prolongator, none of which change with the values of A.
template <class T>
Transfer<T> plan_transfer(const Context& context, const Rows& a, const Connections& connections,
                          const Aggregates& aggregates, const Modes<T>& modes, bool is_single);

/// Queues P = (I - damping W A) T with a filtered A, its adjoint R, and the next level's R A P and
/// magnitudes.
template <class T>
void galerkin_product(const Context& context, const LevelMatrix<T>& a, const T* weights, double damping,
                      const Transfer<T>& transfer, T* values, Real<T>* magnitudes);

/// Sets the inverse of a small A, whose weights become 1. Where A is singular, it is a generalized inverse.
template <class T>
void invert_coarsest(const Context& context, const LevelMatrix<T>& a, T* weights, T* inverse);

/// Queues Y := M^-1 X for one cycle, on up to max_columns contiguous columns.
template <class T>
void multigrid_cycle(const Context& context, const std::vector<GridLevel<T>>& levels, int degree,
                     const Matrix<const T>& x, const Matrix<T>& y);

}  // namespace gabbro::detail::GABBRO_BACKEND
