#pragma once

#include "report/result.hpp"
#include "tablebase/cache.hpp"

namespace kalah::report {

/// A line for each endgame table. `verified` says that each has passed verification.
std::string render_tables(std::span<const internal::TableInfo> tables, bool verified,
                          Format format);

}  // namespace kalah::report
