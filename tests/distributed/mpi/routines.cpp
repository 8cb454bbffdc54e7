// gabbro::mpi beside the reference LAPACK, on every grid that the ranks can form.
#include "support.hpp"

namespace gabbro::test {
namespace tested = mpi;
}

#include "../grid_routines.hpp"

namespace gabbro::test {
namespace {

/// Every rank's entries, where the others have zeros.
template <class Value>
void merge_all(std::vector<Value>& entries) {
  MPI_Allreduce(MPI_IN_PLACE, entries.data(), static_cast<int>(entries.size() * sizeof(Value)), MPI_BYTE,
                MPI_BOR, MPI_COMM_WORLD);
}

/// ScaLAPACK's ipiv or tau, with a stride, on the device.
template <class Exec, class Value>
class TiedVector {
 public:
  /// `indices` are those of the rank's entries in the submatrix, which has `count`.
  TiedVector(std::vector<int> indices, int count, Value origin)
      : indices_(std::move(indices)), count_(count), origin_(origin), table_("tied", indices_.size(), 2) {}

  auto view() const { return Kokkos::subview(table_, Kokkos::ALL, 0); }

  /// Fails the test unless every rank has its own, and has nothing else.
  std::vector<Value> fetch() const {
    const auto own = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), table_);
    const auto is_wanted = [&](int k) { return k >= 0 && k < count_; };
    std::vector<Value> all(count_);
    for (std::size_t i = 0; i < indices_.size(); ++i) {
      if (is_wanted(indices_[i])) all[indices_[i]] = own(i, 0) - origin_;
    }
    merge_all(all);
    for (std::size_t i = 0; i < indices_.size(); ++i)
      EXPECT_TRUE(own(i, 0) == (is_wanted(indices_[i]) ? all[indices_[i]] + origin_ : Value(0)) &&
                  own(i, 1) == Value(0));
    return all;
  }

 private:
  std::vector<int> indices_;
  int count_;
  Value origin_;
  Kokkos::View<Value**, Kokkos::LayoutRight, typename Exec::memory_space> table_;
};

template <class Exec, class T>
class Framed {
 public:
  Framed(const mpi::Grid& grid, const Dense<T>& a, const on_grid::Framing& how, Storage storage)
      : m_(a.rows),
        n_(a.cols),
        top_(how.top),
        left_(how.left),
        whole_(grid, placed(a, m_ + 2 * top_, n_ + 2 * left_, top_, left_, poison<T>()),
               {how.row_block, how.col_block, how.shift}, storage) {
    const mpi::Distribution& d = whole_.distribution;
    for (Index i = 0; i < d.local_rows(grid); ++i)
      rows_.push_back(static_cast<int>(d.global_row(grid, i)) - top_);
    for (Index j = 0; j < d.local_cols(grid); ++j)
      cols_.push_back(static_cast<int>(d.global_col(grid, j)) - left_);
  }

  auto matrix() const {
    return whole_.matrix().submatrix(top_ + 1, 1, m_, n_ + left_).submatrix(1, left_ + 1, m_, n_);
  }
  TiedVector<Exec, int> pivots() const { return {rows_, std::min(m_, n_), top_}; }
  TiedVector<Exec, T> tau() const { return {cols_, std::min(m_, n_), T(0)}; }

  /// Fails the test if the frame has changed.
  Dense<T> fetch() const {
    Dense<T> all(m_, n_);
    const auto own = whole_.local.fetch();
    const auto frame = own.map([&](int i, int j, T x) {
      if (rows_[i] < 0 || rows_[i] >= m_ || cols_[j] < 0 || cols_[j] >= n_) return x;
      return all(rows_[i], cols_[j]) = x, poison<T>();
    });
    EXPECT_TRUE(equal(frame, Dense<T>(own.rows, own.cols, poison<T>())));
    merge_all(all.entries);
    return all;
  }

 private:
  int m_, n_, top_, left_;
  Shared<Exec, T> whole_;
  std::vector<int> rows_, cols_;
};

template <class Space, class T>
struct GridSite {
  using Exec = Space;
  const mpi::Grid& grid;

  template <class F>
  auto apply(const F& f) const {
    return f(Exec(), grid);
  }
  Framed<Exec, T> deal(const Dense<T>& a, const on_grid::Framing& how, on_grid::Dice& dice) const {
    return {grid, a, how, storage_at(dice.below(4) + how.shift % 2 * this_rank())};
  }
};

template <class Exec, class T, class F>
void for_each_site(const F& f) {
  for_each_grid([&](const mpi::Grid& grid, mpi::Order /*order*/) { f(GridSite<Exec, T>{grid}); });
}

GABBRO_SUITE(Mpi, EveryScalar);
GABBRO_GRID_TESTS(Mpi)

TYPED_TEST(Mpi, EveryRankGetsTheFirstBadPivot) {
  GABBRO_CASE;
  for_each_grid([&](const mpi::Grid& grid, mpi::Order /*order*/) {
    for (const int k : {0, 9, 16, 39}) {
      DefiniteSystem<T> system(triangles[k % 2], 40, 2);
      system.a(39, 39) = T(-1), system.a(k, k) = k % 3 == 0 ? poison<T>() : T(-1);
      const Shared<Exec, T> a(grid, system.a, {8, 8}), b(grid, system.b, {8, 8});
      EXPECT_EQ(mpi::posv(exec, grid, triangles[k % 2], a.matrix(), b.matrix()), k + 1);
      EXPECT_TRUE(b.is_near(system.b));
    }
  });
}

// Large enough that the host defers its updates in several slices.
TYPED_TEST(Mpi, FactorsAndSolvesInSlices) {
  GABBRO_CASE;
  const int n = 420;
  const DefiniteSystem<T> system(Uplo::Upper, n, 70);
  for_each_grid([&](const mpi::Grid& grid, mpi::Order /*order*/) {
    const Shared<Exec, T> a(grid, system.a, {64, 64}), b(grid, system.b, {64, 64});
    EXPECT_EQ(mpi::potrf(exec, grid, Uplo::Upper, a.matrix()), 0);
    mpi::potrs(exec, grid, Uplo::Upper, a.matrix(), b.matrix());
    EXPECT_TRUE(a.is_near(system.factor, n));
    EXPECT_TRUE(b.is_near(system.x, n));
  });
}

/// From every grid to the one of the last ranks in reverse, which may be all of them, and back.
TYPED_TEST(Mpi, RedistributesBetweenGrids) {
  GABBRO_CASE;
  const auto given = random<T>(45, 38);
  for (int count = 1; count <= rank_count(); ++count) {
    MPI_Comm last = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, this_rank() >= rank_count() - count ? 0 : MPI_UNDEFINED, -this_rank(),
                   &last);
    const int rows = count % 2 == 0 ? 2 : count;
    const mpi::Grid to = last != MPI_COMM_NULL ? mpi::Grid(last, rows, count / rows) : mpi::Grid();
    std::optional<Shared<Exec, T>> b;
    if (last != MPI_COMM_NULL) b.emplace(to, Dense<T>(45, 38), Blocks{16, 9, 1}), MPI_Comm_free(&last);
    for_each_grid([&](const mpi::Grid& from, mpi::Order /*order*/) {
      const Shared<Exec, T> a(from, given, {4, 5}), back(from, Dense<T>(45, 38), {7, 2, 1});
      const auto there = b ? b->matrix() : decltype(a.matrix()){};
      mpi::redistribute(exec, from, a.matrix(), to, there);
      EXPECT_TRUE(!b || b->is_near(given));
      mpi::redistribute(exec, from, to, there, from, back.matrix());
      EXPECT_TRUE(back.is_near(given));
      EXPECT_EQ(mpi::lange(exec, to, Norm::Max, there) > 0, b.has_value());
    });
  }
}

}  // namespace
}  // namespace gabbro::test
