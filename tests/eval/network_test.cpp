#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <random>

#include "eval/evaluator.hpp"
#include "solve/engine.hpp"

using namespace kalah;
using namespace kalah::internal;

TEST_CASE("every instruction set gives the same opinions") {
  const auto network = trained_network(Rules::EmptyCapture, 6);
  const auto wide = trained_wide_network(Rules::EmptyCapture, 6);
  REQUIRE((network && wide));
  std::vector<std::vector<Score>> opinions;
  for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets & -targets);
    hwy::GetChosenTarget().DeInit();
    const Evaluator evaluator(Rules::EmptyCapture, network);
    std::mt19937 random(1);
    auto& scores = opinions.emplace_back();
    for (int i = 0; i < 200; ++i) {
      Board<6> board;
      for (Seeds seed = 0; seed <= i; ++seed)
        (random() % 2 ? board.own : board.other).add(1 + random() % 6, 1);
      for (const Evaluator& each : {evaluator, evaluator.widened(wide)}) {
        const Opinion opinion = each.opinion(board, i + 1, i / 2 + 1, 0);
        scores.insert(scores.end(), {opinion.margin, opinion.cost, each(board)});
      }
    }
    CHECK(scores == opinions.front());
  }
  hwy::SetSupportedTargetsForTest(0);
  hwy::GetChosenTarget().DeInit();
}

TEST_CASE("every wide network loads, and knows the endgames better than counting does") {
  for (const auto& game : {std::pair{Rules::EmptyCapture, 4},
                           {Rules::Standard, 5},
                           {Rules::EmptyCapture, 6},
                           {Rules::Standard, 7},
                           {Rules::EmptyCapture, 8},
                           {Rules::Avalanche, 6},
                           {Rules::Avalanche, 7}}) {
    const Rules rules = game.first;
    const int pits = game.second;
    INFO(name(rules), " ", pits);
    const Evaluator wide(rules, nullptr, trained_wide_network(rules, pits));
    REQUIRE(wide.is_wide());
    Engine judge({.rules = rules, .threads = 1, .tablebase_seeds = 6});
    std::mt19937 random(1);
    std::array<Score, 2> errors{};
    with_pits(pits, [&]<int Pits>() {
      for (int i = 0; i < 60; ++i) {
        Board<Pits> board;
        for (Seeds seed = 0; seed < 20; ++seed)
          (seed % 2 ? board.own : board.other).add(1 + random() % Pits, 1);
        const Score value =
            kSeed * judge.solve(board.position(), {.detail = Detail::BestMove}).bounds.lower;
        errors[0] += std::abs(wide(board) - value);
        errors[1] += std::abs(wide.plain(board) - value);
      }
    });
    CHECK(errors[0] < errors[1]);
  }
}

TEST_CASE("the shuffled ordering finds another proof, with a network or without") {
  for (const Position& start : {Position::start(6, 3), Position::start(4, 4)}) {
    const auto solve = [&](bool shuffled) {
      return Engine({.threads = 1, .tablebase_seeds = 10}, {.shuffled_ordering = shuffled})
          .solve(start, {.detail = Detail::BestMove});
    };
    const Result usual = solve(false);
    const Result shuffled = solve(true);
    CHECK(shuffled.bounds == usual.bounds);
    CHECK(shuffled.nodes != usual.nodes);
  }
}

TEST_CASE("the learned ordering saves nodes and changes no value") {
  const auto solve = [](bool learned) {
    return Engine({.threads = 1, .tablebase_seeds = 10}, {.learned_ordering = learned})
        .solve(Position::start(6, 3), {.detail = Detail::BestMove});
  };
  const Result learned = solve(true);
  const Result plain = solve(false);
  CHECK(learned.bounds == plain.bounds);
  CHECK(learned.nodes < plain.nodes);
  CHECK_FALSE(trained_network(Rules::Standard, 2));
}
