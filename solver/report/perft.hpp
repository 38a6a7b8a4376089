#pragma once

#include "report/result.hpp"

namespace kalah::report {

/// As text, the count alone.
std::string render_perft(Rules rules, const Position& position, int depth, std::uint64_t count,
                         Format format);

}  // namespace kalah::report
