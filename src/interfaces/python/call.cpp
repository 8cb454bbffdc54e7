#include "call.hpp"

#include <unistd.h>

#include <complex>
#include <numeric>

namespace gabbro::python {
namespace {

nb::dlpack::dtype dtype_of(Scalar scalar) {
  using Code = nb::dlpack::dtype_code;
  const Code code = scalar >= Scalar::Int32 ? Code::Int : is_complex(scalar) ? Code::Complex : Code::Float;
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * size_of(scalar)), 1};
}

std::optional<Scalar> scalar_of(const Input& input) {
  for (int s = 0; s <= static_cast<int>(Scalar::Int64); ++s) {
    if (input.array.dtype() == dtype_of(static_cast<Scalar>(s))) return static_cast<Scalar>(s);
  }
  return {};
}

/// Kept for good, since the interpreter may be gone before static objects are destroyed.
nb::handle imported(const char* module, const char* name) {
  return nb::object(nb::module_::import_(module).attr(name)).release();
}

void* address_in(const nb::object& number) {
  return reinterpret_cast<void*>(nb::cast<std::uintptr_t>(number));  // NOLINT(performance-no-int-to-ptr)
}

nb::tuple tuple_of(const Shape& shape) {
  nb::list extents;
  for (const Index extent : shape) extents.append(extent);
  return nb::tuple(extents);
}

Index product_of(const Shape& shape) {
  Index product = 1;
  for (const Index extent : shape) {
    if (__builtin_mul_overflow(product, extent, &product)) throw std::bad_alloc();
  }
  return product;
}

/// Before Python 3.14, a daemon thread that asks for the GIL once the interpreter is ending is unwound, which
/// would abort the process here. It sleeps instead, as it does from 3.14 on.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(thread_);
    } catch (...) {
      for (;;) pause();
    }
  }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

}  // namespace

std::string text_of(const Shape& shape) {
  std::string text;
  for (const Index extent : shape) text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

Index Input::count() const { return product_of(batch()); }

Call::Call(std::vector<Input> given) : inputs(std::move(given)) {
  if (!imports_directly()) prepare();
  scalar = scalar_of(inputs[0]).value();
  const auto& first = inputs[0].array;
  const bool is_on_gpu = first.device_type() != nb::device::cpu::value;
  if (is_on_gpu && first.device_type() != gpu_device_type())
    throw nb::type_error(gpu_device_type() == 0
                             ? "the array is on a device, but this Gabbro was built for the host alone"
                             : "the array is on another kind of device than this Gabbro was built for");
  device_ = is_on_gpu ? first.device_id() : on_host;
  for (Input& input : inputs) {
    if (input.core_rank == right_hand_side) input.core_rank = input.ndim() <= 1 ? 1 : 2;
    if (input.ndim() < input.core_rank)
      throw LinAlgError(input.name + (" has shape " + text_of(input.shape())) + " but must have at least " +
                        (input.core_rank == 1 ? "one axis" : "two axes"));
    require(input.array.device_type() == first.device_type() && input.array.device_id() == first.device_id(),
            [&] { return std::string(inputs[0].name) + " and " + input.name + " are on different devices"; });
  }
  broadcast();
  place_ = &Place::at(device_);
  operations_ = place_->operations(scalar);
  if (operations_ == nullptr)
    throw nb::type_error((std::string("this Gabbro was built without ") + name_of(scalar)).c_str());
}

bool Call::imports_directly() {
  static nb::handle ndarray;
  if (!ndarray.is_valid()) ndarray = imported("numpy", "ndarray");
  for (Input& input : inputs) {
    if (input.is_integer || !input.object.type().is(ndarray) ||
        !nb::try_cast(input.object, input.array, false))
      return false;
    if (scalar_of(input).value_or(Scalar::Int32) >= Scalar::Int32 ||
        input.array.dtype() != inputs[0].array.dtype())
      return false;
  }
  return true;
}

void Call::prepare() {
  nb::list objects, are_integers;
  for (const Input& input : inputs) objects.append(input.object), are_integers.append(input.is_integer);
  static nb::handle in_python;
  if (!in_python.is_valid()) in_python = imported("gabbro._arrays", "prepare");
  const nb::object prepared = in_python(objects, are_integers);
  library_ = prepared[0];
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i].object = prepared[1][i];
    inputs[i].array = nb::cast<nb::ndarray<nb::ro>>(library_.attr("export")(inputs[i].object), false);
  }
  is_numpy_ = nb::cast<bool>(library_.attr("is_numpy"));
  allocates_ = nb::cast<bool>(library_.attr("allocates"));
  stream_ = address_in(library_.attr("stream"));
}

void Call::broadcast() {
  for (const Input& input : inputs) {
    const Shape own = input.batch();
    if (own.size() > batch.size()) batch.insert(batch.begin(), own.size() - batch.size(), 1);
    for (std::size_t k = 0; k < own.size(); ++k) {
      Index& extent = batch[batch.size() - own.size() + k];
      require(own[k] == extent || own[k] == 1 || extent == 1, [&] {
        return std::string("the stacks of ") + inputs[0].name + ", " + text_of(inputs[0].batch()) +
               ", and of " + input.name + ", " + text_of(own) + ", do not broadcast";
      });
      if (extent == 1) extent = own[k];
    }
  }
  count = product_of(batch);
}

void Call::require_square(int input) const {
  const Input& a = inputs[input];
  if (a.rows() != a.cols())
    throw LinAlgError(a.name + (" has shape " + text_of(a.shape())) + " but its matrices must be square");
}

void Call::require_rows(int input, Index rows) const {
  const Input& b = inputs[input];
  require(b.rows() == rows, [&] {
    return b.name + (" has shape " + text_of(b.shape())) + " but must have " + std::to_string(rows) +
           (b.core_rank == 1 ? " entries" : " rows") + ", as " + inputs[0].name + " has shape " +
           text_of(inputs[0].shape());
  });
}

/// None unless one stride leads through the whole stack, no stride is negative, and the data are aligned.
std::optional<Stack> Call::try_stack(const Input& input) const {
  const auto& a = input.array;
  const Index axes = input.ndim() - input.core_rank, missing = static_cast<Index>(batch.size()) - axes;
  Stack stack{const_cast<void*>(a.data()),
              count,
              input.rows(),
              input.cols(),
              0,
              a.stride(axes),
              input.core_rank == 1 ? 0 : a.stride(axes + 1)};
  if (stack.empty())
    return Stack{stack.data, count, stack.rows, stack.cols, stack.rows * stack.cols, stack.cols, 1};
  if (stack.rows == 1) stack.row_stride = stack.cols == 1 ? 1 : stack.cols * stack.col_stride;
  if (stack.cols == 1) stack.col_stride = stack.rows * stack.row_stride;
  Index inner = 1;
  for (Index k = static_cast<Index>(batch.size()) - 1; k >= 0; inner *= batch[k--]) {
    if (batch[k] == 1) continue;
    const Index stride = k < missing || a.shape(k - missing) == 1 ? 0 : a.stride(k - missing);
    if (inner == 1) stack.stride = stride;
    if (stride != stack.stride * inner) return {};
  }
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(stack.data) % a.itemsize() == 0;
  return is_aligned && stack.stride >= 0 && stack.row_stride > 0 && stack.col_stride > 0
             ? std::optional(stack)
             : std::nullopt;
}

void Call::make_contiguous(Input& input, bool broadcasts) const {
  Shape shape = input.shape();
  if (broadcasts)
    shape.erase(shape.begin(), shape.end() - input.core_rank),
        shape.insert(shape.begin(), batch.begin(), batch.end());
  const nb::object library =
      library_.is_valid() ? library_ : nb::module_::import_("gabbro._arrays").attr("NUMPY");
  input.object = library.attr("contiguous")(input.object, tuple_of(shape));
  input.array = nb::cast<nb::ndarray<nb::ro>>(library.attr("export")(input.object), false);
}

Stack Call::stack(int input) {
  if (const auto as_given = try_stack(inputs[input])) return *as_given;
  make_contiguous(inputs[input], inputs[input].count() > 1);
  return try_stack(inputs[input]).value();
}

Stack Call::stack_or_one(int input) {
  Stack all = stack(input);
  if (count > 1 && all.stride == 0) all.count = 1;
  return all;
}

Stack Call::dense_vector(int input) {
  if (stack(input).row_stride != 1) make_contiguous(inputs[input], false);
  return stack(input);
}

Shape Call::shape_of(const Output& output) const {
  Shape shape = output.count == count ? batch : Shape{output.count};
  if (output.core_rank > 0) shape.push_back(output.rows);
  if (output.core_rank > 1) shape.push_back(output.cols);
  return shape;
}

Output Call::make(Scalar of, int core_rank, Index rows, Index cols, Index how_many,
                  bool needs_columns) const {
  const Index matrices = how_many < 0 ? count : how_many;
  // JAX wants its arrays by rows.
  const bool by_columns =
      core_rank < 2 || needs_columns || (matrices == 1 && rows > 32 && (is_numpy_ || allocates_));
  Output output{{nullptr, matrices, rows, cols, rows * cols, by_columns ? 1 : std::max<Index>(cols, 1),
                 by_columns ? std::max<Index>(rows, 1) : 1},
                of,
                core_rank};
  if (allocates_) {
    const nb::object made =
        library_.attr("empty")(tuple_of(shape_of(output)), name_of(of), by_columns && core_rank == 2);
    output.object = made[0];
    output.data = address_in(made[1]);
  } else {
    output.memory = place_->allocate(product_of({matrices, rows, cols, size_of(of), 2}) / 2);
    output.data = output.memory.get();
  }
  return output;
}

Output Call::like(int input, const Stack& given, bool may_overwrite) const {
  const Input& a = inputs[input];
  const bool is_dense = (given.count == 1 || given.stride == given.rows * given.cols) &&
                        ((given.row_stride == 1 && given.col_stride == given.rows) ||
                         (given.col_stride == 1 && given.row_stride == given.cols));
  // Another input may show the same memory.
  const auto may_share = [&](const Input& other) {
    const auto* const start = static_cast<const char*>(other.array.data());
    Index span = 1;
    for (std::size_t k = 0; k < other.array.ndim(); ++k)
      span += std::abs((static_cast<Index>(other.array.shape(k)) - 1) * other.array.stride(k));
    const auto* const own = static_cast<const char*>(given.data);
    return &other != &a && own < start + span * other.array.itemsize() && start < own + a.array.nbytes();
  };
  if (may_overwrite && is_dense && given.count == count && a.batch() == batch &&
      std::none_of(inputs.begin(), inputs.end(), may_share) &&
      nb::cast<bool>(nb::module_::import_("gabbro._arrays").attr("is_writable")(a.object)))
    return {given, scalar, a.core_rank, a.object};
  return make(scalar, a.core_rank, given.rows, given.cols, given.count);
}

void Call::run(const std::function<void(const Operations&)>& work) const {
  if (count == 0) return;
  const WithoutGil released;
  const auto with_operations = [&] { work(*operations_); };
  place_->run(stream_, !allocates_, std::cref(with_operations));
}

std::string Call::position_of(Index matrix) const {
  Shape position(batch.size());
  for (std::size_t k = batch.size(); k > 0; matrix /= batch[--k]) position[k - 1] = matrix % batch[k - 1];
  return batch.empty() ? "" : " at index " + text_of(position) + " of the stack";
}

void Call::conclude(const Operations& operations, bool checks, const Output& infos,
                    const std::function<const char*(int)>& says,
                    std::initializer_list<const Output*> results) const {
  if (!checks) {
    for (const Output* result : results) operations.spoil(*result, infos.ints(), infos.count);
  } else if (const auto failure = operations.first_failure(infos.ints(), infos.count)) {
    throw LinAlgError(says(failure->info) + position_of(failure->matrix));
  }
}

nb::object Call::give(Output& output) const {
  if (output.object.is_valid()) return output.object;
  const Shape shape = shape_of(output);
  const std::vector<std::size_t> extents(shape.begin(), shape.end());
  Shape strides(shape.size(), output.stride);
  for (std::size_t k = batch.size(); k > 1; --k) strides[k - 2] = strides[k - 1] * batch[k - 1];
  if (output.core_rank > 0) strides[batch.size()] = output.row_stride;
  if (output.core_rank > 1) strides.back() = output.col_stride;
  const nb::capsule owner(new std::shared_ptr<void>(std::move(output.memory)),
                          [](void* kept) noexcept { delete static_cast<std::shared_ptr<void>*>(kept); });
  const auto dtype = dtype_of(output.scalar);
  if (is_numpy_) {
    const nb::object array =
        nb::ndarray<nb::numpy>(output.data, extents.size(), extents.data(), owner, strides.data(), dtype)
            .cast();
    return shape.empty() ? nb::object(array[nb::tuple()]) : array;
  }
  const int type = device_ == on_host ? nb::device::cpu::value : gpu_device_type();
  return library_.attr("adopt")(nb::ndarray<nb::array_api>(output.data, extents.size(), extents.data(), owner,
                                                           strides.data(), dtype, type, std::max(device_, 0))
                                    .cast());
}

}  // namespace gabbro::python
