#include "play/game.hpp"

#include <algorithm>

#include "game/notation.hpp"

namespace kalah::internal {
namespace {

bool is_start(const Position& position) {
  bool even = position.own_store() == 0 && position.other_store() == 0 && !position.over();
  for (Pit pit = 1; pit <= position.pits(); ++pit) {
    even = even && position.own(pit) == position.own(1) && position.other(pit) == position.own(1);
  }
  return even;
}

}  // namespace

std::string choice_text(Choice choice) {
  return choice == kStay ? "stay" : choice == kSwap ? "swap" : std::to_string(choice);
}

std::vector<Choice> Stage::choices() const {
  return pie == Pie::Offered ? std::vector{kStay, kSwap} : position.legal_moves();
}

Stage Stage::after(Rules rules, Choice choice) const {
  const bool answers = choice == kStay || choice == kSwap;
  if (answers != (pie == Pie::Offered)) {
    throw InputError(answers ? "no swap is on offer" : "first choose swap or stay");
  }
  if (answers) return {position, choice == kSwap ? opponent(mover) : mover};

  const Step step = play(rules, position, choice);
  if (!step.extra_turn) {
    return {step.next, opponent(mover), pie == Pie::FirstTurn ? Pie::Offered : Pie::None};
  }
  if (pie != Pie::FirstTurn || !step.next.over()) return {step.next, mover, pie};
  const std::vector<Seeds> swept(position.pits());
  return {Position(swept, swept, step.next.other_store(), step.next.own_store()), opponent(mover),
          Pie::Offered};
}

Seeds Stage::store(Player player) const {
  return player == mover ? position.own_store() : position.other_store();
}

Game::Game(Rules rules, const Position& start, bool pie)
    : rules_(rules),
      stages_{{start, Player::First, pie ? Stage::Pie::FirstTurn : Stage::Pie::None}} {
  if (pie && !is_start(start)) throw InputError("the pie rule applies only to a start position");
}

void Game::choose(Choice choice) {
  stages_.push_back(now().after(rules_, choice));
  choices_.push_back(choice);
}

void Game::replay(std::string_view moves, bool swapped) {
  const auto answer_offer = [&] {
    if (now().pie == Stage::Pie::Offered) choose(swapped ? kSwap : kStay);
  };
  for (const Pit pit : parse_game(rules_, now().position, moves)) {
    answer_offer();
    choose(pit);
  }
  if (swapped || now().position.over()) answer_offer();
  if (swapped && !this->swapped()) throw InputError("a swap needs a whole first turn before it");
}

void Game::undo() {
  if (choices_.empty()) return;
  stages_.pop_back();
  choices_.pop_back();
}

std::vector<Pit> Game::moves() const {
  std::vector<Pit> pits = choices_;
  std::erase_if(pits, [](Choice choice) { return choice == kStay || choice == kSwap; });
  return pits;
}

std::string Game::notation() const {
  return format_game(rules_, stages_.front().position, moves());
}

bool Game::swapped() const { return std::ranges::count(choices_, kSwap) > 0; }

bool Game::circling() const { return std::ranges::count(stages_, now()) >= 3; }

}  // namespace kalah::internal
