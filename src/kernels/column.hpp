// Forward substitution with one column, on the host.
#pragma once

#include <backend.hpp>
#include <gabbro/detail/small.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// x := L^-1 x by one thread, in halves so that most of it is products.
template <class T>
void solve_column(const Matrix<const T>& l, bool is_unit, const Matrix<T>& x) {
  if (x.rows <= 8) return small::substitute(Solo<0>(), l, is_unit, x);
  const Index half = round_up(x.rows / 2, 8);
  solve_column(l, is_unit, x.first_rows(half));
  backend::subtract_product(l.block(half, 0, x.rows - half, half), x.first_rows(half).as_input(),
                            x.from(half, 0));
  solve_column(l.from(half, half), is_unit, x.from(half, 0));
}

}  // namespace gabbro::detail::GABBRO_BACKEND
