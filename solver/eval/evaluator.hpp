#pragma once

#include <algorithm>

#include "eval/input.hpp"
#include "game/board.hpp"

namespace kalah::internal {

/// Guesses a board's margin: with a network if it has one, else by counting.
class Evaluator {
 public:
  Evaluator(Rules rules, std::shared_ptr<const Network> network)
      : rules_(rules),
        rule_set_(definition(rules)),
        network_(std::move(network)),
        infer_(network_ ? best_inference() : nullptr) {}

  Rules rules() const { return rules_; }
  bool learned() const { return network_ != nullptr; }

  template <int Pits>
  Score operator()(const Board<Pits>& board) const {
    return network_ ? infer(board, 0, 0, 0).margin : plain(board);
  }

  /// On the question whether the mover ends with at least `need` of the board's `seeds`, given an
  /// endgame table of fewer. Only if learned().
  template <int Pits>
  Opinion opinion(const Board<Pits>& board, Seeds seeds, Seeds need, Seeds table_seeds) const {
    return infer(board, seeds, need, seeds - table_seeds);
  }

  /// The move is worth something, and so are pits to choose from and seeds that stay at home.
  template <int Pits>
  Score plain(const Board<Pits>& board) const {
    if (rule_set_.relay) return board.seeds() * kSeed / 3;
    return kSeed + (board.own.total() - board.other.total()) * kSeed / 4 +
           (board.own.filled_pits() - board.other.filled_pits()) * kSeed / 2;
  }

 private:
  template <int Pits>
  Opinion infer(const Board<Pits>& board, Seeds seeds, Seeds need, Seeds height) const {
    return infer_(*network_, Pits, network_input(rule_set_, board, seeds, need, height));
  }

  Rules rules_;
  RuleSet rule_set_;
  std::shared_ptr<const Network> network_;
  Inference infer_;
};

}  // namespace kalah::internal
