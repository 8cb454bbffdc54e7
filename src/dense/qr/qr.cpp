// Householder's QR factorization (1958), and the Q that its reflectors stand for.
//
// LQ is QR of the transposed view, and QL that of the reversed one. A Q on the right is one on the left of
// the transpose.
#include <dense/bounds.hpp>
#include <dense/qr/panel.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <gabbro/detail/entries/qr.hpp>
#include <runtime/look_ahead.hpp>

namespace gabbro::detail {
namespace {

/// The columns that are factored next in an m x n matrix, which has `steps` reflectors to come.
template <class T>
Index next_block(const Context& context, Index m, Index n, Index steps) {
  return min(max(Tuning::qr_block(m, n), widest_panel<T>(context, m)), steps);
}

template <class T>
Index factor_workspace(const Context& context, Index m, Index n, bool forms) {
  const Index steps = min(m, n);
  if (n == steps && n <= widest_panel<T>(context, m)) return panel_workspace<T>(context, m, n, forms);
  Index bytes = forms ? Block<T>::form_workspace(context, m, n) : 0;
  for (Index k = 0, count = 0; k < steps; k += count) {
    count = next_block<T>(context, m - k, n - k, steps - k);
    const Index rest = n - k - count, inner = factor_workspace<T>(context, m - k, count, rest > 0);
    bytes = max(bytes, rest == 0 ? inner
                                 : Block<T>::bytes_for(m - k, count) +
                                       max(inner, Block<T>::apply_workspace(context, m - k, count, rest)));
  }
  return bytes;
}

/// A = Q R, a block of columns at a time, each by narrower blocks in turn. Forms `formed` if that has data.
template <class T>
void factor(const Context& context, Exchange<T>& exchange, const Matrix<T>& a, const Matrix<T>& tau,
            const Block<T>& formed) {
  if (a.cols == tau.rows && a.cols <= widest_panel<T>(context, a.rows))
    return factor_panel(context, exchange, a, tau, formed);
  for (Index k = 0, count = 0; k < tau.rows; k += count) {
    const auto rest = a.from(k, k);
    count = next_block<T>(context, rest.rows, rest.cols, tau.rows - k);
    Workspace workspace(context);
    const bool is_last = count == rest.cols;
    const auto block = is_last ? Block<T>() : Block<T>::in(workspace, count, rest);
    factor(context, exchange, rest.first_cols(count), tau.block(k, 0, count, 1), block);
    if (!is_last) block.apply(context, Op::ConjTrans, rest.from(0, count));
  }
  if (formed.v.data != nullptr) formed.form(context, a.as_input(), tau.as_input());
}

/// What runs ahead in an m x n matrix: the factorization of any block but the first.
template <class T>
Index ahead_workspace(const Context& context, Index m, Index n) {
  Index bytes = 0;
  for (Index k = 0; Tuning::qr_looks_ahead(m - k, n - k);) {
    k += Tuning::qr_block(m - k, n - k);
    bytes = max(bytes, factor_workspace<T>(context, m - k, Tuning::qr_block(m - k, n - k), true));
  }
  return WorkspaceStack::footprint(bytes);
}

/// Factors the leading blocks of a large A, each while the last is still being subtracted from the columns
/// after it. Returns their columns.
template <class T>
Index factor_ahead(const Context& context, Exchange<T>& exchange, const Matrix<T>& a, const Matrix<T>& tau) {
  const auto count_at = [&](Index k) { return Tuning::qr_block(a.rows - k, a.cols - k); };
  Workspace workspace(context);
  const LookAhead look_ahead(workspace, ahead_workspace<T>(context, a.rows, a.cols));
  const Block<T> buffers[] = {Block<T>::in(workspace, count_at(0), a),
                              Block<T>::in(workspace, count_at(0), a)};
  int turn = 0;
  const auto factor_at = [&](const Context& where, Index k) {
    const Index count = count_at(k);
    const auto& [v, t] = buffers[turn++ % 2];
    const Block<T> block{v.block(0, 0, a.rows - k, count), t.block(0, 0, count, count)};
    factor(where, exchange, a.block(k, k, a.rows, count), tau.block(k, 0, count, 1), block);
    return block;
  };

  Index k = 0;
  Block<T> block = factor_at(context, 0);
  for (; Tuning::qr_looks_ahead(a.rows - k, a.cols - k); k += count_at(k)) {
    Workspace frame(context);
    const Index next = k + count_at(k), count = count_at(next);
    const auto v = block.v.as_input(),
               w = block.coefficients(frame, Op::ConjTrans, a.from(k, next).as_input());
    look_ahead.fork(
        [&](const Context& ahead) {
          gemm(ahead, T(-1), v, w.first_cols(count), T(1), a.from(k, next).first_cols(count));
          block = factor_at(ahead, next);
        },
        [&] { gemm(context, T(-1), v, w.from(0, count), T(1), a.from(k, next + count)); });
  }
  block.apply(context, Op::ConjTrans, a.from(k, k + count_at(k)));
  return k + count_at(k);
}

/// Calls f(its first column, block) on the reflectors of A, from the first to the last or `backwards`.
template <class T, class F>
void for_each_block(const Context& context, const Matrix<const T>& a, const Matrix<const T>& tau,
                    const Matrix<T>& c, bool backwards, const F& f) {
  const auto width = static_cast<int>(Tuning::applied_block(c.rows, c.cols));
  const Index blocks = ceil_div(tau.rows, width);
  for (Index turn = 0; turn < blocks; ++turn) {
    const Index k = (backwards ? blocks - 1 - turn : turn) * width, count = min<Index>(width, tau.rows - k);
    Workspace workspace(context);
    const auto block = Block<T>::in(workspace, count, c.from(k, 0));
    block.form(context, a.block(k, k, a.rows, count), tau.from(k, 0));
    f(k, block);
  }
}

/// Columns `first` to `last` of the identity.
template <class T>
void set_to_identity(const Context& context, const Matrix<T>& q, Index first, Index last) {
  const auto above = q.block(0, first, first, last - first),
             rest = q.block(first, first, q.rows, last - first);
  assign(context, constant(above, T(0), T(0)), above);
  assign(context, constant(rest, T(0), T(1)), rest);
}

/// Each team of a panel publishes a sum for each of its columns.
int exchanged_sums(const Context& context) { return 32 * max_reducing_teams(context); }

/// The bound of for_each_block on an m x n matrix, where block k is applied from column k on if it
/// `generates`.
template <class T>
Index blocks_workspace(const Context& context, Index m, Index n, Index reflectors, bool generates) {
  const Index width = Tuning::applied_block(m, n);
  Index bytes = 0;
  for (Index k = 0; k < reflectors; k += width) {
    const Index count = min(width, reflectors - k), cols = generates ? n - k : n;
    bytes = max(bytes, Block<T>::bytes_for(m - k, count) +
                           max(Block<T>::form_workspace(context, m - k, count),
                               Block<T>::apply_workspace(context, m - k, count, cols)));
  }
  return bytes;
}

}  // namespace

template <class T>
BlockFactorizer<T>::BlockFactorizer(Workspace& workspace)
    : context_(workspace.context), exchange_{ExchangeBuffer<T>::in(workspace, exchanged_sums(context_))} {}

template <class T>
Index BlockFactorizer<T>::bytes_for(const Context& context, Index m, Index n, bool forms) {
  Index bytes =
      ExchangeBuffer<T>::bytes_for(exchanged_sums(context)) + factor_workspace<T>(context, m, n, forms);
  // Two blocks then keep the size of the first.
  if (!forms && Tuning::qr_looks_ahead(m, n))
    bytes += ahead_workspace<T>(context, m, n) + Block<T>::bytes_for(m, Tuning::qr_block(m, n));
  return bytes;
}

template <class T>
void BlockFactorizer<T>::operator()(const Matrix<T>& a, const Matrix<T>& tau, const Block<T>& formed) {
  const bool looks_ahead =
      formed.v.data == nullptr && a.col_stride > 0 && Tuning::qr_looks_ahead(a.rows, a.cols);
  const Index k = looks_ahead ? factor_ahead(context_, exchange_, a, tau) : 0;
  factor(context_, exchange_, a.from(k, k), tau.from(k, 0), formed);
}

template <class T>
Index GABBRO_BACKEND::geqrf_workspace(const Context& context, Index m, Index n) {
  return BlockFactorizer<T>::bytes_for(context, m, n, false);
}

template <class Space, class T>
void geqrf(const ContextFor<Space>& context, Matrix<T> a, Matrix<T> tau) {
  if (a.empty()) return;
  context.reserve(geqrf_workspace<T>(context, a.rows, a.cols));
  Workspace workspace(context);
  BlockFactorizer<T>{workspace}(a, tau, Block<T>());
}

template <class T>
Index GABBRO_BACKEND::ormqr_workspace(const Context& context, Index m, Index n, Index count) {
  return blocks_workspace<T>(context, m, n, count, false);
}

template <class Space, class T>
void ormqr(const ContextFor<Space>& context, Side side, Op op, Matrix<const T> a, Matrix<const T> tau,
           Matrix<T> c, const int* skip) {
  if (c.empty()) return;
  // C op(Q) is the transpose of op(Q)^T C^T, and Q^T is the adjoint of the Q of the conjugated reflectors.
  const bool is_right = side == Side::Right, is_adjoint = (op != Op::NoTrans) != is_right;
  if (is_right != (op == Op::Trans)) a = a.conjugate(), tau = tau.conjugate();
  if (is_right) c = c.transposed();
  context.reserve(ormqr_workspace<T>(context, c.rows, c.cols, tau.rows));
  for_each_block(context, a, tau, c, !is_adjoint, [&](Index k, const Block<T>& block) {
    block.apply(context, is_adjoint ? Op::ConjTrans : Op::NoTrans, c.from(k, 0), skip);
  });
}

template <class T>
Index GABBRO_BACKEND::orgqr_workspace(const Context& context, Index m, Index n, Index count) {
  return blocks_workspace<T>(context, m, n, count, true);
}

template <class Space, class T>
void orgqr(const ContextFor<Space>& context, Matrix<const T> a, Matrix<const T> tau, Matrix<T> q) {
  if (q.empty()) return;
  context.reserve(orgqr_workspace<T>(context, q.rows, q.cols, tau.rows));
  set_to_identity(context, q, tau.rows, q.cols);
  for_each_block(context, a, tau, q, true, [&](Index k, const Block<T>& block) {
    set_to_identity(context, q, k, k + block.v.cols);
    block.apply(context, Op::NoTrans, q.from(k, k));
  });
}

template <class Space, class T>
void orghr(const ContextFor<Space>& context, Index first, Index last, Matrix<T> a, Matrix<const T> tau) {
  const Index inner = min(first + 1, last), order = last - inner;
  orgqr(context, a.block(inner, first, order, order).as_input(), tau.block(first, 0, order, 1),
        a.block(inner, inner, order, order));
  set_to_identity(context, a, 0, inner);
  set_to_identity(context, a, last, a.cols);
  for (const auto& border : {a.block(0, inner, inner, order), a.block(last, inner, a.rows, order)})
    assign(context, constant(border, T(0), T(0)), border);
}

template class GABBRO_BACKEND::BlockFactorizer<Scalar>;
template Index GABBRO_BACKEND::geqrf_workspace<Scalar>(const Context&, Index, Index);
template Index GABBRO_BACKEND::ormqr_workspace<Scalar>(const Context&, Index, Index, Index);
template Index GABBRO_BACKEND::orgqr_workspace<Scalar>(const Context&, Index, Index, Index);
template void geqrf(const Context&, Matrix<Scalar>, Matrix<Scalar>);
template void ormqr(const Context&, Side, Op, Matrix<const Scalar>, Matrix<const Scalar>, Matrix<Scalar>,
                    const int*);
template void orgqr(const Context&, Matrix<const Scalar>, Matrix<const Scalar>, Matrix<Scalar>);
template void orghr(const Context&, Index, Index, Matrix<Scalar>, Matrix<const Scalar>);

}  // namespace gabbro::detail
