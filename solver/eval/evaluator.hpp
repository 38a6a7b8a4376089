#pragma once

#include <algorithm>

#include "eval/input.hpp"
#include "game/board.hpp"

namespace kalah::internal {

/// Guesses a board's margin: with the best network that it has, else by counting.
class Evaluator {
 public:
  Evaluator(Rules rules, std::shared_ptr<const Network> network,
            std::shared_ptr<const WideNetwork> wide = nullptr)
      : rules_(rules),
        rule_set_(definition(rules)),
        network_(std::move(network)),
        wide_(std::move(wide)),
        infer_(learned() ? best_inference() : Inference{}) {}

  /// The same with a wide network, unless that is null.
  Evaluator widened(std::shared_ptr<const WideNetwork> wide) const {
    return {rules_, network_, std::move(wide)};
  }

  Rules rules() const { return rules_; }
  bool learned() const { return network_ || wide_; }
  bool is_wide() const { return wide_ != nullptr; }

  template <int Pits>
  Score operator()(const Board<Pits>& board) const {
    return learned() ? infer(board, 0, 0, 0).margin : plain(board);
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
    if (wide_) {
      return infer_.wide(*wide_, Pits,
                         network_input<WideNetwork>(rule_set_, board, seeds, need, height));
    }
    return infer_.small(*network_, Pits,
                        network_input<Network>(rule_set_, board, seeds, need, height));
  }

  Rules rules_;
  RuleSet rule_set_;
  std::shared_ptr<const Network> network_;
  std::shared_ptr<const WideNetwork> wide_;
  Inference infer_;
};

}  // namespace kalah::internal
