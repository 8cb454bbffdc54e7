// The near-null vectors of the finest level.
#include <gabbro/detail/entries/blas.hpp>
#include <sparse/checks.hpp>
#include <sparse/multigrid/level.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
Modes<T> constant_modes(const Context& context, Index n, Index block) {
  Modes<T> modes{block, block, new_array<T>(context, n * block)};
  T* const entries = modes.entries.data();
  for_each(
      "gabbro::sparse::amg::modes", context, n, GABBRO_LAMBDA(Index i) {
        for (Index c = 0; c < block; ++c) entries[i * block + c] = T(c == i % block ? 1 : 0);
      });
  return modes;
}

/// By Gram-Schmidt, done twice. A rotation about a distant origin is nearly a translation, and would be lost
/// in an aggregate.
template <class T>
Modes<T> given_modes(const char* routine, const Context& context, Index n, Index block,
                     const Matrix<const T>& given) {
  using R = Real<T>;
  const Argument argument("modes", given);
  require(given.rows == n && given.cols >= 1, routine, argument, " but must have ", n,
          " rows, and 1 column or more");
  check_data(routine, argument);
  Modes<T> modes{block, given.cols, new_array<T>(context, n * given.cols)};
  const Matrix<T> all{modes.entries.data(), n, given.cols, given.cols, 1};
  Workspace workspace(context);
  const auto mode = workspace.matrix<T>(n, 1), shares = workspace.matrix<T>(given.cols, 1);
  for (Index c = 0; n > 0 && c < given.cols; ++c) {
    const double size = norm_of(context, given.block(0, c, n, 1)) / std::sqrt(n);
    require(std::isfinite(size) && size >= std::numeric_limits<R>::min(), routine, "column ", c,
            " of modes (counted from 0) is zero or not finite");
    add(context, T(static_cast<R>(1 / size)), whole(given.block(0, c, n, 1)), T(0), mode);
    const auto before = all.first_cols(c).as_input();
    for (int pass = 0; c > 0 && pass < 2; ++pass) {
      gemv(context, T(1 / static_cast<R>(n)), before.adjoint(), mode.as_input(), T(0), shares.first_rows(c));
      gemv(context, T(-1), before, shares.first_rows(c).as_input(), T(1), mode);
    }
    const double rest = norm_of(context, mode) / std::sqrt(n);
    const double scale = rest > 16 * std::numeric_limits<R>::epsilon() ? 1 / rest : 0;
    add(context, T(static_cast<R>(scale)), whole(mode), T(0), all.block(0, c, n, 1));
  }
  return modes;
}

template Modes<Scalar> constant_modes(const Context&, Index, Index);
template Modes<Scalar> given_modes(const char*, const Context&, Index, Index, const Matrix<const Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
