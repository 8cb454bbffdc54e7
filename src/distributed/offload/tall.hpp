// A tall host matrix as a short one with the same QR factorization, as in TSQR (Demmel, Grigori, Hoemmen and
// Langou, 2012).
//
// The rows under its leading square go through the devices in chunks, and each is factored as Q_p R_p. No
// reflector of the matrix starts in those rows. So the square, with all R_p under it, has the matrix's own R
// and tau, and its reflectors become the matrix's when Q_p multiplies them. A right-hand side goes along as
// more columns. The matrix is uploaded twice, however tall it is.
#pragma once

#include <distributed/offload/job.hpp>
#include <gabbro/detail/entries/qr.hpp>
#include <gabbro/detail/memory.hpp>

namespace gabbro::detail::GABBRO_BACKEND {

template <class T>
class TallMatrix {
 public:
  /// B is multiplied by the Q of A, or if that `conjugates` by its conjugate.
  TallMatrix(Job& job, const Matrix<T>& a, const Matrix<T>& b, bool conjugates)
      : job_(job), a_(a), b_(b), conjugates_(conjugates) {
    const Index n = a.cols, min_height = Index{min_aspect} * n;
    const auto devices = static_cast<int>(job.schedule.devices.size());
    if (devices == 0 || a.rows <= n + min_height ||
        (devices == 1 && job.fits(Arena::bytes_for<T>(a.rows, n + 4))))
      return;
    const Index wanted = std::clamp(chunk_bytes / Index{sizeof(T)} / (n + b.cols), min_height,
                                    max(ceil_div(a.rows - n, devices), min_height));
    if (!job.fits(2 * bytes_for(min_height))) return;
    sites_ = job.reserve(2 * bytes_for(wanted), 2 * bytes_for(min_height));
    if (sites_.empty()) return;
    for (height_ = wanted; 2 * bytes_for(height_) > sites_[0].arena.left();)
      height_ = max(height_ - height_ / 8, min_height);
    chunks_ = (a.rows - n) / height_;
  }

  /// Whether the matrix gains by it. It does if it cannot be factored whole, and has many more rows than
  /// columns.
  bool is_worthwhile() const { return chunks_ > 0; }

  /// Calls solve(the short A, the short B), and returns its info. Unless that is 0, B is left as it was. Of a
  /// B that is not `given` whole only the leading rows are read, and the others count as zero.
  template <class Solve>
  int reduce(bool is_given, const Solve& solve) {
    const Index n = a_.cols, covered = n + chunks_ * height_, rows = (chunks_ + 1) * n + a_.rows - covered;
    const auto storage = uninitialized<Kokkos::View<T*, Kokkos::HostSpace>>(
        Host(), "gabbro::offload::stack", rows * (n + b_.cols) + n * chunks_);
    short_ = {storage.data(), rows, n + b_.cols, 1, rows};
    taus_ = {short_.address(0, short_.cols), n, chunks_, 1, n};
    const auto short_a = short_.first_cols(n), short_b = short_.from(0, n);
    const auto copy_ends = [&](const Matrix<T>& tall, const Matrix<T>& low, bool is_back) {
      for (const auto& [x, y] : {std::pair(tall.first_rows(n), low.first_rows(n)),
                                 std::pair(tall.from(covered, 0), low.from((chunks_ + 1) * n, 0))})
        assign(host_context(), whole(is_back ? y : x), is_back ? x : y);
    };

    copy_ends(a_, short_a, false), copy_ends(b_, short_b, false);
    for_each_chunk([&](auto& on, Index p) { compress(on, p, is_given ? b_.cols : 0); });
    const int info = solve(short_a, short_b);
    sites_ = job_.reserve(2 * bytes_for(height_), 2 * bytes_for(height_));
    for_each_chunk([&](auto& on, Index p) { expand(on, p, info == 0 ? b_.cols : 0, is_given); });
    copy_ends(a_, short_a, true);
    if (info == 0) copy_ends(b_, short_b, true);
    return info;
  }

 private:
  /// A chunk has at least so many rows for each column, which bounds the short matrix's share of the memory.
  static constexpr int min_aspect = 8;
  static constexpr Index chunk_bytes = Index{256} << 20;

  /// A chunk's work on a device, which stores nothing if a step fails.
  struct OnDevice {
    DeviceContext& device;
    Arena arena;

    Matrix<T> buffer(const Matrix<T>& like) { return arena.matrix_like(like); }
    void load(const Matrix<T>& host, const Matrix<T>& there) const { device.upload(host, there); }
    void store(const Matrix<T>& there, const Matrix<T>& host) const { device.download(there, host); }
    template <class Launch>
    void compute(const Accesses& accesses, const Launch& launch) const {
      device.compute(accesses, launch);
    }
  };
  /// The same work, once the devices have failed.
  struct OnHost {
    std::deque<std::vector<T>> buffers;

    Matrix<T> buffer(const Matrix<T>& like) {
      return {buffers.emplace_back(like.rows * like.cols).data(), like.rows, like.cols, 1, like.rows};
    }
    static void load(const Matrix<T>& from, const Matrix<T>& to) { assign(host_context(), whole(from), to); }
    static void store(const Matrix<T>& from, const Matrix<T>& to) { load(from, to); }
    template <class Launch>
    static void compute(const Accesses& /*accesses*/, const Launch& launch) {
      launch(host_context());
    }
  };

  Index bytes_for(Index height) const {
    const auto bytes = [&](Index rows) {
      return Arena::bytes_for<T>(rows, a_.cols) + Arena::bytes_for<T>(rows, b_.cols);
    };
    return bytes(height) + Arena::bytes_for<T>(height, a_.cols) + Arena::bytes_for<T>(a_.cols, 1) +
           bytes(a_.cols);
  }

  /// Each device has two buffers: one is filled or emptied while the other is computed on.
  template <class F>
  void for_each_chunk(const F& f) {
    Index done = 0;
    for (const auto count = static_cast<Index>(sites_.size()); count > 0 && done < chunks_; ++done) {
      OnDevice on{sites_[done % count].device, sites_[done % count].arena};
      on.arena.split(done / count % 2 * bytes_for(height_));
      f(on, done);
      if (!job_.is_sound()) break;
    }
    job_.schedule.finish();
    for (; done < chunks_; ++done) {
      OnHost on;
      f(on, done);
    }
  }

  Matrix<T> chunk_of(const Matrix<T>& x, Index p, Index cols) const {
    return x.block(a_.cols + p * height_, 0, height_, cols);
  }
  Matrix<T> short_of(Index p, Index first, Index cols) const {
    return short_.block((p + 1) * a_.cols, first, a_.cols, cols);
  }
  Matrix<T> tau_of(Index p) const { return taus_.block(0, p, taus_.rows, 1); }

  template <class On>
  static Matrix<T> loaded(On& on, const Matrix<T>& host) {
    const auto there = on.buffer(host);
    return on.load(host, there), there;
  }

  template <class AnyContext>
  void times_q(const AnyContext& context, Op op, const Matrix<T>& v, const Matrix<T>& tau,
               const Matrix<T>& x) const {
    const auto meant = [&](const Matrix<T>& y) {
      return conjugates_ ? y.as_input().conjugate() : y.as_input();
    };
    ormqr(context, Side::Left, op, meant(v), meant(tau), x);
  }

  /// Leaves Q_p in the chunk of A, and R_p and the top of Q_p^H B_p in the short matrices.
  template <class On>
  void compress(On& on, Index p, Index nrhs) const {
    const Index n = a_.cols;
    const auto v = loaded(on, chunk_of(a_, p, n)), x = loaded(on, chunk_of(b_, p, nrhs));
    const auto tau = on.buffer(tau_of(p)), r = on.buffer(short_of(p, 0, n));
    on.compute({writes(v), writes(x), writes(tau), writes(r)}, [&](const auto& context) {
      geqrf(context, v, tau);
      times_q(context, Op::ConjTrans, v, tau, x);
      assign(context, triangle(v.first_rows(n), Uplo::Upper), r);
    });
    on.store(v, chunk_of(a_, p, n)), on.store(tau, tau_of(p));
    on.store(r, short_of(p, 0, n)), on.store(x.first_rows(n), short_of(p, n, nrhs));
  }

  /// A_p := Q_p (its short rows, 0), and B_p := Q_p (its short rows, the rest of Q_p^H B_p).
  template <class On>
  void expand(On& on, Index p, Index nrhs, bool is_given) const {
    const Index n = a_.cols;
    const auto v = loaded(on, chunk_of(a_, p, n)), tau = loaded(on, tau_of(p)), result = on.buffer(v);
    const auto x = is_given ? loaded(on, chunk_of(b_, p, nrhs)) : on.buffer(chunk_of(b_, p, nrhs));
    on.compute({reads(v), reads(tau), writes(x), writes(result)}, [&](const auto& context) {
      assign(context, constant(result, T(0), T(0)), result);
      is_given ? times_q(context, Op::ConjTrans, v, tau, x) : assign(context, constant(x, T(0), T(0)), x);
    });
    on.load(short_of(p, 0, n), result.first_rows(n)), on.load(short_of(p, n, nrhs), x.first_rows(n));
    on.compute({reads(v), reads(tau), writes(x), writes(result)}, [&](const auto& context) {
      ormqr(context, Side::Left, Op::NoTrans, v.as_input(), tau.as_input(), result);
      times_q(context, Op::NoTrans, v, tau, x);
    });
    on.store(result, chunk_of(a_, p, n)), on.store(x, chunk_of(b_, p, nrhs));
  }

  Job& job_;
  Matrix<T> a_, b_, short_{}, taus_{};
  bool conjugates_;
  std::vector<Job::Site> sites_;
  Index height_ = 0, chunks_ = 0;
};

}  // namespace gabbro::detail::GABBRO_BACKEND
