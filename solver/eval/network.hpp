// A small network that guesses a board's margin and what a question about it will cost. Guesses
// order moves and never enter a proof.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "game/rules.hpp"

namespace kalah::internal {

/// A guessed margin, in fractions of a seed.
using Score = int;
inline constexpr Score kSeed = 64;

struct Opinion {
  Score margin;
  Score cost;  ///< The log2 of the nodes that the question takes, on the same scale.
};

/// Each pit's state and the question, one-hot, then two layers of rectified units, in integers so
/// that every processor gives the same score.
struct alignas(64) Network {
  /// A pit's state is its count, or kThreatened more if a move of the other side would capture it.
  /// Fuller pits read as the fullest.
  static constexpr int kThreatened = 32;
  static constexpr int kStates = kThreatened + 16;
  static constexpr int kMostColumns = kMaxPits + 1;
  static constexpr int kNeeds = 48;
  static constexpr int kFirst = 64;
  static constexpr int kSecond = 32;
  /// Fixed-point scales of the first layer's units and of each later layer's weights.
  static constexpr int kUnitBits = 8;
  static constexpr int kWeightBits = 10;
  static constexpr int kOutputBits = 8;

  /// Weights from a pair of first-layer units lie side by side, as the multiply-add wants them.
  std::int16_t second[kFirst / 2][kSecond][2];
  std::int32_t second_bias[kSecond];
  std::int32_t output[2][kSecond];
  /// By the seeds that the mover needs, and that the opponent needs to stop it; 0: no question.
  std::int16_t need[2][kNeeds][kFirst];
  /// By column, then side (the mover first), then state.
  std::int16_t first[kMostColumns][2][kStates][kFirst];

  /// The bytes that a game uses, in the order of a weights file.
  std::vector<std::span<char>> used_parts(const RuleSet& rules, int pits);
};

/// The rows of weights that a board and a question choose.
struct NetworkInput {
  /// By side. After the pits comes the board's height: its seeds beyond those of the endgame table.
  std::array<std::array<std::uint8_t, 16>, 2> states;
  std::array<std::uint8_t, 2> need;
};

using Inference = Opinion (*)(const Network& network, int pits, const NetworkInput& input);
/// The fastest implementation that this processor runs.
Inference best_inference();

/// The built-in weights for this game, or for the nearest that has some; null if none suit it.
std::shared_ptr<const Network> trained_network(Rules rules, int pits);

}  // namespace kalah::internal
