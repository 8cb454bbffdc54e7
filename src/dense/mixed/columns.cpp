#include <dense/mixed/columns.hpp>
#include <gabbro/detail/memory.hpp>
#include <kernels/largest.hpp>
#include <kernels/sums.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

template <class T>
struct Peaks : TermsOf<T> {
  using Sum = Largest;

  template <int Count>
  GABBRO_KERNEL static void add_to_rows(const Run<Count>& /*run*/, const T (&/*x*/)[Count],
                                        Sum (&/*rows*/)[Count]) {}
  template <int Count>
  GABBRO_KERNEL static Sum sum_down(const Run<Count>& /*run*/, const T (&x)[Count]) {
    return sum_of<Count>([&](int e) { return Largest{pivot_size(x[e])}; });
  }
};

template <class T>
struct Pass {
  Matrix<T> wide;
  Matrix<Twin<T>> narrow;
  Matrix<double> units;
  bool narrows;

  GABBRO_KERNEL void operator()(const Member& member) const {
    for_each_item(member, wide.rows * wide.cols, [&](Index e) {
      const Index i = e % wide.rows, j = e / wide.rows;
      if (narrows) {
        narrow(i, j) = static_cast<Twin<T>>(wide(i, j) * (1 / units(j, 0)));
      } else {
        wide(i, j) += static_cast<T>(narrow(i, j)) * units(j, 0);
      }
    });
  }
};

}  // namespace

template <class T>
Index column_sizes_workspace(Index rows, Index cols) {
  return line_sums_workspace<Peaks<T>>(rows, cols, Lines::Columns);
}

template <class T>
Sizes column_sizes(const Context& context, const Matrix<T>& a) {
  Workspace workspace(context);
  Sizes sizes(a.cols);
  if (a.empty()) return sizes;
  const auto peaks = line_sums(workspace, Peaks<T>{{whole(a)}}, Lines::Columns);
  copy_bytes<Kokkos::HostSpace, Exec::memory_space>(context.exec, sizes.data(), &peaks.data->size,
                                                    a.cols * sizeof(double));
  context.exec.fence();
  return sizes;
}

template <class T>
void Units<T>::choose(const Sizes& sizes) const {
  Sizes powers;
  for (const double size : sizes)
    powers.push_back(std::ldexp(1.0, std::isfinite(size) ? max(std::ilogb(size), -1022) : 0));
  copy_bytes<Exec::memory_space, Kokkos::HostSpace>(context_.exec, units_.data, powers.data(),
                                                    units_.rows * sizeof(double));
  context_.exec.fence();
}

template <class T>
void Units<T>::narrow(const Matrix<T>& a, const Matrix<Twin<T>>& b) const {
  launch_plain("gabbro::mixed::narrow", context_, a.rows * a.cols, Pass<T>{a, b, units_, true});
}

template <class T>
void Units<T>::add(const Matrix<Twin<T>>& a, const Matrix<T>& b) const {
  launch_plain("gabbro::mixed::add", context_, a.rows * a.cols, Pass<T>{b, a, units_, false});
}

template Index column_sizes_workspace<Scalar>(Index, Index);
template Sizes column_sizes(const Context&, const Matrix<Scalar>&);
template class Units<Scalar>;

}  // namespace gabbro::detail::GABBRO_BACKEND
