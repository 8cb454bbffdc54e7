// Between the caller's Views and the copies that the eigensolvers work on.
#pragma once

#include <dense/eig/stages.hpp>
#include <dense/helpers/elements.hpp>
#include <gabbro/detail/entries/helpers.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// An Inf or NaN makes every element NaN, so that it cannot be lost on the way to T.
template <class T>
struct ScaleToUnit {
  const Real<T>* size;

  GABBRO_KERNEL static bool reads_output() { return false; }
  GABBRO_KERNEL T operator()(const T& x, const T& /*old*/) const {
    return std::isfinite(*size) ? unit_scale(*size)(x) : not_a_number<T>();
  }
};

/// The lower triangle of a Hermitian A, times the unit_scale of its largest element.
template <class T>
void copy_scaled(const Context& context, const Matrix<const T>& a, const Real<T>* size,
                 const Matrix<T>& copy) {
  auto lower = triangle(a, Uplo::Lower);
  lower.has_real_diagonal = true;
  for_each_element("gabbro::hetrd::scale", context, lower, copy, lower.stored, nullptr, ScaleToUnit<T>{size});
}

/// All of A, likewise. Its size is found first.
template <class T>
void measure_and_copy_scaled(const Context& context, const Matrix<const T>& a, Real<T>* size,
                             const Matrix<T>& copy) {
  lange(context, Norm::Max, whole(a), size);
  for_each_element("gabbro::scale", context, whole(a), copy, Band(), nullptr, ScaleToUnit<T>{size});
}

/// What hetrd gives besides the reflectors.
template <class T>
struct CopyTridiagonal {
  Tridiagonal<Real<T>> t;
  Matrix<T> taus, a;
  Matrix<Real<T>> d, e;
  Matrix<T> tau;

  GABBRO_KERNEL void operator()(const Member& member) const {
    const auto scale = unit_scale(*t.size);
    for_each_item(member, a.rows, [&](Index k) {
      a(k, k) = d(k, 0) = scale.undo(t.d(k, 0));
      if (k + 1 < a.rows) a(k + 1, k) = e(k, 0) = scale.undo(t.e(k, 0)), tau(k, 0) = taus(k, 0);
    });
  }
};

/// A team takes a square of Z, and 32 threads 4 x 8 of it, which is whole sectors in either layout.
template <class T>
struct GatherVectors {
  static constexpr int threads = Plain::threads, resident = 1, size = 32;
  SortedVectors<Real<T>> from;
  Matrix<T> z;
  const int* skip;
  int tiles_down = static_cast<int>(ceil_div(z.rows, size));

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (skip != nullptr && *skip != 0) return;
    const int row = member.league_rank() % tiles_down * size, col = member.league_rank() / tiles_down * size;
    for (int e = member.team_rank(); e < size * size; e += threads) {
      const int i = row + e % 4 + e / 32 % 8 * 4, j = col + e / 4 % 8 + e / 256 * 8;
      if (i < z.rows && j < z.cols) z(i, j) = from.vectors(i, from.columns[j]);
    }
  }
};

template <class T>
void gather(const Context& context, const SortedVectors<Real<T>>& from, const Matrix<T>& z, const int* skip) {
  const GatherVectors<T> kernel{from, z, skip};
  launch<GatherVectors<T>, void>("gabbro::stedc::sorted_vectors", context,
                                 kernel.tiles_down * ceil_div(z.cols, kernel.size), kernel);
}

struct SetInfo {
  int* info;
  int value;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (member.team_rank() == 0) *info = value;
  }
};

/// From potrf's info to hegvd's.
struct OffsetInfo {
  int* info;
  int offset;

  GABBRO_KERNEL void operator()(const Member& member) const {
    if (member.team_rank() == 0 && *info != 0) *info += offset;
  }
};

}  // namespace gabbro::detail::GABBRO_BACKEND
