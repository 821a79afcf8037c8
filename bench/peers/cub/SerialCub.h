//===- SerialCub.h - CUB's primitives, as host loops ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each does what CUB promises, and no more: a reduce takes its operands in
// reverse, since CUB's needs them to commute. They let check.py run the peers'
// iterators and operators without a GPU.
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_PEERS_CUB_SERIALCUB_H
#define SWEEP_PEERS_CUB_SERIALCUB_H

#include <cuda/std/functional>
#include <cuda/std/iterator>
#include <cuda/std/utility>
#include <cuda_runtime_api.h>

#include <optional>

namespace cub {

template <typename Key, typename Value>
struct KeyValuePair {
  Key key;
  Value value;
};
struct NullType {};
enum class ForceInclusive { No };

namespace serial {
template <typename Work>
cudaError_t run(void *temp, size_t &bytes, Work work) {
  if (temp)
    work();
  else
    bytes = 1;
  return cudaSuccess;
}

template <typename In, typename Op, typename T>
T reduce(In in, int begin, int end, Op op, T total) {
  while (end-- > begin)
    total = op(total, in[end]);
  return total;
}

/// The position of the first best element, counted from `begin`.
template <typename In, typename Better>
int find(In in, int begin, int end, Better better) {
  int best = begin;
  for (int i = begin; i < end; ++i)
    if (better(in[i], in[best]))
      best = i;
  return best - begin;
}

/// Exclusive if there is an `init`.
template <typename In, typename Out, typename Op,
          typename T = cuda::std::iter_value_t<In>>
void scan(In in, Out out, int begin, int end, Op op,
          std::optional<T> init = {}) {
  std::optional<T> total = init;
  for (int i = begin; i < end; ++i) {
    T next = total ? T(op(*total, in[i])) : T(in[i]);
    out[i] = init ? *total : next;
    total = next;
  }
}

template <typename Keys, typename Visit>
void forEachRun(Keys keys, int size, Visit visit) {
  for (int begin = 0, end = 1; end <= size; ++end)
    if (end == size || keys[end] != keys[begin])
      visit(cuda::std::exchange(begin, end), end);
}
} // namespace serial

struct DeviceTransform {
  static cudaError_t Transform(auto in, auto out, int size, auto function,
                               cudaStream_t) {
    for (int i = 0; i < size; ++i)
      out[i] = function(in[i]);
    return cudaSuccess;
  }
};

struct DeviceReduce {
  template <typename T>
  static cudaError_t TransformReduce(void *temp, size_t &bytes, auto in,
                                     auto out, int size, auto op, auto map,
                                     T init, cudaStream_t) {
    auto step = [&](T total, auto item) { return op(total, map(item)); };
    return serial::run(temp, bytes,
                       [&] { *out = serial::reduce(in, 0, size, step, init); });
  }
  template <typename T>
  static cudaError_t Sum(void *temp, size_t &bytes, const T *in, T *out,
                         int size, cudaStream_t stream) {
    return TransformReduce(temp, bytes, in, out, size, cuda::std::plus<>{},
                           cuda::std::identity{}, T{}, stream);
  }
  static cudaError_t ArgMax(void *temp, size_t &bytes, auto in, auto value,
                            auto position, int size, auto /*stream*/) {
    return serial::run(temp, bytes, [&] {
      *position = serial::find(in, 0, size, cuda::std::greater<>{});
      *value = in[*position];
    });
  }
};

struct DeviceSegmentedReduce {
  static cudaError_t Reduce(void *temp, size_t &bytes, auto in, auto out,
                            int segments, auto begins, auto ends, auto op,
                            auto init, cudaStream_t) {
    return serial::run(temp, bytes, [&] {
      for (int i = 0; i < segments; ++i)
        out[i] = serial::reduce(in, begins[i], ends[i], op, init);
    });
  }
  static cudaError_t Reduce(void *temp, size_t &bytes, auto in, auto out,
                            int segments, int length, auto op, auto init,
                            cudaStream_t) {
    return serial::run(temp, bytes, [&] {
      for (int i = 0; i < segments; ++i)
        out[i] = serial::reduce(in, i * length, (i + 1) * length, op, init);
    });
  }
  static cudaError_t ArgMax(void *temp, size_t &bytes, auto in, auto out,
                            int segments, auto begins, auto ends,
                            cudaStream_t) {
    return serial::run(temp, bytes, [&] {
      for (int i = 0; i < segments; ++i) {
        int at = serial::find(in, begins[i], ends[i], cuda::std::greater<>{});
        out[i] = KeyValuePair<int, float>{at, in[begins[i] + at]};
      }
    });
  }
  template <typename Better = cuda::std::greater<>>
  static cudaError_t ArgMax(void *temp, size_t &bytes, auto in, auto out,
                            int segments, int length, cudaStream_t) {
    return serial::run(temp, bytes, [&] {
      for (int i = 0; i < segments; ++i) {
        int at = serial::find(in, i * length, (i + 1) * length, Better{});
        out[i] = cuda::std::pair<int, float>{at, in[i * length + at]};
      }
    });
  }
  static cudaError_t ArgMin(auto &&...arguments) {
    return ArgMax<cuda::std::less<>>(arguments...);
  }
};

struct DeviceScan {
  static cudaError_t InclusiveScan(void *temp, size_t &bytes, auto in, auto out,
                                   auto op, int size, cudaStream_t) {
    return serial::run(temp, bytes,
                       [&] { serial::scan(in, out, 0, size, op); });
  }
  static cudaError_t ExclusiveScan(void *temp, size_t &bytes, auto in, auto out,
                                   auto op, auto init, int size, cudaStream_t) {
    return serial::run(temp, bytes, [&] {
      serial::scan(in, out, 0, size, op, std::optional(init));
    });
  }
  static cudaError_t InclusiveScanByKey(void *temp, size_t &bytes, auto keys,
                                        auto in, auto out, auto op, int size,
                                        cuda::std::equal_to<>, cudaStream_t) {
    return serial::run(temp, bytes, [&] {
      serial::forEachRun(keys, size, [&](int begin, int end) {
        serial::scan(in, out, begin, end, op);
      });
    });
  }
  static cudaError_t ExclusiveSumByKey(void *temp, size_t &bytes, auto keys,
                                       auto in, auto out, int size,
                                       cuda::std::equal_to<>, cudaStream_t) {
    std::optional zero = cuda::std::iter_value_t<decltype(in)>{};
    return serial::run(temp, bytes, [&] {
      serial::forEachRun(keys, size, [&](int begin, int end) {
        serial::scan(in, out, begin, end, cuda::std::plus<>{}, zero);
      });
    });
  }
};

struct DeviceSegmentedScan {
  static cudaError_t InclusiveSegmentedScan(void *temp, size_t &bytes, auto in,
                                            auto out, auto begins, auto ends,
                                            int segments, auto op,
                                            cudaStream_t) {
    return serial::run(temp, bytes, [&] {
      for (int i = 0; i < segments; ++i)
        serial::scan(in, out, begins[i], ends[i], op);
    });
  }
  static cudaError_t ExclusiveSegmentedScan(void *temp, size_t &bytes, auto in,
                                            auto out, auto begins, auto ends,
                                            int segments, auto op, auto init,
                                            cudaStream_t) {
    return serial::run(temp, bytes, [&] {
      for (int i = 0; i < segments; ++i)
        serial::scan(in, out, begins[i], ends[i], op, std::optional(init));
    });
  }
};

namespace detail::scan {
template <ForceInclusive, bool>
cudaError_t dispatch(void *temp, size_t &bytes, auto in, auto out, auto op,
                     NullType, int size, cudaStream_t stream) {
  return DeviceScan::InclusiveScan(temp, bytes, in, out, op, size, stream);
}
} // namespace detail::scan

} // namespace cub

#endif // SWEEP_PEERS_CUB_SERIALCUB_H
