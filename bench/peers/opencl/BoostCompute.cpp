//===- BoostCompute.cpp - The rows that Boost.Compute can compute ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// boost_peer.py builds and calls this. Each export folds the rows of one
// array, one call of an algorithm for each, and returns null or an error.
//
//===----------------------------------------------------------------------===//

#define CL_TARGET_OPENCL_VERSION 300

#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/max_element.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/version.hpp>

#include <string>

namespace compute = boost::compute;

namespace {
/// As boost_peer.py lays it out. The rows are adjacent.
struct Rows {
  cl_command_queue queue;
  cl_mem input, output;
  int64_t count, length;
};

/// One row's place in the input, and in the output of a scan.
struct Row {
  template <typename T>
  compute::buffer_iterator<T> at(const compute::buffer &buffer,
                                 int64_t position = 0) const {
    return {buffer, static_cast<size_t>(number * length + position)};
  }

  compute::command_queue &queue;
  const compute::buffer &input, &output;
  int64_t number, length;
};

template <typename T>
void sum(const Row &row) {
  compute::reduce(row.at<T>(row.input), row.at<T>(row.input, row.length),
                  compute::make_buffer_iterator<T>(row.output, row.number),
                  row.queue);
}

void argmax(const Row &row) {
  auto first = row.at<float>(row.input);
  int64_t position =
      compute::max_element(first, first + row.length, row.queue) - first;
  row.queue.enqueue_write_buffer(row.output, row.number * sizeof(position),
                                 sizeof(position), &position);
}

template <typename T, typename Combine = compute::plus<T>>
void scan(const Row &row) {
  auto from = row.at<T>(row.input), to = row.at<T>(row.output);
  compute::inclusive_scan(from, from + row.length, to, Combine(), row.queue);
}

const char *forEach(const Rows &rows, void (*fold)(const Row &)) {
  static std::string message;
  try {
    compute::command_queue queue(rows.queue);
    compute::buffer input(rows.input), output(rows.output);
    for (int64_t i = 0; i < rows.count; ++i)
      fold({queue, input, output, i, rows.length});
    return nullptr;
  } catch (const std::exception &error) {
    message = error.what();
    return message.c_str();
  }
}
} // namespace

#define EXPORT(name, ...)                                                      \
  extern "C" const char *name(const Rows *rows) {                              \
    return forEach(*rows, __VA_ARGS__);                                        \
  }

EXPORT(reduce_add_f32, sum<float>)
EXPORT(reduce_add_f64, sum<double>)
EXPORT(reduce_add_i32, sum<int32_t>)
EXPORT(reduce_argmax_f32, argmax)
EXPORT(scan_add_f32, scan<float>)
EXPORT(scan_add_i32, scan<int32_t>)
EXPORT(scan_add_i64, scan<int64_t>)
EXPORT(scan_max_i8, scan<compute::char_, compute::max<compute::char_>>)

extern "C" const char *get_version() { return BOOST_LIB_VERSION; }
