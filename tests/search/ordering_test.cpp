#include "search/ordering.hpp"

#include "support/trials.hpp"

using namespace kalah;
using namespace kalah::internal;

namespace {

/// The question whether the mover wins, some random moves into standard 6x5.
struct ScoutedBoard {
  explicit ScoutedBoard(unsigned seed) {
    std::mt19937 random(seed);
    Position position = Position::start(6, 5);
    for (int move = 0; move < 6; ++move) {
      const std::vector<Pit> pits = legal_moves(knowledge.rules, position);
      position = play(knowledge.rules, position, pits[random() % pits.size()]).next;
    }
    beta = 1 - store_lead(position);
    tree.locate(Board<6>::of(position), node);
  }

  /// Returns the nodes that the scouts asked for, of which they get `most`.
  int sort(int most, bool wide) {
    int nodes = 0;
    tree.expand(node, beta, 0, branches);
    Ordering<6>(knowledge, wide ? knowledge.guide : knowledge.evaluator, tree, &knowledge.scouted,
                true)
        .sort(node, beta, 0, branches, [&] { return ++nodes <= most; });
    return nodes;
  }
  bool is_remembered(const OpenMove& open) const {
    const TreeMove<6>& move = branches.moves[open.index];
    return knowledge.scouted.find(move.node.key, move.next_target(beta), 0).has_value();
  }

  Knowledge knowledge{{.rules = Rules::Standard}, {}, 6, 1, 1e8};
  Tree<6> tree{knowledge};
  TreeNode<6> node{};
  Margin beta = 0;
  Branches<6> branches;
};

}  // namespace

TEST_CASE(
    "a costly move that should succeed is never tried first on the small network's word alone") {
  int costly = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    ScoutedBoard question(seed);
    const int nodes = question.sort(0, false);
    const OpenMove& first = question.branches.queue[0];
    if (question.branches.count < 2 || first.slack < 0 || first.cost < 13 * kBit) continue;
    INFO(question.node.board.position().to_string());
    CHECK(nodes > 0);
    ++costly;
  }
  CHECK(costly >= 10);
}

TEST_CASE("a scout that is cut short stops at once, and is not remembered as a whole one") {
  int cut = 0;
  for (unsigned seed = 0; seed < 20; ++seed) {
    ScoutedBoard question(seed);
    const int nodes = question.sort(1, seed % 2 == 0);
    if (nodes <= 1 || question.branches.queue[0].cost < 13 * kBit) continue;
    INFO(question.node.board.position().to_string());
    CHECK(nodes == 2);
    CHECK_FALSE(question.is_remembered(question.branches.queue[0]));
    question.sort(INT32_MAX, seed % 2 == 0);
    CHECK(std::ranges::any_of(question.branches.open(),
                              [&](const OpenMove& move) { return question.is_remembered(move); }));
    ++cut;
  }
  CHECK(cut >= 3);
}

TEST_CASE("a far scout is remembered after any number of near ones") {
  ScoutMemory memory;
  memory.store(1, 0, {kSeed, 30 * kBit, 20 * kBit});
  for (std::uint64_t key = 2; key < 2'000'000; ++key)
    memory.store(key, 0, {0, 25 * kBit, 13 * kBit});
  memory.resize(2 * memory.bytes());
  memory.store(1, 0, {-kSeed, 30 * kBit, 4 * kBit});
  const Scouted found = memory.find(1, 0, 30 * kBit).value_or(Scouted{});
  CHECK(found.slack == kSeed);
  CHECK(found.reach == 20 * kBit);
}
