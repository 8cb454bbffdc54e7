// A trial of one tridiagonal or band system, or of a batch of them, and its check.
#pragma once

#include "../small_trial.hpp"

namespace gabbro::tester::band {

enum class Kind { Pivoted, Unpivoted, Positive, Periodic };

/// Makes the operands, with random entries, for a single system or for a batch.
template <class T>
class Systems {
 public:
  using Part = typename BatchTrial<T>::Part;
  const bool is_batched, is_dominant;
  const Index count;
  const Kokkos::View<int*, Exec::memory_space> infos;

  /// A --batch in bytes counts rows x cols entries for each system.
  Systems(Trial<T>& trial, Kind kind, bool has_batch, Index rows, Index cols)
      : is_batched(has_batch),
        is_dominant(kind == Kind::Unpivoted || kind == Kind::Positive || trial.options.matrix.dominant),
        count(has_batch ? BatchTrial<T>::count_for(trial.options, rows, cols) : 1),
        infos(trial.infos(count)),
        trial_(trial) {
    refuse_variable(trial.options);
    const MatrixKind& matrix = trial.options.matrix;
    if (matrix.entries != MatrixKind::Entries::Signed || matrix.scale != MatrixKind::Scale::One ||
        !matrix.file.empty())
      throw UsageError("--matrix must be rands or rands_dominant for " + trial.options.routine);
  }

  Layout layout() const { return trial_.options.layout(is_batched); }
  auto info() const { return Kokkos::subview(infos, 0); }

  Part add(Index rows, Index cols) {
    auto& data = is_batched ? trial_.batch(count, rows, cols, Role::Plain) : trial_.matrix(rows, cols);
    if (trial_.options.lapack) data.restore(Operand<T>::Copy::Host);  // which gives on_host() its address
    auto batch = data.result();
    if (layout() == Layout::Pointers) batch.pointers = data.pointers(), batch.first.data = nullptr;
    return {data, {batch}};
  }

  /// `multiply_adds` are those of one system.
  template <class... Settings>
  void describe(std::vector<std::pair<std::string, Index>> extents, double multiply_adds,
                Settings... settings) {
    if (is_batched) extents.emplace_back("batch", count);
    trial_.describe(extents, volume(count) * multiply_adds, settings...);
  }

  /// Times a plain copy of all these operands.
  void time_copy(const std::vector<Operand<T>*>& operands) {
    const auto copy = [&] {
      for (auto* operand : operands) operand->restore(Operand<T>::Copy::Device);
    };
    trial_.row.peers.emplace_back("copy", trial_.median_time([] {}, copy));
  }

  /// Times a loop of f(b), which returns an info, on the host. `stage_in` runs before the clock starts.
  template <class F>
  void time_lapack(const F& f, const vendor::Call& stage_in = {}) {
    trial_.time_checked_lapack([&] {
      vendor::Checked peer = returning_info([&] { return loop_over(count, f); });
      peer.stage_in = stage_in;
      return peer;
    });
  }

 private:
  Trial<T>& trial_;
};

/// Where a peer on the device has left its column-major result.
template <class T>
Batch<T> peers_result(const Operand<T>& operand) {
  Batch<T> batch = operand.original();
  batch.first.data = operand.result().first.data;
  return batch;
}

/// Makes these entries real, and larger than the sum of so many random ones.
template <class T>
void make_dominant(const Batch<T>& diagonal, Index others) {
  for_each_entry(
      diagonal, KOKKOS_LAMBDA(Index b, Index i, Index j) {
        T& x = diagonal.uniform(b)(i, j);
        x = narrow<T>(std::fabs(widen(x).real()) + 1.5 * static_cast<double>(others) + 0.5);
      });
}

KOKKOS_INLINE_FUNCTION double size_of(const Wide& x) { return std::fabs(x.real()) + std::fabs(x.imag()); }

/// The largest magnitude in each column of each matrix.
template <class T>
Kokkos::View<double*, Exec::memory_space> column_sizes(const Batch<T>& x) {
  const Index n = x.first.rows, cols = x.first.cols, length = 256, pieces = (n + length - 1) / length;
  Kokkos::View<double*, Exec::memory_space> sizes("sizes", x.count * cols);
  Kokkos::parallel_for(
      "gabbro-tester::column_sizes", Range(0, x.count * cols * pieces), KOKKOS_LAMBDA(Index e) {
        const Index column = e / pieces, first = e % pieces * length;
        double most = 0;
        for (Index i = first; i < n && i < first + length; ++i)
          most = std::fmax(most, size_of(widen(x.uniform(column / cols)(i, column % cols))));
        Kokkos::atomic_fetch_max(&sizes(column), most);
      });
  return sizes;
}

/// The largest entry of A X - B, over the norm of A and the size of that column of X. Each column has its own
/// scale, since random band matrices differ widely in condition.
///
/// A has `a.width` diagonals on each side, which wrap around if `a.wraps`, and a(b, i, k) is A(i, i + k).
template <class T, class Diagonals>
double band_residual(const Diagonals& a, const Batch<T>& x, const Batch<T>& sides, Index terms) {
  const Index n = x.first.rows, cols = x.first.cols;
  const double norm = largest_of(
      x.count * n, KOKKOS_LAMBDA(Index e) {
        double sum = 0;
        for (Index i = e % n, k = -a.width; k <= a.width; ++k)
          if (a.wraps || (i + k >= 0 && i + k < n)) sum += size_of(a(e / n, i, k));
        return sum;
      });
  const auto sizes = column_sizes(x);
  const double error = largest_of(
      x.count * cols * n, KOKKOS_LAMBDA(Index e) {
        const Index i = e % n, column = e / n, b = column / cols, j = column % cols;
        Wide r = widen(sides.uniform(b)(i, j));
        for (Index k = -a.width; k <= a.width; ++k) {
          const Index row = a.wraps ? (i + k + n) % n : i + k;
          if (row >= 0 && row < n) r -= a(b, i, k) * widen(x.uniform(b)(row, j));
        }
        return size_of(r) == 0 ? 0.0 : size_of(r) / sizes(column);
      });
  return scaled_error<T>(error, terms, norm);
}

/// Adds a routine for one system, and its batched form. run(trial, is_batched) runs either.
template <class Run>
bool add_both(const std::string& name, const char* summary, Run run) {
  return add_routine(name.c_str(), summary, Routine::Shape::Square,
                     [run](auto& trial) { run(trial, false); }) &&
         add_routine((name + "_batched").c_str(), "The same for --batch systems", Routine::Shape::SquareBatch,
                     [run](auto& trial) { run(trial, true); });
}

}  // namespace gabbro::tester::band
