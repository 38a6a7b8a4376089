// Games as text. Positions and rule names are read through the public header.
#pragma once

#include "kalah/kalah.hpp"

namespace kalah::internal {

inline constexpr std::array kAllRules{Rules::EmptyCapture, Rules::Standard, Rules::NoCapture,
                                      Rules::Avalanche, Rules::Beach};

/// The moves of `3-6 2-1 5`. Each must be legal, and `-` must join exactly the moves of a turn.
std::vector<Pit> parse_game(Rules rules, const Position& start, std::string_view game);
std::string format_game(Rules rules, const Position& start, std::span<const Pit> moves);
/// The moves of one turn, as `3-6`.
std::string format_turn(std::span<const Pit> moves);

/// A user's text, quoted, shortened and free of control characters, for an error message.
std::string excerpt(std::string_view text);

}  // namespace kalah::internal
