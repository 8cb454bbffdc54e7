// The QR factorization of a few columns, which has at least as many rows.
#pragma once

#include <dense/qr/block.hpp>
#include <kernels/grid_reduction.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// The most columns that factor_panel takes of this many rows.
template <class T>
Index widest_panel(const Context& context, Index rows);

template <class T>
Index panel_workspace(const Context& context, Index rows, Index cols, bool forms);

/// Also forms the block, unless that has no data.
template <class T>
void factor_panel(const Context& context, Exchange<T>& exchange, const Matrix<T>& a, const Matrix<T>& tau,
                  const Block<T>& block);

/// geqrf, for an algorithm that factors one matrix after another.
template <class T>
class BlockFactorizer {
 public:
  explicit BlockFactorizer(Workspace& workspace);
  /// Its own workspace and that of a call.
  static Index bytes_for(const Context& context, Index m, Index n, bool forms);

  /// Also forms the reflectors' block, if that has data.
  void operator()(const Matrix<T>& a, const Matrix<T>& tau, const Block<T>& formed);

 private:
  const Context& context_;
  Exchange<T> exchange_;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
