#include <distributed/mpi/blacs.hpp>
#include <gabbro/detail/require.hpp>

// NOLINTBEGIN(readability-identifier-naming): the BLACS' names
extern "C" {
[[gnu::weak]] void Cblacs_gridinfo(int context, int* rows, int* cols, int* row, int* col);
[[gnu::weak]] void Cblacs_get(int context, int what, int* value);
[[gnu::weak]] MPI_Comm Cblacs2sys_handle(int handle);
}
// NOLINTEND(readability-identifier-naming)

namespace gabbro::mpi {
namespace {

/// With this, Cblacs_get gives a handle of a communicator that has just the ranks of the context.
constexpr int own_communicator = 10;

int context_key() {
  static const int key = [] {
    const auto drop = [](MPI_Comm /*communicator*/, int /*key*/, void* context, void* /*state*/) {
      delete static_cast<BlacsContext*>(context);
      return MPI_SUCCESS;
    };
    int made = 0;
    check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, drop, &made, nullptr));
    return made;
  }();
  return key;
}

}  // namespace

const Grid& BlacsContext::grid() {
  if (made.size() > 0) return made;
  Communicator by_rows;
  check_mpi(MPI_Comm_split(communicator, 0, place.row * place.cols + place.col, &by_rows.handle));
  return made = Grid(by_rows.handle, place.rows, place.cols);
}

Blacs Blacs::linked() { return {Cblacs_gridinfo, Cblacs_get, Cblacs2sys_handle}; }

BlacsPlace Blacs::place_in(int context) const {
  BlacsPlace place;
  if (gridinfo != nullptr) gridinfo(context, &place.rows, &place.cols, &place.row, &place.col);
  return place;
}

BlacsContext* Blacs::find(int context) const {
  detail::require(
      is_there(), "mpi::from_scalapack",
      "the program has not been linked with the BLACS' Cblacs_gridinfo, Cblacs_get and Cblacs2sys_handle");
  const BlacsPlace place = place_in(context);
  if (place.row < 0) return nullptr;
  int handle = 0, is_known = 0, size = 0;
  get(context, own_communicator, &handle);
  MPI_Comm communicator = communicator_of(handle);
  check_mpi(MPI_Comm_size(communicator, &size));
  detail::require(size == place.rows * place.cols, "mpi::from_scalapack",
                  "this BLACS has no communicator of just the context's ranks");
  BlacsContext* kept = nullptr;
  check_mpi(MPI_Comm_get_attr(communicator, context_key(), static_cast<void*>(&kept), &is_known));
  if (is_known == 0)
    check_mpi(MPI_Comm_set_attr(communicator, context_key(), kept = new BlacsContext{communicator, place}));
  return kept;
}

Grid from_scalapack(int context) {
  BlacsContext* const found = Blacs::linked().find(context);
  return found != nullptr ? found->grid() : Grid();
}

}  // namespace gabbro::mpi
