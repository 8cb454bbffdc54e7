// Matrices of partial differential equations, too large to be dense, and their residuals. All on the host.
#pragma once

#include <numeric>

#include "support.hpp"

namespace gabbro::test {

/// Entries as an assembly leaves them: in any order, with repeats.
template <class T>
struct Triplets {
  int rows = 0, cols = rows;
  std::vector<int> row{}, column{};
  std::vector<T> values{};

  void add(int i, int j, T value) { row.push_back(i), column.push_back(j), values.push_back(value); }
  /// A conductance between two nodes, or if j is negative to the ground.
  void connect(int i, int j, double size) {
    add(i, i, scalar<T>(size, 0));
    if (j >= 0) add(j, j, scalar<T>(size, 0)), add(i, j, scalar<T>(-size, 0)), add(j, i, scalar<T>(-size, 0));
  }

  template <class Exec>
  sparse::Coo<T, Exec> coo() const {
    return {rows, cols, on<Exec>(row), on<Exec>(column), on<Exec>(values)};
  }
  template <class Exec>
  auto csr(const Exec& exec) const {
    return sparse::to_csr(exec, coo<Exec>());
  }

  template <class F>
  Triplets map(const F& f) const {
    Triplets mapped = *this;
    for (std::size_t k = 0; k < values.size(); ++k) mapped.values[k] = f(row[k], column[k], values[k]);
    return mapped;
  }

  std::vector<T> times(const std::vector<T>& x) const {
    std::vector<T> y(rows);
    for (std::size_t k = 0; k < values.size(); ++k) y[row[k]] += values[k] * x[column[k]];
    return y;
  }
};

template <class T>
double relative_gap(const std::vector<T>& x, const std::vector<T>& expected) {
  double gap = 0, size = 0;
  for (std::size_t i = 0; i < x.size(); ++i)
    gap = std::hypot(gap, magnitude(x[i] - expected[i])), size = std::hypot(size, magnitude(expected[i]));
  return gap / size;
}

struct Box {
  int nx, ny, nz = 1;
  bool has_walls = true;  ///< for Dirichlet's condition, or else Neumann's
};

/// Finite volumes, where coefficient(x, y, z, axis) is that of a cell.
template <class T, class Coefficient>
Triplets<T> diffusion(const Box& box, const Coefficient& coefficient) {
  Triplets<T> a{box.nx * box.ny * box.nz};
  const int extents[] = {box.nx, box.ny, box.nz}, strides[] = {1, box.nx, box.nx * box.ny};
  for (int i = 0; i < a.rows; ++i) {
    for (int axis = 0; axis < (box.nz > 1 ? 3 : 2); ++axis) {
      const auto of = [&](int j) {
        return coefficient(j % box.nx, j / box.nx % box.ny, j / strides[2], axis);
      };
      const int place = i / strides[axis] % extents[axis], next = i + strides[axis];
      const bool is_last = place + 1 == extents[axis];
      if (!is_last) a.connect(i, next, 2 / (1 / of(i) + 1 / of(next)));
      if (box.has_walls && (place == 0 || is_last)) a.connect(i, -1, of(i));
    }
  }
  return a;
}
template <class T>
Triplets<T> poisson(const Box& box) {
  return diffusion<T>(box, [](int /*x*/, int /*y*/, int /*z*/, int /*axis*/) { return 1.0; });
}

/// Linear elements on triangles of random shapes, with the nodes in random order and the boundary grounded.
template <class T>
Triplets<T> unstructured_poisson(int side) {
  std::mt19937 bits(5);
  std::vector<int> number(static_cast<std::size_t>(side) * side);
  std::iota(number.begin(), number.end(), 0);
  std::shuffle(number.begin(), number.end(), bits);
  Triplets<T> a{side * side};
  std::vector<std::complex<double>> point;
  const auto jitter = [&] { return 0.45 * static_cast<double>(bits()) / 0x1p32; };
  for (int i = 0; i < a.rows; ++i) {
    const int x = i % side, y = i / side;
    const double shift = jitter();
    point.emplace_back(x + shift, y + jitter());
    if (std::min(x, y) == 0 || std::max(x, y) == side - 1) a.connect(number[i], -1, 1);
  }
  const auto element = [&](std::array<int, 3> corners) {
    for (int k = 0; k < 3; ++k, std::rotate(corners.begin(), corners.begin() + 1, corners.end())) {
      const auto turn = (point[corners[1]] - point[corners[0]]) / (point[corners[2]] - point[corners[0]]);
      a.connect(number[corners[1]], number[corners[2]], turn.real() / std::fabs(turn.imag()) / 2);
    }
  };
  for (int i = 0; i + side < a.rows; ++i) {
    if (i % side + 1 == side) continue;
    const int flip = static_cast<int>(bits() % 2), low = i + flip, high = i + side + 1 - flip;
    element({low, high, i + 1 - flip}), element({low, high, i + side + flip});
  }
  return a;
}

/// A plane truss with both diagonals in each cell, held at x = 0. Unknowns 2 i and 2 i + 1 move node i.
template <class T>
Triplets<T> truss(int nx, int ny) {
  Triplets<T> a{2 * nx * ny};
  for (int i = 0; i < nx * ny; ++i) {
    for (const auto& d : {std::array<int, 2>{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
      const int x = i % nx + d[0], y = i / nx + d[1], j = y * nx + x;
      for (int e = 0; e < 4 && x < nx && y >= 0 && y < ny; ++e) {
        const int u = e / 2, v = e % 2;
        const T stiffness = scalar<T>(d[u] * d[v], 0);
        a.add(2 * i + u, 2 * i + v, stiffness), a.add(2 * j + u, 2 * j + v, stiffness);
        a.add(2 * i + u, 2 * j + v, -stiffness), a.add(2 * j + u, 2 * i + v, -stiffness);
      }
    }
    if (i % nx == 0) a.connect(2 * i, -1, 1), a.connect(2 * i + 1, -1, 1);
  }
  return a;
}

}  // namespace gabbro::test
