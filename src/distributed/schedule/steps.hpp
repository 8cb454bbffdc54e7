// Routines as steps of a Schedule, and a DeviceContext's memory as matrices.
#pragma once

#include <distributed/schedule/schedule.hpp>
#include <gabbro/detail/entries/blas.hpp>
#include <gabbro/detail/entries/cholesky.hpp>
#include <gabbro/detail/entries/helpers.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Hands out a stretch of a DeviceContext's memory from its start.
class Arena {
 public:
  static constexpr Index alignment = 256;

  Arena() = default;
  Arena(char* start, Index bytes) : next_(start), left_(bytes) {}

  /// What `matrix` takes, in either order.
  template <class T>
  static Index bytes_for(Index rows, Index cols) {
    return round_up(round_up(rows, 4) * round_up(cols, 4) * Index{sizeof(T)}, alignment);
  }
  /// What `dense` takes for so many elements.
  template <class T>
  static Index column_bytes(Index count) {
    return round_up(count * Index{sizeof(T)}, alignment);
  }
  Index left() const { return left_; }

  Arena split(Index bytes) {
    if (bytes > left_) throw std::logic_error("gabbro: a plan needs more room than it has asked for");
    left_ -= bytes;
    return {std::exchange(next_, next_ + bytes), bytes};
  }

  /// Its columns, or else its rows, are dense and aligned as vendors like them.
  template <class T>
  Matrix<T> matrix(Index rows, Index cols, bool by_columns = true) {
    T* const data = reinterpret_cast<T*>(split(bytes_for<T>(rows, cols)).next_);
    const auto ld = [](Index extent) { return round_up(max<Index>(extent, 1), 4); };
    return {data, rows, cols, by_columns ? 1 : ld(cols), by_columns ? ld(rows) : 1};
  }

  /// Column-major and without padding, as a message is.
  template <class T>
  Matrix<T> dense(Index rows, Index cols = 1) {
    T* const data = reinterpret_cast<T*>(split(column_bytes<T>(rows * cols)).next_);
    return {data, rows, cols, 1, max<Index>(rows, 1)};
  }

  /// In the order and the directions of `like`'s elements, and read as those are.
  template <class T, class Value = std::remove_const_t<T>>
  Matrix<Value> matrix_like(const Matrix<T>& like) {
    const bool by_columns = like.cols == 1 || (like.rows > 1 && like.by_columns());
    auto a = matrix<Value>(round_up(like.rows, 4), round_up(like.cols, 4), by_columns);
    if (like.row_stride < 0) a = a.rows_reversed();
    if (like.col_stride < 0) a = a.cols_reversed();
    a.conjugated = like.conjugated;
    return a.block(0, 0, like.rows, like.cols);
  }

 private:
  char* next_ = nullptr;
  Index left_ = 0;
};

/// The workspace that trsm and potrf take up to this order, in any scalar, and on the host getrf too. With
/// one right-hand side it is 8 integers for each row of a square, whose order no memory lets pass 2^20.
inline Index counter_bytes(Index order) {
  return matrix_bytes<int>(2 + 8 * min(order, Index{1} << 20) + order / 16);
}

template <class T>
Matrix<T> as_matrix(T* number) {
  return {number, 1, 1, 1, 1};
}

/// An info on the device that starts as 0.
inline int* take_info(DeviceContext& device, Arena& arena) {
  const auto info = arena.matrix<int>(1, 1);
  device.compute({writes(info)}, [&](const Context& context) { set_to_zero(context, info); });
  return info.data;
}

/// Of two infos, the earlier failure.
inline int earlier_info(int x, int y) { return x == 0 || y == 0 ? x + y : min(x, y); }

namespace step {

/// Copies what is stored.
template <class T>
void copy(DeviceContext& device, Matrix<const T> a, Matrix<T> b) {
  if (a.empty()) return;
  a.conjugated = b.conjugated = false;
  device.compute({reads(a), writes(b)}, [&](const Context& context) { assign(context, whole(a), b); });
}

/// Sets a band of A to zero, but for the diagonal.
template <class T>
void fill(DeviceContext& device, Matrix<T> a, T diagonal = T(0), Band band = {}) {
  if (a.empty()) return;
  a.conjugated = false;
  device.compute({writes(a)},
                 [&](const Context& context) { assign(context, constant(a, T(0), diagonal), a, band); });
}

/// B := alpha A + beta B.
template <class T>
void add(DeviceContext& device, T alpha, Matrix<const T> a, T beta, Matrix<T> b) {
  if (b.empty()) return;
  device.compute({reads(a), writes(b)},
                 [&](const Context& context) { detail::add(context, alpha, whole(a), beta, b); });
}

/// C := alpha A B + beta C.
template <class T>
void gemm(DeviceContext& device, T alpha, Matrix<const T> a, Matrix<const T> b, T beta, Matrix<T> c) {
  if (c.empty() || (a.cols == 0 && beta == T(1))) return;
  device.compute({reads(a), reads(b), writes(c)},
                 [&](const Context& context) { detail::gemm(context, alpha, a, b, beta, c); });
}

/// B := alpha A^-1 B.
template <class T>
void solve(DeviceContext& device, Uplo uplo, Diag diag, T alpha, Matrix<const T> a, Matrix<T> b) {
  if (b.empty()) return;
  device.compute({reads(a), writes(b)}, [&](const Context& context) {
    trsm(context, Side::Left, uplo, Op::NoTrans, diag, alpha, a, b);
  });
}

template <class T>
void cholesky_update(DeviceContext& device, Matrix<const T> l, Matrix<T> a) {
  if (l.empty()) return;
  device.compute({reads(l), writes(a)},
                 [&](const Context& context) { detail::cholesky_update(context, l, a); });
}

template <class T>
void cholesky_columns(DeviceContext& device, Matrix<T> a, Index origin, int* info) {
  device.compute({writes(a), writes(as_matrix(info))},
                 [&](const Context& context) { detail::cholesky_columns(context, a, origin, info); });
}

}  // namespace step
}  // namespace gabbro::detail::GABBRO_BACKEND
