// A trial of a batched routine: its operands in the form that --layout and --variable ask for.
#pragma once

#include "batches.hpp"
#include "routine.hpp"

namespace gabbro::tester {

template <class T>
class BatchTrial {
 public:
  /// An operand, and its batch as Gabbro takes it. One type can hold every form.
  struct Part {
    Operand<T>& data;
    batched::VariableBatch<T> form;
  };

  const Index count;
  const Kokkos::View<int*, Exec::memory_space> infos;

  /// A --batch in bytes counts those of the matrices of rows x cols.
  BatchTrial(Trial<T>& trial, Index rows, Index cols)
      : count(count_for(trial.options, rows, cols)),
        infos(trial.infos(count)),
        trial_(trial),
        sizes_(random_sizes(trial.options.variable ? count : 0, rows)) {}

  /// With --variable, its rows vary, and so do its columns unless they are --nrhs.
  Part add(Index rows, Index cols, Role role = Role::Plain, bool cols_vary = true) {
    auto& data = trial_.batch(count, rows, cols, role);
    auto batch = data.result();
    if (trial_.options.layout(true) == Layout::Pointers)
      batch.pointers = data.pointers(), batch.first.data = nullptr;
    if (!trial_.options.variable) return {data, {batch}};
    pad(data.original(), sizes_, cols_vary, role == Role::Plain ? 0 : 1);
    const batched::RawBatch<T> bounds{batch};
    return {data,
            {cols_vary ? batched::variable(bounds, sizes_, sizes_).batch
                       : batched::variable(bounds, sizes_).batch}};
  }

  PivotRows pivots(Index steps, bool swaps = false) const { return make_pivots(count, steps, swaps, sizes_); }

  /// Calls f with infos if the sizes vary, and otherwise with nothing.
  template <class F>
  void with_optional_infos(const F& f) const {
    trial_.options.variable ? f(infos) : f();
  }

  /// `multiply_adds` are those of one matrix. Sizes that vary have a quarter as many on average.
  template <class... Settings>
  void describe(std::vector<std::pair<std::string, Index>> extents, double multiply_adds,
                Settings... settings) {
    extents.emplace_back("batch", count);
    trial_.describe(extents, volume(count) * multiply_adds / (trial_.options.variable ? 4 : 1), settings...);
    if (trial_.options.variable) trial_.row.settings.emplace_back("sizes", "variable");
  }

  /// Times a loop of f(b) over the matrices on the host.
  template <class F>
  void time_lapack(const F& f, const vendor::Call& stage_out = {}) {
    trial_.time_lapack(
        [&] {
          for (Index b = 0; b < count; ++b) f(b);
        },
        stage_out);
  }

  /// `prepare` takes a vendor::MagmaDenseBatched<T> and the orders, which MAGMA gets as they are.
  template <class Prepare>
  void time_magma([[maybe_unused]] const Prepare& prepare) {
    if constexpr (vendor::has_magma) {
      if (!trial_.options.magma) return;
      const int* const orders = trial_.options.variable ? sizes_.data() : nullptr;
      trial_.row.peers.emplace_back("magma", trial_.verified_time("magma", [&] {
        return prepare(vendor::MagmaDenseBatched<T>(), orders);
      }));
    }
  }

  static Index count_for(const Options& options, Index rows, Index cols) {
    const Index fitting =
        options.batch / static_cast<Index>(sizeof(T)) / std::max<Index>(rows, 1) / std::max<Index>(cols, 1);
    return options.batch_is_bytes ? std::max<Index>(fitting, 1) : options.batch;
  }

 private:
  Trial<T>& trial_;
  Sizes sizes_;
};

}  // namespace gabbro::tester
