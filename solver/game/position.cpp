#include <fmt/format.h>

#include <numeric>

#include "game/sow.hpp"
#include "game/values.hpp"

namespace kalah {
namespace {

void check_size(std::int64_t pits, std::int64_t seeds) {
  if (pits < 1 || pits > kMaxPits) {
    throw InputError(fmt::format("{} pits a side: the limit is 1 to {}", pits, kMaxPits));
  }
  if (seeds > kMaxSeeds) {
    throw InputError(fmt::format("{} seeds in all: the limit is {}", seeds, kMaxSeeds));
  }
}

Seeds not_negative(Seeds seeds) {
  if (seeds < 0) throw InputError(fmt::format("{} seeds: a count cannot be negative", seeds));
  return seeds;
}

}  // namespace

Position::Position(std::span<const Seeds> own, std::span<const Seeds> other, Seeds own_store,
                   Seeds other_store) {
  if (own.size() != other.size()) {
    throw InputError(
        fmt::format("the rows differ in length: {} pits against {}", own.size(), other.size()));
  }
  std::int64_t total = std::int64_t{not_negative(own_store)} + not_negative(other_store);
  for (const Seeds seeds : own) total += not_negative(seeds);
  for (const Seeds seeds : other) total += not_negative(seeds);
  check_size(std::ssize(own), total);
  pits_ = own.size();
  std::copy(own.begin(), own.end(), own_.begin());
  std::copy(other.begin(), other.end(), other_.begin());
  own_store_ = own_store;
  other_store_ = other_store;
}

Position Position::start(int pits, Seeds seeds) {
  check_size(pits, std::int64_t{2} * pits * seeds);
  if (seeds < 1) throw InputError(fmt::format("{} seeds a pit: a start needs at least 1", seeds));
  const std::vector<Seeds> row(pits, seeds);
  return {row, row};
}

Seeds Position::seeds_in_pits() const {
  return std::accumulate(own_.begin(), own_.end(),
                         std::accumulate(other_.begin(), other_.end(), 0));
}

bool Position::over() const {
  constexpr decltype(own_) kEmpty{};
  return own_ == kEmpty || other_ == kEmpty;
}

std::vector<Pit> Position::legal_moves() const {
  std::vector<Pit> moves;
  if (over()) return moves;
  moves.reserve(pits_);
  for (Pit pit = 1; pit <= pits_; ++pit) {
    if (own(pit) > 0) moves.push_back(pit);
  }
  return moves;
}

Step play(Rules rules, const Position& position, Pit pit) {
  if (position.over()) throw InputError("the game is already over");
  if (pit < 1 || pit > position.pits()) {
    throw InputError(fmt::format("there is no pit {}: the pits are 1 to {}", pit, position.pits()));
  }
  if (position.own(pit) == 0) throw InputError(fmt::format("pit {} is empty", pit));

  return internal::with_pits(position.pits(), [&]<int Pits>() {
    auto move = sow(rules, internal::Board<Pits>::of(position), pit - 1);
    Step step{.next = {}, .extra_turn = move.again, .captured = move.captured};
    if (move.next.over()) {
      const auto seen_by_mover = move.again ? move.next : move.next.flipped();
      step.swept_own = seen_by_mover.own.total();
      step.swept_other = seen_by_mover.other.total();
      move.next = {};
    }
    const Seeds mover = position.own_store() + move.stored + step.swept_own;
    const Seeds opponent = position.other_store() + step.swept_other;
    step.next =
        move.again ? move.next.position(mover, opponent) : move.next.position(opponent, mover);
    return step;
  });
}

Position internal::without_stores(const Position& position) {
  return with_pits(position.pits(),
                   [&]<int Pits>() { return Board<Pits>::of(position).position(); });
}

}  // namespace kalah
