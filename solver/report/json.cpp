#include "report/json.hpp"

#include <nlohmann/json.hpp>

#include "game/notation.hpp"
#include "game/values.hpp"
#include "report/pie.hpp"

namespace kalah::report {
namespace {

using Json = nlohmann::ordered_json;

template <typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

void put_bounds(Json& object, Bounds bounds) {
  object["value"] = bounds.exact() ? Json(bounds.lower) : Json();
  object["lower"] = bounds.lower;
  object["upper"] = bounds.upper;
}

void put_openings(Json& object, const Result& result) {
  object["pie"] = true;
  for (const Opening& opening : result.openings) {
    Json entry;
    entry["turn"] = internal::format_turn(opening.turn);
    put_bounds(entry, opening.bounds);
    entry["swap"] = or_null(should_swap(opening));
    object["openings"].push_back(std::move(entry));
  }
  object["fairest"] = fairest_turns(result);
}

}  // namespace

Json to_json(const Result& result, const Request& request) {
  Json object;
  object["schema"] = 1;
  object["rules"] = name(result.rules);
  object["pits"] = result.position.pits();
  object["position"] = result.position.to_string();
  object["exact"] = result.bounds.exact();
  put_bounds(object, result.bounds);
  if (result.estimate) object["estimate"] = *result.estimate;
  if (const auto target = request.at_least) {
    object["at_least"] = *target;
    object["holds"] =
        internal::decides(result.bounds, *target) ? Json(result.bounds.lower >= *target) : Json();
  }
  object["best_move"] = or_null(result.best_move);
  object["moves"] = Json::array();
  for (const MoveResult& move : result.moves) {
    Json entry;
    entry["pit"] = move.pit;
    put_bounds(entry, move.bounds);
    entry["extra_turn"] = move.extra_turn;
    if (move.turn.size() > 1) entry["turn"] = internal::format_turn(move.turn);
    object["moves"].push_back(std::move(entry));
  }
  if (!result.openings.empty()) put_openings(object, result);
  object["line"] = internal::format_game(result.rules, result.position, result.line);
  if (result.line_repeats) object["line_repeats"] = true;
  object["nodes"] = result.nodes;
  object["seconds"] = std::round(result.seconds * 1e6) / 1e6;
  object["threads"] = result.threads;
  object["tablebase_seeds"] = result.tablebase_seeds;
  return object;
}

std::string json_line(const Result& result, const Request& request) {
  return to_json(result, request).dump() + '\n';
}

std::string json_text(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace kalah::report
