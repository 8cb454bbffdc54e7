// Passing right-hand sides between the precisions, each at a scale of its own.
#pragma once

#include <gabbro/detail/source.hpp>
#include <runtime/workspace.hpp>
#include <vector>

namespace gabbro::detail::GABBRO_BACKEND {

using Sizes = std::vector<double>;

template <class T>
Index column_sizes_workspace(Index rows, Index cols);

/// The largest element of each column, or a NaN. Waits.
template <class T>
Sizes column_sizes(const Context& context, const Matrix<T>& a);

/// A unit for each column. Measured in that, a residual can neither overflow single precision nor vanish in
/// it.
template <class T>
class Units {
 public:
  Units(const Context& context, Workspace& workspace, Index count)
      : context_(context), units_(workspace.matrix<double>(count, 1)) {}

  /// Waits.
  void choose(const Sizes& sizes) const;
  /// B := A / units.
  void narrow(const Matrix<T>& a, const Matrix<Twin<T>>& b) const;
  /// B += A units.
  void add(const Matrix<Twin<T>>& a, const Matrix<T>& b) const;

 private:
  const Context& context_;
  Matrix<double> units_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
