#include "platform/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eval/network.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include "eval/network.hpp"

HWY_BEFORE_NAMESPACE();
namespace kalah::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::int16_t, 32> kShorts;
constexpr int kStep = hn::MaxLanes(kShorts);
using Shorts = hn::Vec<decltype(kShorts)>;

template <typename Layers>
HWY_INLINE Opinion conclude(const Layers& last, std::int16_t (&first)[Layers::kInputs]) {
  std::int32_t totals[2];
#if (HWY_ARCH_X86 || HWY_ARCH_WASM) && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  // Here the widening multiply adds neighbouring lanes; elsewhere Highway may pair others.
  constexpr hn::Repartition<std::int32_t, decltype(kShorts)> kInts;
  constexpr int kSums = 2 * Layers::kUnits / kStep;
  hn::Vec<decltype(kInts)> sums[kSums];
  auto unused = hn::Zero(kInts);
  for (int i = 0; i < kSums; ++i) sums[i] = hn::Load(kInts, last.bias + i * kStep / 2);
  asm("" : "+m"(first));  // Broadcasting from memory is free; extracting from registers is not.
#pragma GCC unroll 8
  for (int pair = 0; pair < Layers::kInputs / 2; ++pair) {
    std::int32_t both = 0;
    std::memcpy(&both, first + 2 * pair, sizeof both);
    const auto inputs = hn::BitCast(kShorts, hn::Set(kInts, both));
#pragma GCC unroll 8
    for (int i = 0; i < kSums; ++i) {
      const auto weights = hn::Load(kShorts, last.weights[pair][i * kStep / 2]);
      sums[i] = hn::ReorderWidenMulAccumulate(kInts, inputs, weights, sums[i], unused);
    }
  }
  for (int head = 0; head < 2; ++head) {
    auto products = hn::Zero(kInts);
    for (int i = 0; i < kSums; ++i) {
      const auto unit = hn::ShiftRight<Layers::kWeightBits>(hn::Max(sums[i], hn::Zero(kInts)));
      const auto weights = hn::Load(kInts, last.output[head] + i * kStep / 2);
      products = hn::Add(products, hn::Mul(unit, weights));
    }
    totals[head] = hn::GetLane(hn::SumOfLanes(kInts, products));
  }
#else
  // Unsigned, so that an overflow wraps as it does in the vectors.
  std::uint32_t sums[Layers::kUnits];
  std::memcpy(sums, last.bias, sizeof sums);
  for (int pair = 0; pair < Layers::kInputs / 2; ++pair) {
    for (int unit = 0; unit < Layers::kUnits; ++unit) {
      sums[unit] += first[2 * pair] * last.weights[pair][unit][0] +
                    first[2 * pair + 1] * last.weights[pair][unit][1];
    }
  }
  for (int head = 0; head < 2; ++head) {
    std::uint32_t products = 0;
    for (int unit = 0; unit < Layers::kUnits; ++unit) {
      const std::uint32_t active = std::max<std::int32_t>(sums[unit], 0) >> Layers::kWeightBits;
      products += active * last.output[head][unit];
    }
    totals[head] = static_cast<std::int32_t>(products);
  }
#endif
  constexpr int kScale = (1 << (Layers::kInputBits + Layers::kOutputBits)) / kSeed;
  return {totals[0] / kScale, totals[1] / kScale};
}

Opinion infer_small(const Network& network, int pits, const NetworkInput& input) {
  constexpr int kVectors = Network::kFirst / kStep;
  Shorts units[kVectors];
#pragma GCC unroll 16  // Otherwise the units stay in memory.
  for (auto& unit : units) unit = hn::Zero(kShorts);
  const auto add_rows = [&](const std::int16_t* a, const std::int16_t* b) HWY_ATTR {
#pragma GCC unroll 16
    for (int i = 0; i < kVectors; ++i) {
      units[i] = hn::Add(
          units[i], hn::Add(hn::Load(kShorts, a + i * kStep), hn::Load(kShorts, b + i * kStep)));
    }
  };
  add_rows(network.need[0][input.need[0]], network.need[1][input.need[1]]);
  for (int column = 0; column <= pits; ++column) {
    add_rows(network.first[column][0][input.states[0][column]],
             network.first[column][1][input.states[1][column]]);
  }
  alignas(64) std::int16_t first[Network::kFirst];
#pragma GCC unroll 16
  for (int i = 0; i < kVectors; ++i) {
    hn::Store(hn::Max(units[i], hn::Zero(kShorts)), kShorts, first + i * kStep);
  }
  return conclude(network.last, first);
}

Opinion infer_wide(const WideNetwork& network, int pits, const NetworkInput& input) {
  constexpr hn::Rebind<std::int8_t, decltype(kShorts)> kBytes;
  constexpr int kPairs = WideNetwork::kFirst / 2;
  constexpr int kVectors = 8;  // So many stay in registers: first units of pairs, then second ones.
  constexpr int kHalf = kVectors / 2;
  alignas(64) std::int16_t products[kPairs];
  for (int start = 0; start < kPairs; start += kHalf * kStep) {
    const auto at = [start](int i) { return start + i / kHalf * kPairs + i % kHalf * kStep; };
    Shorts units[kVectors];
#pragma GCC unroll 8
    for (int i = 0; i < kVectors; ++i) {
      units[i] = hn::Add(hn::Load(kShorts, network.bias[input.captures_always] + at(i)),
                         hn::Add(hn::Load(kShorts, network.need[0][input.need[0]] + at(i)),
                                 hn::Load(kShorts, network.need[1][input.need[1]] + at(i))));
    }
    for (int column = 0; column <= pits; ++column) {
      for (int side = 0; side < 2; ++side) {
        const std::int8_t* row = network.first[column][side][input.states[side][column]];
#pragma GCC unroll 8
        for (int i = 0; i < kVectors; ++i) {
          units[i] = hn::Add(units[i], hn::PromoteTo(kShorts, hn::Load(kBytes, row + at(i))));
        }
      }
    }
    // The high half of the product then has the scale of the next layer's inputs.
    constexpr int kShift = (16 + decltype(network.last)::kInputBits) / 2 - WideNetwork::kFirstBits;
    const Shorts most = hn::Set(kShorts, (WideNetwork::kMostUnit << WideNetwork::kFirstBits) - 1);
#pragma GCC unroll 8
    for (Shorts& unit : units) {
      unit = hn::ShiftLeft<kShift>(hn::Min(hn::Max(unit, hn::Zero(kShorts)), most));
    }
#pragma GCC unroll 8
    for (int i = 0; i < kHalf; ++i) {
      hn::Store(hn::MulHigh(units[i], units[i + kHalf]), kShorts, products + at(i));
    }
  }
  return conclude(network.last, products);
}

Inference inference() { return {infer_small, infer_wide}; }

}  // namespace kalah::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kalah::internal {

HWY_EXPORT(inference);

Inference best_inference() { return HWY_DYNAMIC_DISPATCH(inference)(); }

}  // namespace kalah::internal
#endif
