#include "search/bulk_prover.hpp"

#include <hwy/targets.h>

#include "game/move.hpp"
#include "support/trials.hpp"

using namespace kalah;
using namespace kalah::internal;

namespace {

constexpr Seeds kTableSeeds = 3;

BulkOutcome attempt_claim(BulkProver& prover, const Position& position, bool leader_moves,
                          Margin target, int most_nodes = 100'000) {
  return with_pits(position.pits(), [&]<int Pits>() {
    const auto board = Board<Pits>::of(position);
    return prover.attempt({static_cast<std::uint64_t>(board.own.word),
                           static_cast<std::uint64_t>(board.other.word), leader_moves, target,
                           most_nodes});
  });
}

Tablebase endgames_of(Rules rules, int pits, Seeds seeds) {
  Tablebase table(rules, pits);
  Budget budget;
  table.extend(seeds, 1, budget);
  return table;
}

}  // namespace

TEST_CASE("the bulk prover proves no false claim, and nearly every true one that it has room for") {
  int true_claims = 0;
  int proven = 0;
  for (const Rules rules : all_rules()) {
    std::mt19937 random(static_cast<unsigned>(rules));
    naive::Solver judge{std::string(name(rules))};
    for (int trial = 0; trial < (rules == preset_of(rules) ? 100 : 10); ++trial) {
      const Position position = without_stores(random_position(random, rules));
      if (!BulkProver::suits(definition(rules), position.pits())) continue;
      INFO(name(rules), " ", position.to_string());
      const Tablebase table = endgames_of(rules, position.pits(), kTableSeeds);
      const auto prover = BulkProver::make(table);
      const Margin value = judge.value(plain(position));
      for (const bool leader_moves : {true, false}) {
        const Margin worth = leader_moves ? value : -value;
        CHECK_FALSE(attempt_claim(*prover, position, leader_moves, worth + 1).proven);
        CHECK_FALSE(attempt_claim(*prover, position, leader_moves, worth + 2).proven);
        // Under `play-on` it gives up on a lone row that is not in the table.
        if (definition(rules).play_on) continue;
        ++true_claims;
        proven += attempt_claim(*prover, position, leader_moves, worth).proven;
      }
    }
  }
  CHECK(proven > 0.9 * true_claims);
}

TEST_CASE("every move that the bulk prover names keeps its target") {
  const Tablebase judge = endgames_of(Rules::Standard, 4, 22);
  const Tablebase table = endgames_of(Rules::Standard, 4, 10);
  if (!BulkProver::suits(definition(Rules::Standard), 4)) return;
  const auto prover = BulkProver::make(table);
  std::mt19937 random(2);
  int named = 0;
  for (int trial = 0; trial < 200; ++trial) {
    Board<4> start;
    for (Seeds seed = 0; seed < 22; ++seed)
      (seed % 2 ? start.own : start.other).add(1 + random() % 4, 1);
    if (!attempt_claim(*prover, start.position(), true, judge.probe(start) - trial % 3 * 2).proven)
      continue;
    for (const BulkChoice& choice : prover->choices()) {
      const Position position = Board<4>{{choice.own}, {choice.other}}.position();
      const Step step = play(Rules::Standard, position, choice.pit);
      CHECK(for_mover(step, exactly(judge.value(step.next))).lower >= choice.target);
      ++named;
    }
  }
  CHECK(named > 1000);
}

TEST_CASE("the bulk prover laps the board rightly under every rule set that it serves") {
  for (const Rules rules : all_rules()) {
    if (!BulkProver::suits(definition(rules), 1)) continue;
    naive::Solver judge{std::string(name(rules))};
    std::mt19937 random(static_cast<unsigned>(rules));
    for (const auto& [pits, most] : {std::pair{1, 12}, {2, 16}, {3, 13}, {4, 10}}) {
      // Just short of a lap, then every landing place of one and on small boards of several. Any
      // such move leads into the table, so a true claim must be proven too.
      const Tablebase table = endgames_of(rules, pits, most + 1);
      const auto prover = BulkProver::make(table);
      for (Seeds heap = 2 * pits; heap <= most; ++heap) {
        for (Pit pit = 1; pit <= pits; ++pit) {
          std::array rows{std::vector<Seeds>(pits), std::vector<Seeds>(pits)};
          rows[0][pit - 1] = heap;
          for (Seeds left = most + 2 - heap; left > 0; --left) ++rows[1][random() % pits];
          const Position position(rows[0], rows[1]);
          INFO(name(rules), " ", position.to_string());
          const Margin value = judge.value(plain(position));
          for (const bool leader_moves : {true, false}) {
            const Margin worth = leader_moves ? value : -value;
            CHECK(attempt_claim(*prover, position, leader_moves, worth).proven);
            CHECK_FALSE(attempt_claim(*prover, position, leader_moves, worth + 1).proven);
          }
        }
      }
    }
  }
}

TEST_CASE("a rule that the shortcuts do not know goes without them") {
  const RuleSet unknown{.capture = static_cast<Capture>(3)};
  CHECK_FALSE(BulkProver::suits(unknown, 6));
  CHECK_FALSE(unknown.rows_move_apart());
  CHECK_FALSE(unknown.hoarding_is_safe());
  CHECK_FALSE(unknown.has_solitaire_bound());
}

TEST_CASE("the bulk prover agrees with a large table, alike in every instruction set") {
  for (const auto& [pits, seeds] : {std::pair{3, 48}, {6, 17}, {8, 12}}) {
    const Tablebase judge = endgames_of(Rules::Standard, pits, seeds);
    const Tablebase table = endgames_of(Rules::Standard, pits, seeds / 2);
    std::vector<std::vector<int>> outcomes;
    for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
      hwy::SetSupportedTargetsForTest(targets & -targets);
      hwy::GetChosenTarget().DeInit();
      if (!BulkProver::suits(definition(Rules::Standard), pits)) continue;
      const auto prover = BulkProver::make(table);
      std::mt19937 random(1);
      auto& found = outcomes.emplace_back();
      for (int trial = 0; trial < 300; ++trial) {
        std::array rows{std::vector<Seeds>(pits), std::vector<Seeds>(pits)};
        for (Seeds seed = 0; seed < seeds; ++seed) {
          ++rows[seed < 2 ? seed : random() % 2][random() % pits * (random() % 3 != 0)];
        }
        const Position position(rows[0], rows[1]);
        const bool leader_moves = trial % 2 == 0;
        const Margin worth = (leader_moves ? 1 : -1) * judge.value(position);
        INFO(position.to_string());
        CHECK_FALSE(attempt_claim(*prover, position, leader_moves, worth + 1).proven);
        const auto [proven, nodes] = attempt_claim(*prover, position, leader_moves, worth - 4, 500);
        found.push_back(proven ? nodes : -nodes);
      }
      CHECK(std::ranges::count_if(found, [](int nodes) { return nodes > 0; }) > 50);
      CHECK(found == outcomes.front());
    }
    hwy::SetSupportedTargetsForTest(0);
    hwy::GetChosenTarget().DeInit();
  }
}
