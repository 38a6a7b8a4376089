#pragma once

#include <algorithm>

#include "eval/network.hpp"
#include "game/board.hpp"

namespace kalah::internal {

/// Guesses a board's margin: with a network if it has one, else by counting.
class Evaluator {
 public:
  Evaluator(Rules rules, std::shared_ptr<const Network> network)
      : rules_(rules),
        network_(std::move(network)),
        infer_(network_ ? best_inference() : nullptr) {}

  Rules rules() const { return rules_; }
  bool learned() const { return network_ != nullptr; }

  template <int Pits>
  Score operator()(const Board<Pits>& board) const {
    if (!network_) return plain(board);
    return infer_(*network_, Pits, reinterpret_cast<const std::uint8_t*>(&board.own.word),
                  reinterpret_cast<const std::uint8_t*>(&board.other.word));
  }

  /// The move is worth something, and so are pits to choose from and seeds that stay at home.
  template <int Pits>
  Score plain(const Board<Pits>& board) const {
    if (rules_ == Rules::Avalanche) return board.seeds() * kSeed / 3;
    Score score = kSeed + (board.own.total() - board.other.total()) * kSeed / 4;
    for (int pit = 0; pit < Pits; ++pit) {
      score += ((board.own[pit] > 0) - (board.other[pit] > 0)) * kSeed / 2;
    }
    return score;
  }

 private:
  Rules rules_;
  std::shared_ptr<const Network> network_;
  Inference infer_;
};

}  // namespace kalah::internal
