// geqrf and unmqr on distributed matrices, as parts of a call. Both wait, and every host has all of tau.
#pragma once

#include <distributed/grid/grid.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
std::vector<T> factor_qr(RankGrid& grid, const Cyclic<T>& a);
template <class T>
Needs qr_needs(const Cyclic<T>& a);

/// C := op(Q) C, with NoTrans or ConjTrans. If A is conjugated, so is tau.
template <class T>
void multiply_by_q(RankGrid& grid, Op op, const Cyclic<const T>& a, const std::vector<T>& tau,
                   const Cyclic<T>& c);
template <class T>
Needs q_needs(const Cyclic<const T>& a, const Cyclic<T>& c);

}  // namespace gabbro::detail::GABBRO_BACKEND
