// The move, under every rule set.
#pragma once

#include "game/board.hpp"

namespace kalah::internal {

/// What sowing a handful adds to each row and to the store, and where it ends.
///
/// Places are numbered in counter-clockwise order: own pits 0..Pits-1, the own store at Pits,
/// then the opponent's pits.
template <int Pits>
struct Sowing {
  typename Row<Pits>::Word own = 0;
  typename Row<Pits>::Word other = 0;
  std::uint8_t stored = 0;
  std::uint8_t last = 0;
};

template <int Pits>
class SowingTable {
 public:
  static constexpr int kPlaces = 2 * Pits + 1;

  /// Sowing `seeds` from the place `from`.
  static Sowing<Pits> get(bool clockwise, int from, Seeds seeds) {
    if (seeds < kPlaces) [[likely]] {
      return kPartLaps[clockwise][from][seeds];
    }
    const Seeds laps = seeds / kPlaces;
    Sowing<Pits> sowing = kPartLaps[clockwise][from][seeds % kPlaces];
    sowing.own += laps * Row<Pits>::kOnes;
    sowing.other += laps * Row<Pits>::kOnes;
    sowing.stored += laps;
    return sowing;
  }

 private:
  static constexpr auto kPartLaps = [] {
    std::array<std::array<std::array<Sowing<Pits>, kPlaces>, kPlaces>, 2> table{};
    constexpr typename Row<Pits>::Word kOne = 1;
    for (int clockwise = 0; clockwise < 2; ++clockwise) {
      for (int from = 0; from < kPlaces; ++from) {
        Sowing<Pits> sowing{.last = static_cast<std::uint8_t>(from)};
        for (Sowing<Pits>& entry : table[clockwise][from]) {
          entry = sowing;
          sowing.last = (sowing.last + (clockwise ? kPlaces - 1 : 1)) % kPlaces;
          if (sowing.last < Pits) sowing.own += kOne << 8 * sowing.last;
          if (sowing.last == Pits) ++sowing.stored;
          if (sowing.last > Pits) sowing.other += kOne << 8 * (sowing.last - Pits - 1);
        }
      }
    }
    return table;
  }();
};

template <int Pits>
struct Move {
  Board<Pits> next;  ///< Seen by whoever moves next. A finished game is not swept.
  Seeds stored;      ///< What the mover's store gained, captures included.
  Seeds captured;
  bool again;

  /// The mover's margin, given the margin of `next`.
  Margin back_up(Margin margin) const { return stored + (again ? margin : -margin); }
  Bounds back_up(Bounds bounds) const {
    return again ? Bounds{stored + bounds.lower, stored + bounds.upper}
                 : Bounds{stored - bounds.upper, stored - bounds.lower};
  }
};

constexpr bool has_captures(Rules rules) {
  return rules == Rules::EmptyCapture || rules == Rules::Standard;
}

/// Plays `pit`, which must hold seeds.
template <int Pits>
[[gnu::always_inline]] inline Move<Pits> sow(Rules rules, Board<Pits> board, int pit) {
  Seeds stored = 0;
  const auto scatter = [&](int from, Seeds seeds) -> int {
    const Sowing<Pits> sowing = SowingTable<Pits>::get(rules == Rules::Beach, from, seeds);
    board.own.word += sowing.own;
    board.other.word += sowing.other;
    stored += sowing.stored;
    return sowing.last;
  };
  int last = scatter(pit, board.own.take(pit));

  Seeds captured = 0;
  if (has_captures(rules)) {
    if (last < Pits && board.own[last] == 1) {
      const int facing = Pits - 1 - last;
      if (rules == Rules::EmptyCapture || board.other[facing] > 0) {
        captured = board.own.take(last) + board.other.take(facing);
      }
    }
  } else if (rules == Rules::Avalanche) {
    // Every lap stores a seed, so this ends.
    while (last != Pits) {
      Row<Pits>& row = last < Pits ? board.own : board.other;
      const int place = last < Pits ? last : last - Pits - 1;
      if (row[place] == 1) break;
      last = scatter(last, row.take(place));
    }
  }
  const bool again = last == Pits;
  return {again ? board : board.flipped(), stored + captured, captured, again};
}

}  // namespace kalah::internal
