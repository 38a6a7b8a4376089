#include "report/prospect.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "report/csv.hpp"
#include "report/json.hpp"

namespace kalah::report {

std::string render_prospect(const internal::Prospect& prospect, Format format) {
  const auto& [rules, position, table_seeds, nodes, moves] = prospect;
  if (format == Format::Csv) {
    return fmt::format("rules,position,tablebase_seeds,forecast_nodes\n{},{},{},{:.0f}\n",
                       name(rules), csv_text(position.to_string()), table_seeds, nodes);
  }
  if (format == Format::Json) {
    nlohmann::ordered_json object{{"schema", 1},
                                  {"rules", name(rules)},
                                  {"position", position.to_string()},
                                  {"tablebase_seeds", table_seeds},
                                  {"forecast_nodes", std::round(nodes)},
                                  {"moves", nlohmann::ordered_json::array()}};
    for (const auto& move : moves) {
      object["moves"].push_back({{"pit", move.pit},
                                 {"estimate", move.value},
                                 {"forecast_nodes", std::round(move.nodes)}});
    }
    return json_line(object);
  }
  std::string text = fmt::format(
      "A forecast, which proves nothing: about {:.1e} nodes, over an endgame table to {} seeds.\n",
      nodes, table_seeds);
  if (!moves.empty()) text += "\n  pit  estimate    nodes\n";
  for (const auto& move : moves) {
    text += fmt::format("  {:>3}  {:>+8.1f}  {:.1e}\n", move.pit, move.value, move.nodes);
  }
  return text;
}

}  // namespace kalah::report
