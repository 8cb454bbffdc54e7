// The triangular solve of host matrices. B's columns are distributed to the devices, and L's rows stream past
// them.
#include <dense/blas/cases.hpp>
#include <distributed/offload/slabs.hpp>
#include <gabbro/detail/entries/blas.hpp>

namespace gabbro::detail {
namespace GABBRO_BACKEND {
namespace {

/// Some columns of B.
template <class T>
struct Share {
  Matrix<T> host, copy;
  Index done = 0;  ///< the rows of X that the host has, or will have
};

/// Solves for the next rows of a share, given those rows of L up to the diagonal.
template <class T>
void solve_rows(DeviceContext& device, Diag diag, T alpha, const Matrix<const T>& l, Index first,
                const Share<T>& share) {
  const auto on_host = share.host.block(first, 0, l.rows, share.host.cols);
  const auto x = share.copy.block(first, 0, l.rows, share.copy.cols);
  device.upload(on_host, x);
  step::gemm(device, T(-1), l.first_cols(first), share.copy.first_rows(first).as_input(), alpha, x);
  step::solve(device, Uplo::Lower, diag, T(1), l.from(0, first), x);
  device.download(x, on_host);
}

/// L X = alpha B, as far as the devices get. Returns all of B's columns, in shares.
template <class T>
std::vector<Share<T>> solve_on_devices(Job& job, Diag diag, T alpha, const Matrix<const T>& l,
                                       const Matrix<T>& b) {
  const Index n = b.rows, each = ceil_div(b.cols, max(static_cast<int>(job.schedule.devices.size()), 1));
  const Index share_bytes = Arena::bytes_for<T>(n, each), width = min(job.panel_width, n);
  auto sites = job.reserve(share_bytes + 2 * Arena::bytes_for<T>(n, width), 3 * Arena::bytes_for<T>(n, 4));
  if (sites.empty()) return {{b, {}}};

  const Index bytes = sites[0].arena.left();
  const auto height = max<Index>(columns_in<T>(max(bytes / 16, (bytes - share_bytes) / 2), n, width), 4);
  std::vector<PanelBuffers> panels;
  panels.reserve(sites.size());
  for (auto& site : sites) panels.emplace_back(site.arena, Arena::bytes_for<T>(n, height));
  const Index cols = min(each, columns_in<T>(sites[0].arena.left(), n, each));
  std::vector<Share<T>> shares;
  for (Index j = 0; j < b.cols; j += cols) {
    const auto columns = b.block(0, j, n, cols);
    shares.push_back({columns, Arena(sites[shares.size() % sites.size()].arena).matrix_like(columns)});
  }

  for (std::size_t begin = 0; begin < shares.size(); begin += sites.size()) {
    for (Index i = 0; i < n; i += height) {
      const auto rows = l.block(i, 0, height, i + height);
      for (std::size_t s = 0; s < min(sites.size(), shares.size() - begin); ++s) {
        DeviceContext& device = sites[s].device;
        solve_rows(device, diag, alpha, panels[s].bring(device, rows), i, shares[begin + s]);
        if (job.is_sound()) shares[begin + s].done = i + rows.rows;
      }
    }
  }
  job.schedule.finish();
  return shares;
}

}  // namespace

template <class T>
void solve(Job& job, Side side, Uplo uplo, Op op, Diag diag, T alpha, Matrix<const T> a, Matrix<T> b) {
  if (b.empty() || alpha == T(0)) return trsm(host_context(), side, uplo, op, diag, alpha, a, b);
  const auto [l, x] = as_lower_system(side, uplo, op, a, b);
  for (const auto& [columns, copy, done] : solve_on_devices(job, diag, alpha, l, x)) {
    const auto rest = columns.from(done, 0);
    gemm(host_context(), T(-1), l.from(done, 0).first_cols(done), columns.first_rows(done).as_input(), alpha,
         rest);
    trsm(host_context(), Side::Left, Uplo::Lower, Op::NoTrans, diag, T(1), l.from(done, done), rest);
  }
}

template void solve(Job&, Side, Uplo, Op, Diag, Scalar, Matrix<const Scalar>, Matrix<Scalar>);

}  // namespace GABBRO_BACKEND

template <class Space, class T>
offload::Result offload_trsm(const std::vector<Space>& instances, const offload::Options& options, Side side,
                             Uplo uplo, Op op, Diag diag, T alpha, Matrix<const T> a, Matrix<T> b) {
  Job job(instances, options, max(b.rows, b.cols));
  solve(job, side, uplo, op, diag, alpha, a, b);
  return job.result(0);
}

template offload::Result offload_trsm(const std::vector<Exec>&, const offload::Options&, Side, Uplo, Op, Diag,
                                      Scalar, Matrix<const Scalar>, Matrix<Scalar>);

}  // namespace gabbro::detail
