// One call from Python: its arrays as Stacks, the memory for its results, and its errors.
//
// NumPy's arrays of one floating-point type are taken here alone, since a tiny call has only microseconds.
// gabbro/_arrays.py prepares all others.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <string>
#include <vector>

#include "place.hpp"

namespace gabbro::python {

namespace nb = nanobind;
using Shape = std::vector<Index>;

/// It becomes numpy.linalg.LinAlgError.
struct LinAlgError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Raises ValueError, with text() as the message, unless something holds.
template <class Text>
void require(bool holds, const Text& text) {
  if (!holds) throw nb::value_error(std::string(text()).c_str());
}
std::string text_of(const Shape& shape);

struct Input {
  const char* name;
  nb::object object;
  int core_rank = 2;        ///< 2 for matrices and 1 for vectors. The axes before those are the stack's.
  bool is_integer = false;  ///< and so takes no part in the promotion of types
  nb::ndarray<nb::ro> array{};

  Index ndim() const { return static_cast<Index>(array.ndim()); }
  Index rows() const { return static_cast<Index>(array.shape(array.ndim() - core_rank)); }
  Index cols() const { return core_rank == 1 ? 1 : static_cast<Index>(array.shape(array.ndim() - 1)); }
  Shape shape() const { return {array.shape_ptr(), array.shape_ptr() + array.ndim()}; }
  Shape batch() const { return {array.shape_ptr(), array.shape_ptr() + array.ndim() - core_rank}; }
  Index count() const;
};

/// As a core_rank: a vector if it has one axis, and otherwise matrices.
inline constexpr int right_hand_side = -1;

/// A result, or a temporary.
struct Output : Stack {
  Scalar scalar = Scalar::Double;
  int core_rank = 2;
  nb::object object{};  ///< if an array library has made it, or it is an input
  std::shared_ptr<void> memory{};

  int* ints() const { return static_cast<int*>(data); }
};

class Call {
 public:
  /// Brings the inputs to one type, and broadcasts their stacks.
  explicit Call(std::vector<Input> given);

  std::vector<Input> inputs;
  Scalar scalar = Scalar::Double;
  Shape batch;
  Index count = 1;

  Place& place() const { return *place_; }
  void require_square(int input) const;
  void require_rows(int input, Index rows) const;

  /// An input, which must not be written, as `count` matrices. The second leaves a single matrix single.
  Stack stack(int input);
  Stack stack_or_one(int input);
  /// The same with a unit stride.
  Stack dense_vector(int input);

  /// New, in the layout that Gabbro is fastest on. Without `matrices`, there are `count`.
  Output matrices(Index rows, Index cols, Index how_many = -1) const {
    return make(scalar, 2, rows, cols, how_many);
  }
  Output vectors(Scalar of, Index length, Index how_many = -1) const {
    return make(of, 1, length, 1, how_many);
  }
  Output numbers(Scalar of, Index how_many = -1) const { return make(of, 0, 1, 1, how_many); }
  Output by_columns(int core_rank, Index rows, Index cols) const {
    return make(scalar, core_rank, rows, cols, -1, true);
  }

  /// Room for what LAPACK writes over an input: that input itself if it may be, and otherwise a new one.
  Output like(int input, const Stack& given, bool may_overwrite) const;

  /// Releases the GIL.
  void run(const std::function<void(const Operations&)>& work) const;

  /// Inside `run`. With `checks`, waits and raises LinAlgError for the first matrix that has failed, which
  /// says(its info). Without, makes NaN of that matrix's results.
  void conclude(const Operations& operations, bool checks, const Output& infos,
                const std::function<const char*(int)>& says,
                std::initializer_list<const Output*> results) const;

  /// In the type of the inputs. It takes the output's memory.
  nb::object give(Output& output) const;

 private:
  bool imports_directly();
  void prepare();
  void broadcast();
  void make_contiguous(Input& input, bool broadcasts) const;
  std::optional<Stack> try_stack(const Input& input) const;
  Output make(Scalar of, int core_rank, Index rows, Index cols, Index how_many,
              bool needs_columns = false) const;
  Shape shape_of(const Output& output) const;
  std::string position_of(Index matrix) const;

  nb::object library_;  ///< none for NumPy's own arrays
  bool is_numpy_ = true, allocates_ = false;
  int device_ = on_host;
  void* stream_ = nullptr;
  Place* place_ = nullptr;
  const Operations* operations_ = nullptr;
};

}  // namespace gabbro::python
