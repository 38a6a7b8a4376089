#include "train/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#if defined(__x86_64__) && !defined(__clang__)
#define KALAH_WIDEST_VECTORS [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define KALAH_WIDEST_VECTORS
#endif

namespace kalah::train {
namespace {

/// Seeds for each unit of the last layer's output, which keeps the weights near 1.
constexpr float kOutputScale = 4;
/// The largest weight that fits a byte.
constexpr float kMostWeight = float{INT8_MAX} / (1 << WideNetwork::kFirstBits);

template <int Size>
[[gnu::always_inline]] inline void add_scaled(float* __restrict to, const float* __restrict from,
                                              float scale) {
#pragma GCC unroll 1
  for (int i = 0; i < Size; i += 16) {
    for (int lane = i; lane < i + 16; ++lane) to[lane] += scale * from[lane];
  }
}

/// Of Huber's loss for the margin. For the cost, of a loss that is least at the log of the mean:
/// most of a proof's nodes lie in the few subtrees that turn out far larger than they looked.
float loss_slope(int head, float error) {
  constexpr float kLn2 = 0.6931472F;
  return head == 0 ? std::clamp(error, -2.0F, 2.0F)
                   : std::max(-4.0F, (1 - std::exp2(-error)) / kLn2);
}

template <typename Integer, std::size_t Size>
void to_fixed_point(const float (&weights)[Size], Integer (&fixed)[Size], int bits) {
  constexpr float kMost = std::min<int>(std::numeric_limits<Integer>::max(), 1 << 30);
  const auto scale = static_cast<float>(1 << bits);
  for (std::size_t i = 0; i < Size; ++i) {
    const float scaled = std::clamp(weights[i] * scale, -kMost, kMost);
    fixed[i] = static_cast<Integer>(scaled + std::copysign(0.5F, scaled));
  }
}

}  // namespace

[[gnu::always_inline]] inline void Model::Weights::for_rows(const NetworkInput& input, int columns,
                                                            const auto& visit) {
  visit(bias[input.captures_always]);
  for (int side = 0; side < 2; ++side) {
    visit(need[side][input.need[side]]);
    for (int column = 0; column < columns; ++column) {
      visit(first[column][side][input.states[side][column]]);
    }
  }
}

Model::Model(int columns, std::mt19937_64& random) : columns_(columns) {
  const auto noise = [&](float size) {
    return (static_cast<int>(random() % 2001) - 1000) * size / 1000;
  };
  for (auto& row : weights_.second) std::generate_n(row, kSecond, [&] { return noise(0.2F); });
  for (auto& head : weights_.output) std::generate_n(head, kSecond, [&] { return noise(0.2F); });
  // A product learns only while both its units are above 0.
  for (auto& row : weights_.bias) std::fill_n(row, kFirst, 0.7F);
  for (int unit = 0; unit < kFirst; ++unit) {
    const float slope = noise(0.02F);
    for (int need = 1; need < WideNetwork::kNeeds; ++need) {
      weights_.need[0][need][unit] = slope * need;
      weights_.need[1][need][unit] = -slope * need;
    }
  }
  // Starting linear in the counts gives rare, full pits sensible weights.
  constexpr int kThreatened = NetworkInput::kThreatened;
  for (int column = 0; column < columns; ++column) {
    for (auto& side : weights_.first[column]) {
      for (int unit = 0; unit < kFirst; ++unit) {
        const float slope = noise(0.03F);
        for (int state = 0; state < NetworkInput::kStates; ++state) {
          side[state][unit] = state < kThreatened || column == columns - 1
                                  ? noise(0.1F) + slope * (state - 3)
                                  : noise(0.05F) + side[state - kThreatened][unit];
        }
      }
    }
  }
}

KALAH_WIDEST_VECTORS std::array<double, 2> Model::add_gradient(std::span<const Sample> batch) {
  alignas(64) float transposed[kSecond][kPairs];
  for (int i = 0; i < kPairs; ++i) {
    for (int j = 0; j < kSecond; ++j) transposed[j][i] = weights_.second[i][j];
  }
  std::array<double, 2> errors{};
  for (const Sample& sample : batch) {
    alignas(64) float first[kFirst] = {};
    weights_.for_rows(sample.input, columns_,
                      [&](const float* row) { add_scaled<kFirst>(first, row, 1); });
    for (float& unit : first) {
      unit = unit > 0 ? unit : 0;
      unit = unit < WideNetwork::kMostUnit ? unit : WideNetwork::kMostUnit;
    }
    alignas(64) float products[kPairs];
    for (int i = 0; i < kPairs; ++i) products[i] = first[i] * first[i + kPairs];
    int active[kPairs + 1];
    int active_count = 0;
    for (int i = 0; i < kPairs; ++i) {
      active[active_count] = i;
      active_count += products[i] > 0;
    }
    alignas(64) float second[kSecond];
    std::copy_n(weights_.second_bias, kSecond, second);
    for (const int i : std::span(active, active_count)) {
      add_scaled<kSecond>(second, weights_.second[i], products[i]);
    }
    for (float& unit : second) unit = unit > 0 ? unit : 0;

    alignas(64) float second_slope[kSecond] = {};
    for (int head = 0; head < (sample.input.need[0] > 0 ? 2 : 1); ++head) {
      float parts[8] = {};
      for (int j = 0; j < kSecond; ++j) parts[j % 8] += second[j] * weights_.output[head][j];
      const float output = std::accumulate(parts, parts + 8, 0.0F);
      const float error = output * kOutputScale - (head == 0 ? sample.margin : sample.cost);
      errors[head] += std::abs(error) / static_cast<double>(batch.size());
      const float slope = loss_slope(head, error);
      add_scaled<kSecond>(second_slope, weights_.output[head], slope);
      add_scaled<kSecond>(gradient_.output[head], second, slope);
    }
    for (int j = 0; j < kSecond; ++j) second_slope[j] = second[j] > 0 ? second_slope[j] : 0;
    add_scaled<kSecond>(gradient_.second_bias, second_slope, 1);
    for (const int i : std::span(active, active_count)) {
      add_scaled<kSecond>(gradient_.second[i], second_slope, products[i]);
    }
    alignas(64) float product_slope[kPairs] = {};
    for (int j = 0; j < kSecond; ++j) {
      if (second[j] > 0) add_scaled<kPairs>(product_slope, transposed[j], second_slope[j]);
    }
    alignas(64) float first_slope[kFirst];
    for (int i = 0; i < kPairs; ++i) product_slope[i] = products[i] > 0 ? product_slope[i] : 0;
    for (int i = 0; i < kPairs; ++i) {
      first_slope[i] = product_slope[i] * first[i + kPairs];
      first_slope[i + kPairs] = product_slope[i] * first[i];
    }
    gradient_.for_rows(sample.input, columns_,
                       [&](float* row) { add_scaled<kFirst>(row, first_slope, 1); });
  }
  return errors;
}

KALAH_WIDEST_VECTORS void Model::descend(float rate) {
  constexpr std::size_t kBeforeFirst = offsetof(Weights, first) / sizeof(float);
  const std::size_t count = kBeforeFirst + columns_ * sizeof(weights_.first[0]) / sizeof(float);
  auto* __restrict weights = reinterpret_cast<float*>(&weights_);
  auto* __restrict gradient = reinterpret_cast<float*>(&gradient_);
  auto* __restrict mean = reinterpret_cast<float*>(&mean_);
  auto* __restrict square = reinterpret_cast<float*>(&square_);
  // The tiny terms keep unused weights' averages from becoming denormal, and so slow.
  for (std::size_t i = 0; i < count; ++i) {
    mean[i] = 0.9F * mean[i] + 0.1F * gradient[i] + 1e-20F;
    square[i] = 0.998F * square[i] + 0.002F * gradient[i] * gradient[i] + 1e-4F;
    weights[i] -= rate * (mean[i] / std::sqrt(square[i]));
    gradient[i] = 0;
  }
  for (std::size_t i = kBeforeFirst; i < count; ++i) {
    const float weight = weights[i] > -kMostWeight ? weights[i] : -kMostWeight;
    weights[i] = weight < kMostWeight ? weight : kMostWeight;
  }
}

std::array<double, 2> Model::fit(std::span<const Sample> batch, float rate) {
  const auto error = add_gradient(batch);
  descend(rate);
  return error;
}

std::shared_ptr<WideNetwork> Model::quantised() const {
  auto network = std::make_shared<WideNetwork>();
  Last& last = network->last;
  for (int i = 0; i < kPairs; ++i) {
    std::int16_t row[kSecond];
    to_fixed_point(weights_.second[i], row, Last::kWeightBits);
    for (int j = 0; j < kSecond; ++j) last.weights[i / 2][j][i % 2] = row[j];
  }
  to_fixed_point(weights_.second_bias, last.bias, Last::kInputBits + Last::kWeightBits);
  for (int side = 0; side < 2; ++side) {
    to_fixed_point(weights_.output[side], last.output[side],
                   Last::kOutputBits + std::ilogb(kOutputScale));
    to_fixed_point(weights_.bias[side], network->bias[side], WideNetwork::kFirstBits);
    for (int need = 0; need < WideNetwork::kNeeds; ++need) {
      to_fixed_point(weights_.need[side][need], network->need[side][need], WideNetwork::kFirstBits);
    }
    for (int column = 0; column < columns_; ++column) {
      for (int state = 0; state < NetworkInput::kStates; ++state) {
        to_fixed_point(weights_.first[column][side][state], network->first[column][side][state],
                       WideNetwork::kFirstBits);
      }
    }
  }
  return network;
}

}  // namespace kalah::train
