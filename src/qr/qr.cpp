// The QR factorization, and the Q that its reflectors stand for. LQ and QL are these on other views.
#include <gabbro/detail/reflections.hpp>
#include <qr/panel.hpp>

namespace gabbro::detail {
namespace {

/// A = Q R, a block of columns at a time, each by narrower blocks in turn. Forms `formed` if that has data.
template <class T>
void factor(const Exec& exec, Post<T>& post, const Matrix<T>& a, const Matrix<T>& tau,
            const Block<T>& formed) {
  if (a.cols == tau.rows && a.cols <= widest_panel<T>(exec, a.rows))
    return factor_panel(exec, post, a, tau, formed);
  for (Index k = 0, count = 0; k < tau.rows; k += count) {
    const auto rest = a.from(k, k);
    count =
        least(most(Tuning::qr_block(rest.rows, rest.cols), widest_panel<T>(exec, rest.rows)), tau.rows - k);
    Workspace workspace(exec);
    const bool is_last = count == rest.cols;
    const auto block = is_last ? Block<T>() : Block<T>::in(workspace, count, rest);
    factor(exec, post, rest.first_cols(count), tau.block(k, 0, count, 1), block);
    if (!is_last) block.apply(exec, Op::ConjTrans, rest.from(0, count));
  }
  if (formed.v.data != nullptr) formed.form(exec, a.as_input(), tau.as_input());
}

/// Calls f(its first column, block) on the reflectors of A, from the first to the last or `backwards`.
template <class T, class F>
void for_each_block(const Exec& exec, const Matrix<const T>& a, const Matrix<const T>& tau,
                    const Matrix<T>& c, bool backwards, const F& f) {
  const auto width = static_cast<int>(Tuning::applied_block(c.rows, c.cols));
  const Index blocks = pieces(tau.rows, width);
  for (Index turn = 0; turn < blocks; ++turn) {
    const Index k = (backwards ? blocks - 1 - turn : turn) * width, count = least<Index>(width, tau.rows - k);
    Workspace workspace(exec);
    const auto block = Block<T>::in(workspace, count, c.from(k, 0));
    block.form(exec, a.block(k, k, a.rows, count), tau.from(k, 0));
    f(k, block);
  }
}

/// Columns `first` to `last` of the identity.
template <class T>
void set_to_identity(const Exec& exec, const Matrix<T>& q, Index first, Index last) {
  const auto above = q.block(0, first, first, last - first),
             rest = q.block(first, first, q.rows, last - first);
  assign(exec, constant(above, T(0), T(0)), above);
  assign(exec, constant(rest, T(0), T(1)), rest);
}

}  // namespace

template <class Space, class T>
void geqrf(const Space& exec, Matrix<T> a, Matrix<T> tau) {
  if (a.empty()) return;
  Workspace workspace(exec);
  Post<T> post{Mailbox<T>::in(exec, workspace, 32 * Tuning::teams_together(exec))};
  factor(exec, post, a, tau, Block<T>());
}

template <class Space, class T>
void ormqr(const Space& exec, Side side, Op op, Matrix<const T> a, Matrix<const T> tau, Matrix<T> c,
           const int* unless) {
  if (c.empty()) return;
  // C op(Q) is the transpose of op(Q)^T C^T, and Q^T is the adjoint of the Q of the conjugated reflectors.
  const bool is_right = side == Side::Right, is_adjoint = (op != Op::NoTrans) != is_right;
  if (is_right != (op == Op::Trans)) a = a.conjugate(), tau = tau.conjugate();
  if (is_right) c = c.transposed();
  const Workspace workspace(exec);
  for_each_block(exec, a, tau, c, !is_adjoint, [&](Index k, const Block<T>& block) {
    block.apply(exec, is_adjoint ? Op::ConjTrans : Op::NoTrans, c.from(k, 0), unless);
  });
}

template <class Space, class T>
void orgqr(const Space& exec, Matrix<const T> a, Matrix<const T> tau, Matrix<T> q) {
  if (q.empty()) return;
  const Workspace workspace(exec);
  set_to_identity(exec, q, tau.rows, q.cols);
  for_each_block(exec, a, tau, q, true, [&](Index k, const Block<T>& block) {
    set_to_identity(exec, q, k, k + block.v.cols);
    block.apply(exec, Op::NoTrans, q.from(k, k));
  });
}

template <class Space, class T>
void orghr(const Space& exec, Index first, Index last, Matrix<T> a, Matrix<const T> tau) {
  const Workspace workspace(exec);
  const Index inner = least(first + 1, last), order = last - inner;
  orgqr(exec, a.block(inner, first, order, order).as_input(), tau.block(first, 0, order, 1),
        a.block(inner, inner, order, order));
  set_to_identity(exec, a, 0, inner);
  set_to_identity(exec, a, last, a.cols);
  for (const auto& border : {a.block(0, inner, inner, order), a.block(last, inner, a.rows, order)})
    assign(exec, constant(border, T(0), T(0)), border);
}

template void geqrf(const Exec&, Matrix<Scalar>, Matrix<Scalar>);
template void ormqr(const Exec&, Side, Op, Matrix<const Scalar>, Matrix<const Scalar>, Matrix<Scalar>,
                    const int*);
template void orgqr(const Exec&, Matrix<const Scalar>, Matrix<const Scalar>, Matrix<Scalar>);
template void orghr(const Exec&, Index, Index, Matrix<Scalar>, Matrix<const Scalar>);

}  // namespace gabbro::detail
