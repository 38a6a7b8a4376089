#include <doctest/doctest.h>

#include <utility>

#include "game/notation.hpp"
#include "game/perft.hpp"
#include "support/files.hpp"

using namespace kalah;
using namespace kalah::internal;

namespace {

/// The last seed of an avalanche on 6 pits, with those that face it, unless it ends the game.
Seeds final_capture(const Position& position, Pit pit) {
  std::array<Seeds, 13> places{};
  for (int i = 0; i < 6; ++i) {
    places[i] = position.own(i + 1);
    places[7 + i] = position.other(i + 1);
  }
  int at = pit - 1;
  do {
    for (Seeds hand = std::exchange(places[at], 0); hand > 0; --hand) {
      at = (at + 1) % 13;
      ++places[at];
    }
  } while (at != 6 && places[at] > 1);
  return play(Rules::Avalanche, position, pit).next.over() ? 0 : 1 + places[12 - at];
}

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace

TEST_CASE("moves match the reference") {
  for (const auto& row : support::reference("moves.tsv")) {
    INFO(row.at("rules"), " ", row.at("position"), " pit ", row.at("pit"));
    const Step step = play(parse_rules(row.at("rules")), Position::parse(row.at("position")),
                           std::stoi(row.at("pit")));
    CHECK(step.next.to_string() == row.at("result"));
    CHECK(step.extra_turn == (row.at("next_mover") == "same"));
    CHECK(step.next.over() == (row.at("game_over") == "yes"));
  }
}

TEST_CASE("perft matches the reference") {
  for (const auto& row : support::reference("perft.tsv")) {
    INFO(row.at("rules"), " ", row.at("position"), " depth ", row.at("depth"));
    CHECK(perft(parse_rules(row.at("rules")), Position::parse(row.at("position")),
                std::stoi(row.at("depth"))) == std::stoull(row.at("count")));
  }
}

TEST_CASE("a bad position is refused with its cause") {
  const std::map<std::string, std::string> causes{
      {"", "expected own pits"},
      {"1,2/3", "differ in length"},
      {"1,x/1,1", "'x' is not a seed count"},
      {"1,/1,1", "missing"},
      {"1,-1/1,1", "negative"},
      {"1/1/1", "expected 2 stores"},
      {"200/50/3,3", "limit is 255"},
      {"2147483647/2147483647", "limit is 255"},
      {"99999999999999999999/1", "past the limit"},
      {"1,1,1,1,1,1,1,1,1,1,1/1,1,1,1,1,1,1,1,1,1,1", "limit is 1 to 10"},
      {"1\x1b/1", "\\x1b"}};
  for (const auto& bad : causes) {
    const std::string message = refusal([&] { Position::parse(bad.first); });
    CHECK_MESSAGE(message.find(bad.second) != std::string::npos, message);
  }
  CHECK(Position::parse(" 1, 2 / 3,4 ").to_string() == "1,2/3,4/0,0");
}

TEST_CASE("games read back as written, and an illegal move is named") {
  const Position start = Position::start(6, 4);
  const Rules rules = Rules::EmptyCapture;
  CHECK(format_game(rules, start, parse_game(rules, start, " 3-6  2-1 5\n")) == "3-6 2-1 5");
  const std::map<std::string, std::string> causes{{"3-3", "move 2 ('3' in turn '3-3')"},
                                                  {"7", "no pit 7"},
                                                  {"1-2", "ended the turn"},
                                                  {"3 6", "earned another"},
                                                  {"3-", "missing"}};
  for (const auto& bad : causes) {
    const std::string message = refusal([&] { parse_game(rules, start, bad.first); });
    CHECK_MESSAGE(message.find(bad.second) != std::string::npos, message);
  }
}

// Shira Joseph's MancalaSolver finds 45 because its turns end with a capture, which ours do not.
TEST_CASE("the best first turn of avalanche 6x4 stores 43 seeds, or 45 with a capture") {
  bool captures = false;
  const std::function<Seeds(const Position&)> most_stored = [&](const Position& position) {
    Seeds most = 0;
    for (const Pit pit : position.legal_moves()) {
      const Step step = play(Rules::Avalanche, position, pit);
      const Seeds stored =
          step.extra_turn ? step.next.own_store()
                          : step.next.other_store() + (captures ? final_capture(position, pit) : 0);
      most = std::max({most, stored, step.extra_turn ? most_stored(step.next) : 0});
    }
    return most;
  };
  CHECK(most_stored(Position::start(6, 4)) == 43);
  captures = true;
  CHECK(most_stored(Position::start(6, 4)) == 45);
}
