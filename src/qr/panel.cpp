#include <qr/panel.hpp>
#include <tile/square.hpp>
#include <tile/streamed.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// The first group of every team has its own copy of the square on the diagonal, so that a column takes only
/// one round of the mail. The products with the finished columns come with the others, and give T.
template <class T>
struct QrInRegisters {
  static constexpr int threads = Tuning::panel_threads, width = Tuning::panel_width<T>;
  static constexpr int groups = most(threads / width, 2), height = (groups - 1) * width;
  using Rows = Square<T, width, backend::Teammate>;
  using Sums = Tally<T, threads, width, backend::Teammate>;
  struct Scratch {
    typename Rows::Scratch squares[groups];
    typename Rows::PivotRows pivot_rows;
    typename Sums::Scratch sums;
    alignas(16) T products[width][width];  ///< v_j^H v_k in [k][j], and tau on the diagonal
  };

  Post<T> post;
  Matrix<T> a, tau;
  Block<T> block;

  static Index teams_for(Index rows) { return most<Index>(pieces(rows - width, height), 1); }

  GABBRO_KERNEL void operator()(const backend::Teammate& member, Scratch& scratch) const {
    const int group = member.team_rank() / width, lane = member.team_rank() % width;
    const int first = group == 0 ? 0 : member.league_rank() * height + group * width, row = first + lane;
    const bool counts = group > 0 || member.league_rank() == 0, has_row = counts && row < a.rows;
    const bool is_last = member.league_rank() == 0 && group == groups - 1;
    Sums tally(member, scratch.sums, post);
    Rows square(member, scratch.squares[group]);
    square.load(a.block(first, 0, width, width), a.by_columns());
    T *stored = a.address(row, 0), *v = block.v.address(row, 0);
    square.template factor<true>(tally, scratch.pivot_rows, static_cast<int>(a.cols), first, counts,
                                 [&](int k, const typename Rows::Step& step) {
                                   if (has_row) *stored = step.stored;
                                   if (has_row && block.v.data != nullptr) *v = step.v;
                                   if (is_last)
                                     scratch.products[k][lane] =
                                         lane == k ? step.tau : conjugate(step.product);
                                   stored += a.col_stride, v += block.v.col_stride;
                                 });
    backend::group_barrier(member);
    if (!is_last || lane >= a.cols) return;
    tau(lane, 0) = scratch.products[lane][lane];
    if (block.t.data != nullptr) form_row(lane, scratch.products);
  }

 private:
  /// Of T, by LAPACK's recurrence.
  GABBRO_KERNEL void form_row(int i, const T (&products)[width][width]) const {
    T t[width];
    GABBRO_UNROLL
    for (int k = 0; k < width; ++k) {
      T sum(i == k ? 1 : 0);
      GABBRO_UNROLL
      for (int j = 0; j < width; ++j) {
        if (j < k) multiply_subtract(sum, t[j], products[k][j]);
      }
      t[k] = sum * products[k][k];
      if (k < a.cols) block.t(i, k) = t[k];
    }
  }
};

template <class T>
struct QrInMemory {
  using Columns = Streamed<T, backend::Teammate>;
  using Scratch = typename Columns::Sums::Scratch;
  static constexpr int threads = Columns::threads;
  Post<T> post;
  Matrix<T> a, tau;

  GABBRO_KERNEL void operator()(const backend::Teammate& member, Scratch& scratch) const {
    typename Columns::Sums tally(member, scratch, post);
    Columns(tally).factor(a, 0, tau);
  }
};

template <class T>
bool fits_registers([[maybe_unused]] const Exec& exec, [[maybe_unused]] Index rows) {
  if constexpr (backend::is_gpu) {
    return QrInRegisters<T>::teams_for(rows) <= Tuning::teams_together(exec);
  } else {
    return false;
  }
}

}  // namespace

template <class T>
Index widest_panel(const Exec& exec, Index rows) {
  return fits_registers<T>(exec, rows) ? Tuning::panel_width<T> : Tuning::streamed_width<T>;
}

template <class T>
void factor_panel(const Exec& exec, Post<T>& post, const Matrix<T>& a, const Matrix<T>& tau,
                  const Block<T>& block) {
  if constexpr (backend::is_gpu) {
    if (fits_registers<T>(exec, a.rows)) {
      return backend::launch_together("gabbro::qr::panel", exec,
                                      static_cast<int>(QrInRegisters<T>::teams_for(a.rows)),
                                      QrInRegisters<T>{post.for_launch(), a, tau, block});
    }
  }
  backend::launch_together("gabbro::qr::tall_panel", exec, Tuning::teams_together(exec),
                           QrInMemory<T>{post.for_launch(), a, tau});
  if (block.v.data != nullptr) block.form(exec, a.as_input(), tau.as_input());
}

template Index widest_panel<Scalar>(const Exec&, Index);
template void factor_panel(const Exec&, Post<Scalar>&, const Matrix<Scalar>&, const Matrix<Scalar>&,
                           const Block<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
