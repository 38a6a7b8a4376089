#pragma once

#include "kalah/kalah.hpp"

namespace kalah::report {

/// A result for a person: the board, the rules, the verdict, the moves and a perfect game.
std::string result_text(const Result& result, const Request& request = {});

}  // namespace kalah::report
