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

Opinion infer(const Network& network, int pits, const NetworkInput& input) {
  constexpr hn::CappedTag<std::int16_t, 32> kShorts;
  constexpr int kStep = hn::MaxLanes(kShorts);
  constexpr int kVectors = Network::kFirst / kStep;
  hn::Vec<decltype(kShorts)> units[kVectors];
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

  std::int32_t totals[2];
#if (HWY_ARCH_X86 || HWY_ARCH_WASM) && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  // Here the widening multiply adds neighbouring lanes; elsewhere Highway may pair others.
  constexpr hn::Repartition<std::int32_t, decltype(kShorts)> kInts;
  constexpr int kSums = 2 * Network::kSecond / kStep;
  hn::Vec<decltype(kInts)> sums[kSums];
  auto unused = hn::Zero(kInts);
  for (int i = 0; i < kSums; ++i) sums[i] = hn::Load(kInts, network.second_bias + i * kStep / 2);
  asm("" : "+m"(first));  // Broadcasting from memory is free; extracting from registers is not.
#pragma GCC unroll 8
  for (int pair = 0; pair < Network::kFirst / 2; ++pair) {
    std::int32_t both = 0;
    std::memcpy(&both, first + 2 * pair, sizeof both);
    const auto inputs = hn::BitCast(kShorts, hn::Set(kInts, both));
    for (int i = 0; i < kSums; ++i) {
      const auto weights = hn::Load(kShorts, network.second[pair][i * kStep / 2]);
      sums[i] = hn::ReorderWidenMulAccumulate(kInts, inputs, weights, sums[i], unused);
    }
  }
  for (int head = 0; head < 2; ++head) {
    auto products = hn::Zero(kInts);
    for (int i = 0; i < kSums; ++i) {
      const auto unit = hn::ShiftRight<Network::kWeightBits>(hn::Max(sums[i], hn::Zero(kInts)));
      const auto weights = hn::Load(kInts, network.output[head] + i * kStep / 2);
      products = hn::Add(products, hn::Mul(unit, weights));
    }
    totals[head] = hn::GetLane(hn::SumOfLanes(kInts, products));
  }
#else
  // Unsigned, so that an overflow wraps as it does in the vectors.
  std::uint32_t sums[Network::kSecond];
  std::memcpy(sums, network.second_bias, sizeof sums);
  for (int pair = 0; pair < Network::kFirst / 2; ++pair) {
    for (int unit = 0; unit < Network::kSecond; ++unit) {
      sums[unit] += first[2 * pair] * network.second[pair][unit][0] +
                    first[2 * pair + 1] * network.second[pair][unit][1];
    }
  }
  for (int head = 0; head < 2; ++head) {
    std::uint32_t products = 0;
    for (int unit = 0; unit < Network::kSecond; ++unit) {
      const std::uint32_t active = std::max<std::int32_t>(sums[unit], 0) >> Network::kWeightBits;
      products += active * network.output[head][unit];
    }
    totals[head] = static_cast<std::int32_t>(products);
  }
#endif
  constexpr int kScale = (1 << (Network::kUnitBits + Network::kOutputBits)) / kSeed;
  return {totals[0] / kScale, totals[1] / kScale};
}

Inference inference() { return infer; }

}  // namespace kalah::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kalah::internal {

HWY_EXPORT(inference);

Inference best_inference() { return HWY_DYNAMIC_DISPATCH(inference)(); }

}  // namespace kalah::internal
#endif
