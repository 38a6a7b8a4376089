// The wide network in floating point, fitted by Adam. Every sum runs in a fixed order, so a seed
// gives the same weights at any vector width.
#pragma once

#include <random>

#include "eval/network.hpp"

namespace kalah::train {

using internal::NetworkInput;
using internal::WideNetwork;

struct Sample {
  NetworkInput input{};  ///< If it asks no question, there is no cost.
  float margin = 0;
  float cost = 0;
};

class Model {
 public:
  Model(int columns, std::mt19937_64& random);

  /// One step of gradient descent. Returns the batch's mean absolute errors: margin, cost.
  std::array<double, 2> fit(std::span<const Sample> batch, float rate);
  std::shared_ptr<WideNetwork> quantised() const;

 private:
  using Last = decltype(WideNetwork::last);
  static constexpr int kFirst = WideNetwork::kFirst;
  static constexpr int kPairs = Last::kInputs;
  static constexpr int kSecond = Last::kUnits;

  struct alignas(64) Weights {
    float second[kPairs][kSecond];
    float second_bias[kSecond];
    float output[2][kSecond];
    float bias[2][kFirst];
    float need[2][WideNetwork::kNeeds][kFirst];
    float first[NetworkInput::kMostColumns][2][NetworkInput::kStates][kFirst];

    /// Calls `visit` with each of the first layer's rows that `input` chooses.
    void for_rows(const NetworkInput& input, int columns, const auto& visit);
  };

  std::array<double, 2> add_gradient(std::span<const Sample> batch);
  void descend(float rate);

  int columns_;
  Weights weights_{};
  Weights gradient_{};
  Weights mean_{};
  Weights square_{};
};

}  // namespace kalah::train
