// Where each board's value lies in an endgame table, in memory and on disk alike.
#pragma once

#include <bit>
#include <cstring>

#include "game/rank.hpp"
#include "game/rules.hpp"
#include "game/values.hpp"

namespace kalah::internal {

/// A block holds the boards with given row totals: a line for each own row and in it a packed code
/// for each of the opponent's, both in rank order. Lines start on a byte. Blocks follow in
/// `block_number` order, so a table is the start of every larger one of the same width.
///
/// A code is (margin + seeds) / value_step: where the step is 2, the seeds that the mover ends
/// with.
class Layout {
 public:
  /// Zeros after each block, which let vector loads run past its end.
  static constexpr std::size_t kPadding = 64;

  /// At least 5, so that the usual tables can be extended without being repacked.
  static int bits_needed(Rules rules, Seeds max_seeds) {
    return std::max<int>(5, std::bit_width(2U * max_seeds / definition(rules).value_step()));
  }
  /// Whether a table is small enough for its bits to be numbered; memory runs out far sooner.
  static bool addressable(int pits, Seeds max_seeds) {
    return max_seeds <= kMaxSeeds && board_count(pits, max_seeds) < 1e15;
  }

  Layout(Rules rules, int pits, Seeds max_seeds, int bits)
      : rules_(rules),
        step_bits_(definition(rules).value_step() - 1),
        pits_(pits),
        max_seeds_(max_seeds),
        bits_(bits),
        blocks_{0} {
    for (Seeds seeds = 0; seeds <= max_seeds; ++seeds) {
      line_bytes_[seeds] = (row_count(pits, seeds) * bits + 7) / 8;
      for (Seeds own = 0; own <= seeds; ++own) {
        blocks_.push_back(blocks_.back() + block_bytes(own, seeds - own) + kPadding);
      }
    }
  }

  Rules rules() const { return rules_; }
  int pits() const { return pits_; }
  Seeds max_seeds() const { return max_seeds_; }
  int bits() const { return bits_; }
  std::uint64_t bytes() const { return blocks_.back(); }

  std::uint64_t line_bytes(Seeds other) const { return line_bytes_[other]; }
  std::uint64_t block_bytes(Seeds own, Seeds other) const {
    return row_count(pits_, own) * line_bytes(other);
  }
  std::uint64_t block(Seeds own, Seeds other) const { return blocks_[block_number(own, other)]; }
  /// Where the blocks of a total end.
  std::uint64_t end_of(Seeds total) const { return block(0, total + 1); }
  std::uint64_t line(Ranked own, Seeds other) const {
    return block(own.total, other) + own.rank * line_bytes(other);
  }
  std::uint64_t bit(Ranked own, Ranked other) const {
    return line(own, other.total) * 8 + other.rank * bits_;
  }

  int code(Margin margin, Seeds seeds) const { return (margin + seeds) >> step_bits_; }
  Margin margin(int code, Seeds seeds) const { return (code << step_bits_) - seeds; }

  int read(const std::uint8_t* data, std::uint64_t bit) const {
    std::uint16_t pair = 0;
    std::memcpy(&pair, data + bit / 8, sizeof pair);
    return pair >> bit % 8 & ((1 << bits_) - 1);
  }
  void write(std::uint8_t* data, std::uint64_t bit, int code) const {
    std::uint16_t pair = 0;
    std::memcpy(&pair, data + bit / 8, sizeof pair);
    pair = (pair & ~(((1 << bits_) - 1) << bit % 8)) | code << bit % 8;
    std::memcpy(data + bit / 8, &pair, sizeof pair);
  }

 private:
  Rules rules_;
  int step_bits_;
  int pits_;
  Seeds max_seeds_;
  int bits_;
  std::vector<std::uint64_t> blocks_;
  std::array<std::uint64_t, kMaxSeeds + 1> line_bytes_{};
};

}  // namespace kalah::internal
