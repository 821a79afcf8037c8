//===- Literal.h - Arrays written on the command line -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SWEEP_RUN_LITERAL_H
#define SWEEP_RUN_LITERAL_H

#include "Random.h"

namespace sweep::harness {

/// What a literal is read as.
struct LiteralType {
  /// Adds the dimension that holds a vector element's lanes.
  Shape appendLanes(Shape shape) const {
    if (lanes > 1)
      shape.push_back(lanes);
    return shape;
  }

  ScalarType scalar;
  int rank;
  /// Nested lists spell the lanes out; a shape leaves them off.
  unsigned lanes = 1;
};

/// Parses one of:
///   [[1, 2], [3, 4]]   nested lists
///   -1.5               a value, if the rank is 0
///   2x65               random data
///   2x65=0.5           a splat
///   2x65=1..           1, 2, 3, ... in row-major order
///   128=0,98:1         either of the last two, with position:value exceptions
Expected<HostArray> parseLiteral(StringRef text, LiteralType type,
                                 const RandomOptions &random);

} // namespace sweep::harness

#endif // SWEEP_RUN_LITERAL_H
