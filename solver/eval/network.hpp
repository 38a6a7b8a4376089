// The networks that guess a board's margin and what a question about it will cost. Guesses order
// moves and never enter a proof. All is in integers, so that every processor gives the same score.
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

/// The rows of weights that a board and a question choose.
struct NetworkInput {
  /// A pit's state is its count, or kThreatened more if a move of the other side would capture it.
  /// Fuller pits read as the fullest.
  static constexpr int kThreatened = 32;
  static constexpr int kStates = kThreatened + 16;
  static constexpr int kMostColumns = kMaxPits + 1;

  /// By side, the mover first. After the pits comes the board's height: its seeds beyond those of
  /// the endgame table.
  std::array<std::array<std::uint8_t, 16>, 2> states;
  /// The seeds that the mover needs, and that the opponent needs to stop it; 0: no question.
  std::array<std::uint8_t, 2> need;
  bool captures_always;
};

/// A layer of rectified units, and from them the two parts of an opinion.
template <int Inputs>
struct LastLayers {
  static constexpr int kInputs = Inputs;
  static constexpr int kUnits = 32;
  /// Fixed-point scales of the inputs and of each layer's weights.
  static constexpr int kInputBits = 8;
  static constexpr int kWeightBits = 10;
  static constexpr int kOutputBits = 8;

  /// Weights from a pair of inputs lie side by side, as the multiply-add wants them.
  std::int16_t weights[Inputs / 2][kUnits][2];
  std::int32_t bias[kUnits];
  std::int32_t output[2][kUnits];
};

/// The small network, whose first layer is of rectified units. Complete books count on the order
/// in which it puts moves, so its weights must never change.
struct alignas(64) Network {
  static constexpr std::string_view kPrefix{};
  static constexpr int kNeeds = 48;
  static constexpr int kHeights = 63;
  static constexpr int kFirst = 64;

  LastLayers<kFirst> last;
  std::int16_t need[2][kNeeds][kFirst];
  /// By column, side and state.
  std::int16_t first[NetworkInput::kMostColumns][2][NetworkInput::kStates][kFirst];
};

/// The prover's network on the boards whose solves are long. It multiplies its first layer's units
/// in pairs, and its cost is a mean, where the small one's is a typical cost.
struct alignas(64) WideNetwork {
  static constexpr std::string_view kPrefix = "wide-";
  static constexpr int kNeeds = 64;
  static constexpr int kHeights = 79;
  static constexpr int kFirst = 256;
  /// The first layer's fixed-point scale, and the most that one of its units can be.
  static constexpr int kFirstBits = 6;
  static constexpr int kMostUnit = 8;

  LastLayers<kFirst / 2> last;
  std::int16_t bias[2][kFirst];  ///< By NetworkInput::captures_always: one serves both rules.
  std::int16_t need[2][kNeeds][kFirst];
  std::int8_t first[NetworkInput::kMostColumns][2][NetworkInput::kStates][kFirst];
};

/// The bytes that a game uses, in the order of a weights file.
template <typename Net>
std::vector<std::span<char>> used_parts(Net& network, const RuleSet& rules, int pits) {
  std::vector<std::span<char>> parts{{reinterpret_cast<char*>(&network), offsetof(Net, first)}};
  for (int column = 0; column <= pits; ++column) {
    const bool all = column < pits ? rules.capture != Capture::Never
                                   : Net::kHeights >= 2 * NetworkInput::kThreatened;
    const int states = all ? NetworkInput::kStates : NetworkInput::kThreatened;
    for (auto& side : network.first[column]) {
      parts.emplace_back(reinterpret_cast<char*>(side), states * sizeof side[0]);
    }
  }
  return parts;
}

/// The fastest implementations that this processor runs.
struct Inference {
  Opinion (*small)(const Network& network, int pits, const NetworkInput& input);
  Opinion (*wide)(const WideNetwork& network, int pits, const NetworkInput& input);
};
Inference best_inference();

/// The built-in weights for this game, or for the nearest that has some; null if none suit it.
std::shared_ptr<const Network> trained_network(Rules rules, int pits);
std::shared_ptr<const WideNetwork> trained_wide_network(Rules rules, int pits);

}  // namespace kalah::internal
