//===- StandIns.cpp - Each target's intrinsics ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Written from the PTX and AMD instruction set manuals, and from the Metal
// Shading Language's specification.
//
//===----------------------------------------------------------------------===//

#include "Ordering.h"
#include "Workgroup.h"

#include "llvm/ADT/StringMap.h"

#include <bit>
#include <cmath>

using namespace sweep::simulator;

/// What a lane gets where the result is undefined.
constexpr uint32_t kGarbage = 0xDEADBEEF;

static int getLane() { return getThread() % getSubgroupSize(); }
static void doNothing() {}

template <typename T>
static T reciprocalRoot(T x) {
  return 1 / std::sqrt(static_cast<double>(x));
}

namespace nvvm {
/// Returned in two registers, as LLVM's { i32, i1 } is.
struct Shuffled {
  uint64_t value, isValid;
};

static void requireWholeWarp(uint32_t mask) {
  if (mask != UINT32_MAX)
    refuse("a warp operation leaves lanes out");
}

template <bool IsUp>
static Shuffled shuffle(uint32_t mask, uint32_t value, int offset, int clamp) {
  requireWholeWarp(mask);
  int lane = getLane(), segment = clamp >> 8 & 31,
      limit = (lane & segment) | (clamp & 31 & ~segment);
  int source =
      IsUp ? lane - (offset & 31) : (lane & segment) | (offset & 31 & ~segment);
  bool isValid = IsUp ? source >= limit : source <= limit;
  return {shareWithSubgroup(value)[isValid ? source : lane], isValid};
}

template <auto Combine>
static int32_t reduce(uint32_t value, uint32_t mask) {
  requireWholeWarp(mask);
  std::span<const uint64_t> all = shareWithSubgroup(value);
  auto total = static_cast<int32_t>(all.front());
  for (uint64_t other : all.subspan(1))
    total = Combine(total, static_cast<int32_t>(other));
  return total;
}

static float saturate(float x) { return x > 0 ? std::min(x, 1.0f) : 0; }
static float exp2(float x) { return std::exp2(x); }

static float fmaRoundingDown(float a, float b, float c) {
  float nearest = std::fma(a, b, c);
  return nearest > static_cast<long double>(a) * b + c
             ? std::nextafter(nearest, -INFINITY)
             : nearest;
}
} // namespace nvvm

namespace amdgcn {
static uint32_t permute(uint32_t address, uint32_t value) {
  return shareWithSubgroup(value)[address / 4 % getSubgroupSize()];
}

static uint32_t readLane(uint32_t value, uint32_t lane) {
  lane %= getSubgroupSize();
  std::span<const uint64_t> all =
      shareWithSubgroup(uint64_t{lane} << 32 | value);
  if (all.front() >> 32 != lane)
    refuse("readlane needs one lane for the whole wave");
  return all[lane];
}

static uint32_t moveByDpp(uint32_t, uint32_t value, int control, int rows,
                          int banks) {
  std::span<const uint64_t> all = shareWithSubgroup(value);
  int lane = getLane(), shift = control - 0x110;
  if (rows == 0xf && banks == 0xf && shift > 0 && shift < 16)
    return lane % 16 >= shift ? all[lane - shift] : kGarbage;
  // Chips with waves of 32 have no row_bcast.
  if (rows == 0xf && banks == 0xf && control == 0x142 && all.size() == 64)
    return lane >= 16 ? all[lane / 16 * 16 - 1] : kGarbage;
  refuse("no stand-in for DPP control " + llvm::Twine::utohexstr(control));
}

template <typename T>
static T reciprocal(T x) {
  return 1 / x;
}
template <typename T>
static T fraction(T x) {
  return x - std::floor(static_cast<double>(x));
}
template <typename T>
static T mantissa(T x) {
  int exponent;
  return std::frexp(x, &exponent);
}
template <typename T>
static int exponent(T x) {
  int result = 0;
  std::frexp(x, &result);
  return result;
}
/// Only huge angles use the result, but LLVM may compute it for any.
static double reduceLargeAngle() { return std::nan(""); }
} // namespace amdgcn

namespace air {
static uint32_t shuffle(uint32_t value, uint32_t lane) {
  std::span<const uint64_t> all = shareWithSubgroup(value);
  return (lane & 0xffff) < all.size() ? all[lane & 0xffff] : kGarbage;
}

static uint32_t shuffleUp(uint32_t value, int distance) {
  int source = getLane() - (distance & 0xffff);
  return shareWithSubgroup(value)[source < 0 ? getLane() : source];
}

static void barrier(int memories, int) {
  if (!(memories & 2))
    refuse("a barrier leaves threadgroup memory unordered");
  waitForWorkgroup();
}

static uint32_t atomicOr(uint32_t *word, uint32_t bits) {
  checkAccess(reinterpret_cast<char *>(word), 4, 1, 4, Reads | Writes | Atomic);
  return std::exchange(*word, *word | bits);
}
} // namespace air

template <typename Function>
static void *erase(Function function) {
  return reinterpret_cast<void *>(+function);
}

void *sweep::simulator::findStandIn(llvm::StringRef name) {
  static const llvm::StringMap<void *> standIns = {
      {"thread", erase(getThread)},
      {"group", erase(getGroup)},
      {"workgroup_memory", erase(getWorkgroupMemory)},
      {"private_memory", erase(getPrivateMemory)},
      {"access", erase(checkAccess)},
      {"fence", erase(passFence)},
      {"sched_yield", erase(sweep::simulator::pause)},

      {"llvm.nvvm.read.ptx.sreg.tid.x", erase(getThread)},
      {"llvm.nvvm.read.ptx.sreg.ctaid.x", erase(getGroup)},
      {"llvm.nvvm.barrier.cta.sync.aligned.all", erase(waitForWorkgroup)},
      {"llvm.nvvm.ex2.approx.f32", erase(nvvm::exp2)},
      {"llvm.nvvm.ex2.approx.ftz.f32", erase(nvvm::exp2)},
      {"llvm.nvvm.fma.rm.f", erase(nvvm::fmaRoundingDown)},
      {"llvm.nvvm.rsqrt.approx.f", erase(reciprocalRoot<float>)},
      {"llvm.nvvm.saturate.f", erase(nvvm::saturate)},
      {"llvm.nvvm.nanosleep", erase(sweep::simulator::pause)},
      {"llvm.nvvm.shfl.sync.idx.i32", erase(nvvm::shuffle<false>)},
      {"llvm.nvvm.shfl.sync.up.i32", erase(nvvm::shuffle<true>)},
      {"llvm.nvvm.redux.sync.add", erase(nvvm::reduce<std::plus<uint32_t>{}>)},
      {"llvm.nvvm.redux.sync.and", erase(nvvm::reduce<std::bit_and{}>)},
      {"llvm.nvvm.redux.sync.max", erase(nvvm::reduce<std::ranges::max>)},
      {"llvm.nvvm.redux.sync.min", erase(nvvm::reduce<std::ranges::min>)},
      {"llvm.nvvm.redux.sync.or", erase(nvvm::reduce<std::bit_or{}>)},
      {"llvm.nvvm.redux.sync.xor", erase(nvvm::reduce<std::bit_xor{}>)},

      {"llvm.amdgcn.workitem.id.x", erase(getThread)},
      {"llvm.amdgcn.workgroup.id.x", erase(getGroup)},
      {"llvm.amdgcn.s.barrier", erase(waitForWorkgroup)},
      {"llvm.amdgcn.s.barrier.signal", erase(doNothing)},
      {"llvm.amdgcn.s.barrier.wait", erase(waitForWorkgroup)},
      {"llvm.amdgcn.s.sleep", erase(sweep::simulator::pause)},
      {"llvm.amdgcn.ds.bpermute", erase(amdgcn::permute)},
      {"llvm.amdgcn.readlane.i32", erase(amdgcn::readLane)},
      {"llvm.amdgcn.update.dpp.i32", erase(amdgcn::moveByDpp)},

      {"llvm.amdgcn.trig.preop.f64", erase(amdgcn::reduceLargeAngle)},
      {"llvm.amdgcn.fract.f32", erase(amdgcn::fraction<float>)},
      {"llvm.amdgcn.fract.f64", erase(amdgcn::fraction<double>)},
      {"llvm.amdgcn.frexp.exp.i32.f32", erase(amdgcn::exponent<float>)},
      {"llvm.amdgcn.frexp.exp.i32.f64", erase(amdgcn::exponent<double>)},
      {"llvm.amdgcn.frexp.mant.f32", erase(amdgcn::mantissa<float>)},
      {"llvm.amdgcn.frexp.mant.f64", erase(amdgcn::mantissa<double>)},
      {"llvm.amdgcn.rcp.f32", erase(amdgcn::reciprocal<float>)},
      {"llvm.amdgcn.rcp.f64", erase(amdgcn::reciprocal<double>)},
      {"llvm.amdgcn.rsq.f32", erase(reciprocalRoot<float>)},
      {"llvm.amdgcn.rsq.f64", erase(reciprocalRoot<double>)},

      {"air.wg.barrier", erase(air::barrier)},
      {"air.simd_shuffle.u.i32", erase(air::shuffle)},
      {"air.simd_shuffle_up.u.i32", erase(air::shuffleUp)},
      {"air.atomic.global.or.u.i32", erase(air::atomicOr)},
  };
  return standIns.lookup(name);
}
