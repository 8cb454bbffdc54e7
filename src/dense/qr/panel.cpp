// A GPU first tries a panel by its Gram matrix. These kernels take any panel, a column at a time.
//
// A panel lies in registers, a column of 32 rows to a lane. One grid-wide reduction gives a column's norm,
// its products with the other columns, and what T needs. A panel of more than 29,600 rows on an H100, and any
// on the host, stays in memory. There one pass applies a reflector and takes the sums for the next.
#include <dense/qr/gram.hpp>
#include <dense/qr/panel.hpp>
#include <kernels/square.hpp>
#include <kernels/streamed.hpp>

namespace gabbro::detail::GABBRO_BACKEND {
namespace {

/// The first group of every team has its own copy of the square on the diagonal, so that a column takes only
/// one exchange between the teams. The products with the finished columns come with the others, and give T.
template <class T>
struct QrInRegisters {
  static constexpr int threads = Tuning::panel_threads, width = Tuning::panel_width<T>;
  static constexpr int groups = max(threads / width, 2), height = (groups - 1) * width;
  using Rows = Square<T, width, backend::CooperativeMember>;
  using Sums = GridReduction<T, threads, width, backend::CooperativeMember>;
  struct Scratch {
    typename Rows::Scratch squares[groups];
    typename Rows::PivotRows pivot_rows;
    typename Sums::Scratch sums;
    alignas(16) T products[width][width];  ///< v_j^H v_k in [k][j], and tau on the diagonal
  };

  Exchange<T> exchange;
  Matrix<T> a, tau;
  Block<T> block;
  const int* skip;

  static Index teams_for(Index rows) { return max<Index>(ceil_div(rows - width, height), 1); }

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    if (skip != nullptr && *skip != 0) return;
    const int group = member.team_rank() / width, lane = member.team_rank() % width;
    const int first = group == 0 ? 0 : member.league_rank() * height + group * width, row = first + lane;
    const bool counts = group > 0 || member.league_rank() == 0, has_row = counts && row < a.rows;
    const bool is_last = member.league_rank() == 0 && group == groups - 1;
    Sums reduction(member, scratch.sums, exchange);
    Rows square(member, scratch.squares[group]);
    square.load(a.block(first, 0, width, width), a.by_columns());
    T *stored = a.address(row, 0), *v = block.v.address(row, 0);
    square.template factor<true>(reduction, scratch.pivot_rows, static_cast<int>(a.cols), first, counts,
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
  using Columns = Streamed<T, backend::CooperativeMember>;
  using Scratch = typename Columns::Sums::Scratch;
  static constexpr int threads = Columns::threads;
  Exchange<T> exchange;
  Matrix<T> a, tau;
  const int* skip;

  GABBRO_KERNEL void operator()(const backend::CooperativeMember& member, Scratch& scratch) const {
    if (skip != nullptr && *skip != 0) return;
    typename Columns::Sums reduction(member, scratch, exchange);
    Columns(reduction).factor(a, 0, tau);
  }
};

template <class T>
bool fits_registers([[maybe_unused]] const Context& context, [[maybe_unused]] Index rows) {
  if constexpr (Tuning::has_register_panels) {
    return QrInRegisters<T>::teams_for(rows) <= max_reducing_teams(context);
  } else {
    return false;
  }
}

}  // namespace

template <class T>
Index widest_panel(const Context& context, Index rows) {
  return fits_registers<T>(context, rows) ? Tuning::panel_width<T> : Tuning::streamed_width<T>;
}

template <class T>
Index panel_workspace(const Context& context, Index rows, Index cols, bool forms) {
  const Index to_form = forms ? Block<T>::form_workspace(context, rows, cols) : 0;
  if constexpr (Tuning::has_register_panels) {
    if (Tuning::tries_gram(rows, cols)) return to_form + gram_workspace<T>(rows);
  }
  return to_form;
}

template <class T>
void factor_panel(const Context& context, Exchange<T>& exchange, const Matrix<T>& a, const Matrix<T>& tau,
                  const Block<T>& block) {
  const int* skip = nullptr;
  Workspace workspace(context);
  if constexpr (Tuning::has_register_panels) {
    const bool fits = fits_registers<T>(context, a.rows);
    if (Tuning::tries_gram(a.rows, a.cols))
      skip = try_from_gram(workspace, a, tau, fits ? block : Block<T>());
    if (fits) {
      return backend::launch_cooperative("gabbro::qr::panel", context.exec,
                                         static_cast<int>(QrInRegisters<T>::teams_for(a.rows)),
                                         QrInRegisters<T>{exchange.for_launch(), a, tau, block, skip});
    }
  }
  backend::launch_cooperative("gabbro::qr::tall_panel", context.exec, max_reducing_teams(context),
                              QrInMemory<T>{exchange.for_launch(), a, tau, skip});
  if (block.v.data != nullptr) block.form(context, a.as_input(), tau.as_input());
}

template Index widest_panel<Scalar>(const Context&, Index);
template Index panel_workspace<Scalar>(const Context&, Index, Index, bool);
template void factor_panel(const Context&, Exchange<Scalar>&, const Matrix<Scalar>&, const Matrix<Scalar>&,
                           const Block<Scalar>&);

}  // namespace gabbro::detail::GABBRO_BACKEND
