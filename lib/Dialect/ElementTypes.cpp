//===- ElementTypes.cpp - Element types and their size --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "sweep/Dialect/ElementTypes.h"

#include "sweep/Dialect/Limits.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;

const char *const sweep::kElementTypes =
    "i1 to i128, index, f16, bf16, f32, f64, complex<f32>, complex<f64>, or a "
    "vector of 2, 4, 8 or 16 floats or i8 to i64";

static bool isFloat(Type type) {
  return isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type);
}

bool sweep::isElementType(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return isa<Float32Type, Float64Type>(complex.getElementType());
  if (auto vector = dyn_cast<VectorType>(type)) {
    Type lane = vector.getElementType();
    bool plainInteger = lane.isSignlessInteger() &&
                        lane == getStorageType(lane) &&
                        lane.getIntOrFloatBitWidth() <= 64;
    return vector.getRank() == 1 && !vector.isScalable() &&
           llvm::is_contained({2, 4, 8, 16}, vector.getNumElements()) &&
           (isFloat(lane) || plainInteger);
  }
  if (type.isSignlessInteger())
    return type.getIntOrFloatBitWidth() >= 1 &&
           type.getIntOrFloatBitWidth() <= 128;
  return type.isIndex() || isFloat(type);
}

bool sweep::fitsPartial(TypeRange fields) {
  return fields.size() <= kMaxTuple && llvm::all_of(fields, isElementType) &&
         llvm::sum_of(llvm::map_range(fields, getStorageBytes)) <=
             kMaxPartialBytes;
}

Type sweep::getStorageType(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.clone(getStorageType(vector.getElementType()));
  if (type.isIndex())
    return IntegerType::get(type.getContext(), 64);
  if (auto integer = dyn_cast<IntegerType>(type))
    return IntegerType::get(type.getContext(),
                            llvm::bit_ceil(std::max(8U, integer.getWidth())));
  return type;
}

int64_t sweep::getStorageBytes(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return 2 * getStorageBytes(complex.getElementType());
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getNumElements() * getStorageBytes(vector.getElementType());
  return getStorageType(type).getIntOrFloatBitWidth() / 8;
}

int64_t sweep::getStorageAlignment(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return getStorageBytes(complex.getElementType());
  return std::min<int64_t>(getStorageBytes(type), 16);
}
