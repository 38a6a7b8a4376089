#pragma once

#include "kalah/kalah.hpp"

namespace kalah::internal {

/// The number of move sequences of exactly `depth` moves; nothing if `cancel` was set first.
std::optional<std::uint64_t> perft(Rules rules, const Position& position, int depth,
                                   const std::atomic<bool>* cancel = nullptr);

}  // namespace kalah::internal
