//===- check_division.cpp - Checks expanded divisions ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

template <typename T>
using Divide = void(const T *numerators, T divisor, int64_t count, T *quotients,
                    T *remainders);

// NOLINTBEGIN(readability-identifier-naming): the IR's own names.
extern "C" {
Divide<uint8_t> u8, u8_7;
Divide<int8_t> s8;
Divide<uint16_t> u16, u16_15;
Divide<int16_t> s16;
Divide<uint32_t> u32, u32_31;
Divide<int32_t> s32;
Divide<uint64_t> u64, u64_31, u64_32, u64_63;
Divide<int64_t> s64, s64_31, s64_32;
}
// NOLINTEND(readability-identifier-naming)

/// Every number of at most 16 bits, or else those near powers of two and some
/// random ones.
template <typename T>
static std::vector<T> listValues(int bits) {
  std::vector<T> values;
  auto add = [&](uint64_t value) {
    int spare = 8 * sizeof(T) - bits;
    values.push_back(static_cast<T>(value << spare) >> spare);
  };
  std::mt19937_64 random(bits);
  for (uint64_t value = 0; bits <= 16 && value >> bits == 0; ++value)
    add(value);
  for (int power = 0; bits > 16 && power < bits; ++power) {
    for (int step = -3; step <= 3; ++step) {
      for (uint64_t near :
           {1ULL << power, 3ULL << power, random() >> power | 0ULL}) {
        add(near + step);
        add(step - near);
      }
    }
  }
  return values;
}

/// By the definition, which is quicker than dividing 2^32 times.
template <typename T>
static bool isRight(T numerator, T divisor, T quotient, T remainder) {
  if constexpr (sizeof(T) > 2) {
    return quotient == numerator / divisor && remainder == numerator % divisor;
  } else {
    using Wide = std::conditional_t<std::is_signed_v<T>, int, unsigned>;
    return (Wide{quotient} * divisor + remainder == numerator) &
           (std::abs(remainder) < std::abs(divisor)) &
           (!std::is_signed_v<T> || Wide{remainder} * numerator >= 0);
  }
}

template <typename T>
static bool check(Divide<T> *divide, int bits = 8 * sizeof(T)) {
  std::vector<T> values = listValues<T>(bits), numerators = values,
                 quotients = values, remainders = values;
  auto [least, most] = std::ranges::minmax(values);
  for (T divisor : values) {
    // A loop that never divides must survive any divisor.
    divide(nullptr, divisor, 0, nullptr, nullptr);
    if (divisor == 0)
      continue;
    bool overflows = std::is_signed_v<T> && divisor == static_cast<T>(-1);
    if (overflows)
      std::ranges::replace(numerators, std::numeric_limits<T>::min(), T{0});
    // The largest multiples are where an inverse's error shows first.
    if (bits > 16 && !overflows) {
      numerators[0] = most - most % divisor;
      numerators[1] = std::max<T>(numerators[0], 1) - 1;
      numerators[2] = least - least % divisor;
    }
    divide(numerators.data(), divisor, numerators.size(), quotients.data(),
           remainders.data());
    unsigned right = 0;
    for (size_t i = 0; i < values.size(); ++i)
      right += isRight(numerators[i], divisor, quotients[i], remainders[i]);
    if (right != values.size()) {
      std::printf("wrong: %d of %zu bits, by %lld\n", bits, 8 * sizeof(T),
                  static_cast<long long>(divisor));
      return false;
    }
    if (overflows)
      numerators = values;
  }
  return true;
}

int main() {
  bool passed = check(u8) && check(u8_7, 7) && check(s8) && check(u16) &&
                check(u16_15, 15) && check(s16) && check(u32) &&
                check(u32_31, 31) && check(s32) && check(u64) &&
                check(u64_31, 31) && check(u64_32, 32) && check(u64_63, 63) &&
                check(s64) && check(s64_31, 31) && check(s64_32, 32);
  return passed ? 0 : 1;
}
