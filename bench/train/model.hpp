// The network in floating point, fitted by Adam. Every sum runs in a fixed order, so a seed gives
// the same weights on any processor.
#pragma once

#include <random>

#include "eval/network.hpp"

namespace kalah::train {

using internal::Network;

struct Sample {
  std::array<std::array<std::uint8_t, 2>, kMaxPits> counts{};  ///< By pit, the mover's first.
  float margin = 0;
};

class Model {
 public:
  Model(int pits, std::mt19937_64& random);

  /// One step of gradient descent. Returns the batch's mean absolute error, in seeds.
  double fit(std::span<const Sample> batch, float rate);
  std::shared_ptr<const Network> quantised() const;

 private:
  struct alignas(64) Weights {
    float second[Network::kFirst][Network::kSecond];
    float second_bias[Network::kSecond];
    float output[Network::kSecond];
    float first[kMaxPits][2][Network::kCounts][Network::kFirst];
  };

  double add_gradient(std::span<const Sample> batch);
  void descend(float rate);

  int pits_;
  Weights weights_{};
  Weights gradient_{};
  Weights mean_{};
  Weights square_{};
};

}  // namespace kalah::train
