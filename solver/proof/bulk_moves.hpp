#pragma once

#include "search/bulk_handoff.hpp"

namespace kalah::internal {

/// One thread's. The search keeps nothing of a bulk proof but its result, so a certificate's writer
/// has the proof made again, and looks its moves up here.
template <int Pits>
class BulkMoves {
 public:
  explicit BulkMoves(const Knowledge& knowledge) : bulk_(knowledge) {}

  /// Whether the bulk prover shows that the move reaches `target`.
  bool prove(const TreeMove<Pits>& move, const OpenMove& guess, Margin target) {
    if (guess.slack < 0 || !bulk_.takes(move.node, guess)) return false;
    if (!bulk_.attempt(move.node, move.next_target(target), move.again, guess.cost).result) {
      return false;
    }
    if (choices_.empty()) choices_.resize(1 << kBits);
    for (const BulkChoice& choice : bulk_.choices()) {
      choices_[place({{choice.own}, {choice.other}})] = choice;
    }
    return true;
  }

  /// A move that is proven to reach `target`, or 0 if none is remembered.
  Pit find(const Board<Pits>& board, Margin target) const {
    if (choices_.empty()) return 0;
    const BulkChoice& choice = choices_[place(board)];
    const bool same = choice.own == board.own.word && choice.other == board.other.word;
    return same && choice.target >= target ? choice.pit : 0;
  }

 private:
  static constexpr int kBits = 13;

  static std::size_t place(const Board<Pits>& board) { return board.hash() >> (64 - kBits); }

  BulkHandoff<Pits> bulk_;
  std::vector<BulkChoice> choices_;
};

}  // namespace kalah::internal
