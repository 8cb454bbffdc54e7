// Routines as steps of a Schedule, and a Station's memory as matrices.
#pragma once

#include <schedule/schedule.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

/// Hands out a stretch of a Station's room from its start.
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
    const auto ld = [](Index extent) { return round_up(most<Index>(extent, 1), 4); };
    return {data, rows, cols, by_columns ? 1 : ld(cols), by_columns ? ld(rows) : 1};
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

template <class T>
Matrix<T> as_matrix(T* number) {
  return {number, 1, 1, 1, 1};
}

/// An info on the device that starts as 0.
inline int* take_info(Station& station, Arena& arena) {
  const auto info = arena.matrix<int>(1, 1);
  station.compute({writes(info)}, [&] { set_to_zero(station.exec, info); });
  return info.data;
}

/// Of two infos, the earlier failure.
inline int earlier_info(int x, int y) { return x == 0 || y == 0 ? x + y : least(x, y); }

namespace step {

/// Copies what is stored.
template <class T>
void copy(Station& station, Matrix<const T> a, Matrix<T> b) {
  if (a.empty()) return;
  a.conjugated = b.conjugated = false;
  station.compute({reads(a), writes(b)}, [&] { assign(station.exec, whole(a), b); });
}

/// B := alpha A + beta B.
template <class T>
void add(Station& station, T alpha, Matrix<const T> a, T beta, Matrix<T> b) {
  if (b.empty()) return;
  station.compute({reads(a), writes(b)}, [&] { detail::add(station.exec, alpha, whole(a), beta, b); });
}

/// C := alpha A B + beta C.
template <class T>
void gemm(Station& station, T alpha, Matrix<const T> a, Matrix<const T> b, T beta, Matrix<T> c) {
  if (c.empty() || (a.cols == 0 && beta == T(1))) return;
  station.compute({reads(a), reads(b), writes(c)}, [&] { detail::gemm(station.exec, alpha, a, b, beta, c); });
}

/// B := alpha A^-1 B.
template <class T>
void solve(Station& station, Uplo uplo, Diag diag, T alpha, Matrix<const T> a, Matrix<T> b) {
  if (b.empty()) return;
  station.compute({reads(a), writes(b)},
                  [&] { trsm(station.exec, Side::Left, uplo, Op::NoTrans, diag, alpha, a, b); });
}

template <class T>
void cholesky_update(Station& station, Matrix<const T> l, Matrix<T> a) {
  if (l.empty()) return;
  station.compute({reads(l), writes(a)}, [&] { detail::cholesky_update(station.exec, l, a); });
}

template <class T>
void cholesky_columns(Station& station, Matrix<T> a, Index origin, int* info) {
  station.compute({writes(a), writes(as_matrix(info))},
                  [&] { detail::cholesky_columns(station.exec, a, origin, info); });
}

}  // namespace step
}  // namespace gabbro::detail::GABBRO_BACKEND
