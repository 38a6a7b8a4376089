// The packed board that the search and the table generators play on.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "kalah/kalah.hpp"

namespace kalah::internal {

__extension__ using Uint128 = unsigned __int128;

/// 2^64 over the golden ratio: a product with it has well-mixed high bits.
inline constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15U;

/// One player's pits, a byte each, with pit 1 lowest.
///
///     bits  47..40 39..32 31..24 23..16 15..8  7..0
///           pit 6  pit 5  pit 4  pit 3  pit 2  pit 1
///
/// A game has at most 255 seeds, so no sum of bytes ever carries into its neighbour.
template <int Pits>
struct Row {
  using Word = std::conditional_t<(Pits <= 8), std::uint64_t, Uint128>;
  static constexpr Word kOnes = ~Word{0} / 255 >> 8 * (sizeof(Word) - Pits);

  Word word = 0;

  /// The word of a row with one seed, in `pit`.
  static constexpr Word one(Pit pit) { return Word{1} << 8 * (pit - 1); }
  constexpr Seeds operator[](Pit pit) const {
    return static_cast<std::uint8_t>(word >> 8 * (pit - 1));
  }
  constexpr void add(Pit pit, Seeds seeds) { word += static_cast<Word>(seeds) << 8 * (pit - 1); }
  constexpr Seeds take(Pit pit) {
    const Seeds seeds = (*this)[pit];
    word &= ~(Word{255} << 8 * (pit - 1));
    return seeds;
  }
  constexpr Row prefix_sums() const { return {word * kOnes}; }
  constexpr Seeds total() const { return prefix_sums()[Pits]; }
  /// A 1 in each pit that holds seeds.
  constexpr Row filled() const {
    constexpr Word kLow = 127 * kOnes;
    return {(((word & kLow) + kLow) | word) >> 7 & kOnes};
  }
  constexpr int filled_pits() const { return filled().total(); }
  /// The highest pit that holds seeds, in a row that is not empty.
  constexpr Pit last_filled() const {
    const auto high = static_cast<std::uint64_t>(Uint128{word} >> 64);
    return high != 0 ? 16 - std::countl_zero(high) / 8
                     : 8 - std::countl_zero(static_cast<std::uint64_t>(word)) / 8;
  }
  /// Each count in the pit that faces its own.
  constexpr Row reversed() const {
    const Uint128 wide = word;
    const Uint128 swapped = Uint128{__builtin_bswap64(static_cast<std::uint64_t>(wide))} << 64 |
                            __builtin_bswap64(static_cast<std::uint64_t>(wide >> 64));
    return {static_cast<Word>(swapped >> 8 * (16 - Pits))};
  }
  constexpr bool empty() const { return word == 0; }
  friend constexpr bool operator==(const Row&, const Row&) = default;
};

/// The pits seen by the player to move. The stores do not affect play, so they are left out, and
/// a board's margin counts only the seeds that are still to be stored.
template <int Pits>
struct Board {
  Row<Pits> own;
  Row<Pits> other;

  static Board of(const Position& position) {
    Board board;
    for (Pit pit = 1; pit <= Pits; ++pit) {
      board.own.add(pit, position.own(pit));
      board.other.add(pit, position.other(pit));
    }
    return board;
  }
  Position position(Seeds own_store = 0, Seeds other_store = 0) const {
    std::array<Seeds, Pits> own_pits{};
    std::array<Seeds, Pits> other_pits{};
    for (Pit pit = 1; pit <= Pits; ++pit) {
      own_pits[pit - 1] = own[pit];
      other_pits[pit - 1] = other[pit];
    }
    return {own_pits, other_pits, own_store, other_store};
  }
  constexpr Board flipped() const { return {other, own}; }
  constexpr Seeds seeds() const { return Row<Pits>{own.word + other.word}.total(); }
  /// For tables whose collisions cost only time.
  constexpr std::uint64_t hash() const {
    const auto fold = [](Uint128 word) {
      return static_cast<std::uint64_t>(word + (word >> 64) * 0xD6E8FEB86659FD93U);
    };
    const std::uint64_t half = fold(own.word) * kGoldenRatio;
    return (half ^ half >> 32 ^ fold(other.word)) * 0xBF58476D1CE4E5B9U;
  }
  friend constexpr bool operator==(const Board&, const Board&) = default;
};

/// Calls `action.operator()<Pits>()`: the one place where a board size becomes a constant.
template <int Pits = 1, typename Action>
decltype(auto) with_pits(int pits, Action&& action) {
  if constexpr (Pits < kMaxPits) {
    if (pits != Pits) return with_pits<Pits + 1>(pits, action);
  }
  return action.template operator()<Pits>();
}

}  // namespace kalah::internal
