// Brings a call's host arrays to where Gabbro works on them, and its results back.
#pragma once

#include <cstdint>
#include <cstring>
#include <gabbro/detail/distributed.hpp>
#include <gabbro/detail/entries/helpers.hpp>
#include <optional>
#include <vector>

#include <interfaces/drop_in/process.hpp>

namespace gabbro::drop_in {

using detail::Matrix;
using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;

/// Copies the `uplo` part of a column-major matrix, however either is aligned.
template <class T>
void copy_bytes(Uplo uplo, const Matrix<const T>& from, const Matrix<T>& to) {
  for (Index j = 0; j < to.cols; ++j) {
    const Index begin = uplo == Uplo::Lower ? j : 0, end = uplo == Uplo::Upper ? j + 1 : to.rows;
    std::memcpy(static_cast<void*>(to.address(begin, j)), static_cast<const void*>(from.address(begin, j)),
                (end - begin) * sizeof(T));
  }
}

/// The elements of band storage that belong to a matrix of m rows. LAPACK does not reference the corners
/// that are left, and the caller's array may end before the last of them.
struct BandPart {
  Index diagonal;  ///< the row that holds it
  Index m;

  BandPart from_column(Index j) const { return {diagonal - j, m}; }
};

template <class T>
void copy_bytes(const BandPart& part, const Matrix<const T>& from, const Matrix<T>& to) {
  for (Index j = 0; j < to.cols; ++j) {
    const Index begin = std::max<Index>(part.diagonal - j, 0), rows = part.diagonal - j + part.m - begin;
    if (rows > 0) copy_bytes(Uplo::General, from.block(begin, j, rows, 1), to.block(begin, j, rows, 1));
  }
}

/// The bytes of one of the caller's arrays.
struct Footprint {
  std::uintptr_t first, column_bytes, pitch;
  Index cols;
  bool is_written;

  template <class U>
  Footprint(const Matrix<U>& a)
      : first(reinterpret_cast<std::uintptr_t>(a.data)),
        column_bytes(a.rows * sizeof(U)),
        pitch(a.col_stride * sizeof(U)),
        cols(a.empty() ? 0 : a.cols),
        is_written(!std::is_const_v<U>) {}

  /// Disjoint blocks of one matrix do not clash.
  bool clashes_with(const Footprint& other) const {
    if (other.first < first) return other.clashes_with(*this);
    for (Index j = 0; (is_written || other.is_written) && cols > 0 && j < other.cols; ++j) {
      const std::uintptr_t offset = other.first - first + j * other.pitch, row = offset % pitch;
      const auto col = static_cast<Index>(offset / pitch);
      if (col >= cols) return false;
      if (row < column_bytes || (row + other.column_bytes > pitch && col + 1 < cols)) return true;
    }
    return false;
  }
};

/// How many columns of an output, or entries of a vector, come back. It is asked once the arrays that were
/// named before that output have come back, so it may read an `info` among them.
using Written = std::function<Index()>;

/// What the two stages share. A call names all of its arrays before it computes, and nothing that was copied
/// is written back until `finish`.
template <class Derived, class T>
class Stage {
 public:
  /// Overlapping arrays are refused if the program has a LAPACK to take them.
  explicit Stage(const Routine& routine) : refuses_overlap_(routine.next() != nullptr) {}

  Matrix<const T> in(const T* data, int rows, int cols, int ld, Uplo uplo = Uplo::General) {
    const Matrix<T> given{const_cast<T*>(data), rows, cols, 1, ld};
    note(given.as_input());
    return self().bring(given, uplo).as_input();
  }
  Matrix<T> in_out(T* data, int rows, int cols, int ld, Uplo uplo = Uplo::General) {
    const Matrix<T> given{data, rows, cols, 1, ld};
    note(given);
    const Matrix<T> staged = self().bring(given, uplo);
    if (staged.data != data)
      returns.emplace_back([this, staged, given, uplo] { self().give_back(staged.as_input(), given, uplo); });
    return staged;
  }
  Matrix<const T> in(const T* vector, int count) { return in(vector, count, 1, count); }
  Matrix<T> in_out(T* vector, int count) { return in_out(vector, count, 1, count); }

  /// Band storage, which is also written unless it is const.
  template <class U>
  Matrix<U> band(U* data, int rows, int cols, int ld, BandPart part) {
    const Matrix<T> given{const_cast<T*>(data), rows, cols, 1, ld};
    note(Matrix<U>{data, rows, cols, 1, ld});
    const Matrix<T> staged = self().bring(given, std::nullopt);
    if (staged.data != data) {
      self().copy_band(part, given.as_input(), staged, true);
      if (!std::is_const_v<U>)
        returns.emplace_back(
            [this, staged, given, part] { self().copy_band(part, staged.as_input(), given, false); });
    }
    return {staged.data, rows, cols, 1, staged.col_stride};
  }

  /// An output that is not read. It gets up to `max_cols` columns, but the caller may have only `min_cols`.
  Matrix<T> out(T* data, int rows, int min_cols, int max_cols, int ld, const Written& written) {
    const Matrix<T> given{data, rows, max_cols, 1, ld};
    note(given.first_cols(min_cols));
    return returned(self().bring(given, std::nullopt), given, written);
  }

  /// A triangle is read, and whole columns are written.
  Matrix<T> triangle_to_square(T* data, int n, int ld, Uplo uplo, const Written& written) {
    const Matrix<T> given{data, n, n, 1, ld};
    note(given);
    return returned(self().bring(given, uplo), given, written);
  }

  /// All is read, and only the first `rows_written` rows of some columns are written.
  Matrix<T> in_corner_out(T* data, int rows, int cols, int ld, int rows_written, const Written& written) {
    const Matrix<T> given{data, rows, cols, 1, ld};
    note(given);
    const Matrix<T> staged = self().bring(given, Uplo::General);
    returned(staged.first_rows(rows_written), given.first_rows(rows_written), written);
    return staged;
  }

  /// Pivots or a result: read if it is const, and otherwise written, by default in full.
  template <class U>
  Matrix<U> column(U* data, int count, const Written& written = {}) {
    const Matrix<U> given{data, count, 1, 1, count};
    note(given);
    return self().bring_column(given, std::is_const_v<U>, written);
  }
  template <class U>
  Matrix<U> column_in_out(U* data, int count) {
    const Matrix<U> given{data, count, 1, 1, count};
    note(given);
    return self().bring_column(given, true, {});
  }

  auto context() { return detail::ContextFor(self().exec); }

  void finish() {
    for (const auto& copy_back : returns) copy_back();
  }

 protected:
  std::vector<std::function<void()>> returns;

 private:
  Derived& self() { return static_cast<Derived&>(*this); }

  Matrix<T> returned(const Matrix<T>& staged, const Matrix<T>& given, const Written& written) {
    if (staged.data == given.data) return staged;
    returns.emplace_back([this, staged, given, written] {
      const Index cols = written();
      if (cols > 0)
        self().give_back(staged.first_cols(cols).as_input(), given.first_cols(cols), Uplo::General);
    });
    return staged;
  }

  void note(const Footprint& array) {
    for (const Footprint& other : arrays_) {
      if (refuses_overlap_ && array.clashes_with(other)) throw Overlap();
    }
    arrays_.push_back(array);
  }

  bool refuses_overlap_;
  std::vector<Footprint> arrays_;
};

/// Works in place, unless a complex array is aligned only as Fortran needs it to be.
template <class T>
class OnHost : public Stage<OnHost<T>, T> {
 public:
  using Stage<OnHost<T>, T>::Stage;
  const Host exec{};

  template <class U>
  Matrix<U> bring_column(const Matrix<U>& column, bool /*is_read*/, const Written& /*written*/) {
    return column;
  }

  Matrix<T> bring(const Matrix<T>& a, std::optional<Uplo> read) {
    if (a.empty() || reinterpret_cast<std::uintptr_t>(a.data) % alignof(T) == 0) return a;
    try {
      copies_.emplace_back(a.rows * a.cols);
    } catch (const std::bad_alloc&) {
      throw OutOfMemory("there is no memory for an aligned copy");
    }
    const Matrix<T> copy{copies_.back().data(), a.rows, a.cols, 1, a.rows};
    if (read) copy_bytes(*read, a.as_input(), copy);
    return copy;
  }
  void give_back(const Matrix<const T>& from, const Matrix<T>& to, Uplo uplo) { copy_bytes(uplo, from, to); }
  void copy_band(const BandPart& part, const Matrix<const T>& from, const Matrix<T>& to, bool /*is_upload*/) {
    copy_bytes(part, from, to);
  }

 private:
  std::vector<std::vector<T>> copies_;
};

template <class T>
class OnDevice : public Stage<OnDevice<T>, T> {
 public:
  using Stage<OnDevice<T>, T>::Stage;
  const Device exec{};

  template <class U>
  Matrix<U> bring_column(const Matrix<U>& column, bool is_read, [[maybe_unused]] const Written& written) {
    const Index count = column.rows;
    using Value = std::remove_const_t<U>;
    const Kokkos::View<Value*, Device::memory_space> staged(take<Value>(count), count);
    const Kokkos::View<U*, Kokkos::HostSpace> given(column.data, count);
    if (is_read) Kokkos::deep_copy(exec, staged, given);
    if constexpr (!std::is_const_v<U>) {
      this->returns.emplace_back([this, staged, given, count, written] {
        const std::pair<Index, Index> part(0, written ? written() : count);
        Kokkos::deep_copy(exec, Kokkos::subview(given, part), Kokkos::subview(staged, part));
        exec.fence();
      });
    }
    return {staged.data(), count, 1, 1, count};
  }

  Matrix<T> bring(const Matrix<T>& a, std::optional<Uplo> read) {
    const Index ld = detail::round_up(a.rows, 4);
    const Matrix<T> staged{take<T>(ld * a.cols), a.rows, a.cols, 1, ld};
    if (!read) return staged;
    if (*read != Uplo::General) square_.resize(strip_width * strip_width);
    for_strips(a, *read, [&](Index j, Index cols, Index begin, Index end) {
      detail::transfer(this->context(), a.block(begin, j, end - begin, cols).as_input(),
                       staged.block(begin, j, end - begin, cols), true);
    });
    return staged;
  }

  /// A block on the diagonal comes back by way of a buffer, so that the other triangle is never written.
  void give_back(const Matrix<const T>& from, const Matrix<T>& to, Uplo uplo) {
    if (uplo == Uplo::General) return detail::transfer(this->context(), from, to, false);
    for_strips(to, uplo, [&](Index j, Index cols, Index begin, Index end) {
      const Matrix<T> square{square_.data(), cols, cols, 1, cols};
      detail::transfer(this->context(), from.block(j, j, cols, cols), square, false);
      copy_bytes(uplo, square.as_input(), to.block(j, j, cols, cols));
      const Index row = uplo == Uplo::Lower ? begin + cols : 0, rows = end - begin - cols;
      detail::transfer(this->context(), from.block(row, j, rows, cols), to.block(row, j, rows, cols), false);
    });
  }

  /// Whole columns go straight, and those that reach into a corner by way of the buffer.
  void copy_band(const BandPart& part, const Matrix<const T>& from, const Matrix<T>& to, bool is_upload) {
    const Index rows = to.rows, end_of_whole = std::min(part.diagonal + part.m - rows + 1, to.cols);
    strip_.resize(rows * std::min(strip_width, to.cols));
    for (Index j = 0, cols = 0; j < to.cols; j += cols) {
      const bool is_whole = j >= part.diagonal && j < end_of_whole;
      cols = is_whole ? end_of_whole - j : std::min(strip_width, to.cols - j);
      const Matrix<const T> source = from.block(0, j, rows, cols);
      const Matrix<T> target = to.block(0, j, rows, cols), strip{strip_.data(), rows, cols, 1, rows};
      if (is_whole) {
        detail::transfer(this->context(), source, target, is_upload);
      } else if (is_upload) {
        copy_bytes(part.from_column(j), source, strip);
        detail::transfer(this->context(), strip.as_input(), target, true);
      } else {
        detail::transfer(this->context(), source, strip, false);
        copy_bytes(part.from_column(j), strip.as_input(), target);
      }
    }
  }

 private:
  static constexpr Index strip_width = 256;

  template <class U>
  U* take(Index count) {
    return static_cast<U*>(buffer_.take(count * sizeof(U)));
  }

  /// Calls f(first column, columns, first row, end of rows) on rectangles that cover the `uplo` part.
  template <class F>
  static void for_strips(const Matrix<T>& a, Uplo uplo, const F& f) {
    const Index width = uplo == Uplo::General ? a.cols : strip_width;
    for (Index j = 0; j < a.cols; j += width) {
      const Index cols = std::min(width, a.cols - j);
      f(j, cols, uplo == Uplo::Lower ? j : 0, uplo == Uplo::Upper ? j + cols : a.rows);
    }
  }

  DeviceBuffer buffer_;
  std::vector<T> square_, strip_;  ///< allocated before anything is written back
};

}  // namespace gabbro::drop_in
