// Brings a call's host arrays to where Gabbro works on them, and its results back.
#pragma once

#include <cstdint>
#include <cstring>
#include <deque>
#include <gabbro/detail/spread.hpp>
#include <optional>
#include <vector>

#include "process.hpp"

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

/// What the two stages share. Nothing that was copied is written back until `finish`.
template <class Place, class T>
class Stage {
 public:
  Matrix<const T> in(const T* data, int rows, int cols, int ld, Uplo uplo = Uplo::General) {
    return self().bring(Matrix<T>{const_cast<T*>(data), rows, cols, 1, ld}, uplo).as_input();
  }
  Matrix<T> in_out(T* data, int rows, int cols, int ld, Uplo uplo = Uplo::General) {
    const Matrix<T> given{data, rows, cols, 1, ld}, staged = self().bring(given, uplo);
    if (staged.data != data)
      returns.emplace_back([this, staged, given, uplo] { self().give_back(staged.as_input(), given, uplo); });
    return staged;
  }
  Matrix<const T> in(const T* vector, int count) { return in(vector, count, 1, count); }
  Matrix<T> in_out(T* vector, int count) { return in_out(vector, count, 1, count); }
  void finish() {
    for (const auto& copy_back : returns) copy_back();
  }

 protected:
  std::vector<std::function<void()>> returns;

 private:
  Place& self() { return static_cast<Place&>(*this); }
};

/// Works in place, unless a complex array is aligned only as Fortran needs it to be.
template <class T>
class OnHost : public Stage<OnHost<T>, T> {
 public:
  const Host exec{};

  template <class U>
  Matrix<U> column(U* data, int count) {
    return {data, count, 1, 1, count};
  }

  Matrix<T> bring(const Matrix<T>& a, Uplo uplo) {
    if (a.empty() || reinterpret_cast<std::uintptr_t>(a.data) % alignof(T) == 0) return a;
    const Matrix<T> copy{copies_.emplace_back(a.rows * a.cols).data(), a.rows, a.cols, 1, a.rows};
    copy_bytes(uplo, a.as_input(), copy);
    return copy;
  }
  void give_back(const Matrix<const T>& from, const Matrix<T>& to, Uplo uplo) { copy_bytes(uplo, from, to); }

 private:
  std::deque<std::vector<T>> copies_;
};

template <class T>
class OnDevice : public Stage<OnDevice<T>, T> {
 public:
  const Device exec{};

  /// Pivots or a result: read if it is const, and otherwise written.
  template <class U>
  Matrix<U> column(U* data, int count) {
    using Value = std::remove_const_t<U>;
    const Kokkos::View<Value*, Device::memory_space> staged(take<Value>(count), count);
    const Kokkos::View<U*, Kokkos::HostSpace> given(data, count);
    if constexpr (std::is_const_v<U>) {
      Kokkos::deep_copy(exec, staged, given);
    } else {
      this->returns.emplace_back(
          [this, staged, given] { Kokkos::deep_copy(exec, given, staged), exec.fence(); });
    }
    return {staged.data(), count, 1, 1, count};
  }

  Matrix<T> bring(const Matrix<T>& a, Uplo uplo) {
    const Index ld = detail::round_up(a.rows, 4);
    const Matrix<T> staged{take<T>(ld * a.cols), a.rows, a.cols, 1, ld};
    for_strips(a, uplo, [&](Index j, Index cols, Index begin, Index end) {
      detail::transfer(exec, a.block(begin, j, end - begin, cols).as_input(),
                       staged.block(begin, j, end - begin, cols), true);
    });
    return staged;
  }

  /// A block on the diagonal comes back by way of a buffer, so that the other triangle is never written.
  void give_back(const Matrix<const T>& from, const Matrix<T>& to, Uplo uplo) {
    if (uplo == Uplo::General) return detail::transfer(exec, from, to, false);
    for_strips(to, uplo, [&](Index j, Index cols, Index begin, Index end) {
      std::vector<T> buffer(cols * cols);
      const Matrix<T> square{buffer.data(), cols, cols, 1, cols};
      detail::transfer(exec, from.block(j, j, cols, cols), square, false);
      copy_bytes(uplo, square.as_input(), to.block(j, j, cols, cols));
      const Index row = uplo == Uplo::Lower ? begin + cols : 0, rows = end - begin - cols;
      detail::transfer(exec, from.block(row, j, rows, cols), to.block(row, j, rows, cols), false);
    });
  }

 private:
  template <class U>
  U* take(Index count) {
    return static_cast<U*>(room_.take(count * sizeof(U)));
  }

  /// Calls f(first column, columns, first row, end of rows) on rectangles that cover the `uplo` part.
  template <class F>
  static void for_strips(const Matrix<T>& a, Uplo uplo, const F& f) {
    const Index width = uplo == Uplo::General ? a.cols : 256;
    for (Index j = 0; j < a.cols; j += width) {
      const Index cols = std::min(width, a.cols - j);
      f(j, cols, uplo == Uplo::Lower ? j : 0, uplo == Uplo::Upper ? j + cols : a.rows);
    }
  }

  DeviceRoom room_;
};

/// Returns false, with nothing written, if the device cannot take the problem.
template <class T, class Work>
bool try_on_device(const Work& work) {
  OnDevice<T> stage;
  try {
    work(stage);
  } catch (const std::exception&) {
    stage.exec.fence();
    return false;
  }
  stage.finish();
  return true;
}

/// Calls work(stage), on the device if `size` is worth it.
template <class T, class Work>
void run(Name name, [[maybe_unused]] Index size, const Work& work) noexcept {
  try {
    start();
    if constexpr (!std::is_same_v<Device, Host>) {
      if (repays_transfer(size) && try_on_device<T>(work)) return count(name, true);
    }
    OnHost<T> stage;
    work(stage);
    stage.finish();
    count(name, false);
  } catch (const std::exception& error) {
    give_up(name, error.what());
  }
}

/// For the routines of gabbro::offload, which move the arrays themselves. Returns the info of
/// work(a stage on the host, a list of instances).
template <class T, class Work>
int run_offloaded(Name name, Index size, const Work& work) noexcept {
  try {
    start();
    OnHost<T> stage;
    const bool is_worth_it = !std::is_same_v<Device, Host> && repays_transfer(size);
    std::optional<DeviceRoom> turn;
    if (is_worth_it) turn.emplace();
    const offload::Result result =
        is_worth_it ? work(stage, std::vector<Device>(1)) : work(stage, std::vector<Host>(1));
    stage.finish();
    count(name, is_worth_it && !result.finished_on_host);
    return result.info;
  } catch (const std::exception& error) {
    give_up(name, error.what());
  }
}

}  // namespace gabbro::drop_in
