#pragma once

#include <nlohmann/json_fwd.hpp>

#include "kalah/kalah.hpp"

namespace kalah::report {

/// For reports that add fields of their own; others call render().
nlohmann::ordered_json to_json(const Result& result, const Request& request = {});
std::string json_line(const Result& result, const Request& request = {});

/// A JSON string, quotes included.
std::string json_text(std::string_view text);

}  // namespace kalah::report
