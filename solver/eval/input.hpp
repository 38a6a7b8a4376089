// What the network is told of a board.
#pragma once

#include <cstring>

#include "eval/network.hpp"
#include "game/move.hpp"

namespace kalah::internal {

/// By pit and count: a row with a 1 in the mover's pit that gets the last seed, if any does and
/// less than two laps are sown. A house rule is ignored, which costs a guess little.
template <int Pits>
inline constexpr auto kLandings = [] {
  std::array<std::array<typename Row<Pits>::Word, NetworkInput::kThreatened>, Pits> landings{};
  for (Pit pit = 1; pit <= Pits; ++pit) {
    for (Seeds count = 1; count < Sowing<Pits>::kPlaces; ++count) {
      const Place last = kPartLaps<Pits>[0][pit][count].last;
      if (last < kStore<Pits>) landings[pit - 1][count] = Row<Pits>::one(last);
    }
  }
  return landings;
}();

/// Each count, or `Most` if that is less. `Most` is one less than a power of two.
template <Seeds Most, int Pits>
constexpr Row<Pits> capped(Row<Pits> row) {
  constexpr auto kLow = Most * Row<Pits>::kOnes;
  return {(row.word | Row<Pits>{row.word & ~kLow}.filled().word * Most) & kLow};
}

/// The states of `row`'s pits, where `rival` has a move that captures some. Both are capped.
template <int Pits>
[[gnu::always_inline]] inline Row<Pits> with_threats(Row<Pits> row, Row<Pits> rival) {
  constexpr Seeds kLap = Sowing<Pits>::kPlaces;
  using Word = typename Row<Pits>::Word;
  Word landings = 0;
#pragma GCC unroll 10
  for (Pit pit = 1; pit <= Pits; ++pit) landings |= kLandings<Pits>[pit - 1][rival[pit]];
  const Word whole_laps =
      ~Row<Pits>{rival.word ^ kLap * Row<Pits>::kOnes}.filled().word & Row<Pits>::kOnes;
  const Word threats = Row<Pits>{(landings & ~rival.filled().word) | whole_laps}.reversed().word;
  const Word overfull = row.word >> 4 & threats;
  return {((row.word | overfull * 15) ^ overfull << 4) | threats * NetworkInput::kThreatened};
}

/// Does the mover end with at least `need` of the board's `seeds`, with a table of `height` fewer?
/// Zeros for all three ask only for the margin.
template <typename Net, int Pits>
[[gnu::always_inline]] inline NetworkInput network_input(const RuleSet& rules,
                                                         const Board<Pits>& board, Seeds seeds,
                                                         Seeds need, Seeds height) {
  constexpr Seeds kFullest = NetworkInput::kThreatened - 1;
  Board<Pits> states{capped<kFullest>(board.own), capped<kFullest>(board.other)};
  if (rules.capture != Capture::Never) {
    states = {with_threats(states.own, states.other), with_threats(states.other, states.own)};
  }
  NetworkInput input;
  std::memcpy(input.states[0].data(), &states.own, sizeof states.own);
  std::memcpy(input.states[1].data(), &states.other, sizeof states.other);
  input.states[0][Pits] = std::min(height, kFullest);
  input.states[1][Pits] = std::clamp(height, kFullest, Net::kHeights - 1) - kFullest;
  input.need[0] = std::min(need, Net::kNeeds - 1);
  input.need[1] = need == 0 ? 0 : std::min(seeds - need + 1, Net::kNeeds - 1);
  input.captures_always = rules.capture == Capture::Always;
  return input;
}

}  // namespace kalah::internal
