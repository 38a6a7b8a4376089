#pragma once

#include "search/knowledge.hpp"

namespace kalah::internal {

/// The bounds that a certificate has shown so far. Forgetting one only makes the proof longer, so
/// this keeps to its memory as the search's tables do.
class ShownBounds {
 public:
  /// It starts with room for `expected` boards, and grows within `bytes`.
  ShownBounds(const BoardIndex& index, double expected, double bytes)
      : index_(index),
        most_bytes_((1 - kWideShare) * bytes),
        keyed_(static_cast<std::uint64_t>(
            std::min(most_bytes_, std::max(kLeastBytes, 2 * kBytesEach * expected)))),
        keyed_seeds_(index.max_seeds(keyed_.key_bits())),
        wide_(static_cast<std::size_t>(kWideShare * bytes / CostlyProofs::kBytesEach) + 1) {
    wide_.keep_cheap_proofs();
  }

  template <int Pits>
  void prefetch(const Board<Pits>& board) const {
    if (board.seeds() <= keyed_seeds_) keyed_.prefetch(key(board));
  }
  template <int Pits>
  Bounds find(const Board<Pits>& board) const {
    return board.seeds() <= keyed_seeds_ ? keyed_.find(key(board)) : wide_.find(board.position());
  }
  /// `steps` is what they took to show.
  template <int Pits>
  void add(const Board<Pits>& board, Bounds bounds, std::uint64_t steps) {
    if (board.seeds() <= keyed_seeds_) {
      ++stored_;
      keyed_.store(key(board), bounds, steps);
    } else if (wide_.wants(steps)) {
      wide_.record({board.position(), bounds, steps});
    }
  }
  void make_room(int threads, Budget& budget) {
    const auto bytes = static_cast<double>(keyed_.bytes());
    if (kBytesEach * static_cast<double>(stored_) > bytes && 3 * bytes <= most_bytes_) {
      keyed_.grow(2 * keyed_.bytes(), threads, budget);
    }
  }

 private:
  /// Buckets that are half full seldom overflow.
  static constexpr double kBytesEach = 2 * TranspositionTable::kEntryBytes;
  static constexpr double kLeastBytes = 1 << 20;
  /// For boards whose numbers are too wide for a key.
  static constexpr double kWideShare = 0.05;

  template <int Pits>
  std::uint64_t key(const Board<Pits>& board) const {
    return index_(rank(board.own), rank(board.other));
  }

  const BoardIndex& index_;
  double most_bytes_;
  TranspositionTable keyed_;
  Seeds keyed_seeds_;
  CostlyProofs wide_;
  std::uint64_t stored_ = 0;
};

}  // namespace kalah::internal
