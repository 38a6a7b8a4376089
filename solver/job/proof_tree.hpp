// The top of a game tree, whose leaves are proven elsewhere.
//
// Guesses choose which leaves to ask about and nothing else: every bound comes from a proof that
// was handed in, from the seeds left, or from the bounds of all of a position's moves.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "search/outlook.hpp"

namespace kalah::internal {

/// "Is the value of `position`, whose stores are empty, at least `target`?"
struct Question {
  Position position{};
  Margin target = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it sees the 0 that an ordering is compared with.
  friend auto operator<=>(const Question&, const Question&) = default;
};

struct Leaf {
  Question question{};
  std::vector<Pit> path{};  ///< One way to it from the root.
};

/// A position that is proven through its moves, with a guess for each legal one in 1/64 seeds.
struct Branch {
  Position position{};
  std::vector<std::int16_t> guesses{};
};

struct Splitting {
  static constexpr int kMaxUnits = 1'000'000;
  static constexpr int kMaxLookAhead = 20;

  std::size_t units = 64;  ///< How many leaves a round should have.
  int look_ahead = 8;      ///< The depth of the guesses.
  Seeds table_seeds = 0;   ///< Positions in the endgame table are not worth splitting.
  /// A unit is divided after so many nodes; 0: never. If none is given, the first round sets it.
  std::optional<std::uint64_t> unit_nodes{};
  bool certify = false;  ///< Only a bound whose proof is written out counts.
};

/// The rules must be free of cycles. Throws Failure when proofs contradict each other.
class ProofTree {
 public:
  /// `go_on` is called before each costly step, and may throw to stop.
  ProofTree(Rules rules, const Position& root, Splitting splitting, std::function<void()> go_on);

  /// Takes proofs as true, though a tree that is to be certified lets those that are not `written`
  /// only guide it. `source` names them if they turn out to contradict others.
  void learn(std::span<const Proof> proofs, const std::string& source, bool written = false);
  void restore(std::span<const Branch> branches);
  /// Notes that `nodes` were spent on a leaf. One that was `too_large` is split the next time.
  void record(const Leaf& leaf, std::uint64_t nodes, bool too_large);

  /// What is proven of the root and its moves. Done if it has its value and a best move or, given
  /// `at_least`, the answer to that.
  Result result(std::optional<Margin> at_least);
  /// The open leaves of the likeliest proof, largest first; none only if result() is done. Those
  /// in `issued` may be running, and stay whole. `grain` is the size below which nothing is split:
  /// the first round sets it.
  std::vector<Leaf> next_round(std::optional<Margin> at_least, const std::set<Question>& issued,
                               std::optional<int>& grain);
  /// The budget of a unit; 0 for none. Ask after next_round().
  std::uint64_t unit_nodes() const { return splitting_.unit_nodes.value_or(0); }
  /// A move that is proven to reach `target`, as of the last result(); 0 if the tree has none.
  Pit move_reaching(const Position& position, Margin target) const;
  /// Known bounds on `position` and on what follows it closely enough to be found.
  std::vector<Proof> hints(const Position& position) const;
  std::vector<Branch> branches() const;
  /// All that is proven, as of the last result().
  std::vector<Proof> proofs() const;

 private:
  /// Bounds, and for each of the two an index into `sources_`.
  struct Known {
    Bounds bounds{};
    std::uint32_t lower_source = 0;
    std::uint32_t upper_source = 0;
    std::uint64_t work = 0;
  };
  struct Node;
  struct Edge : Gain {
    Pit pit;
    Node* child;
    std::int16_t guess;

    Known proven() const;
    double estimate() const { return back_up(child->estimate); }
  };
  struct Node {
    Position position{};
    double guess = 0;
    std::vector<Edge> edges{};  // Empty until the node is split.
    std::uint64_t spent = 0;    // On leaves at or below it.
    bool too_large = false;
    mutable std::map<Margin, double> expected{};  // Nodes, by target.
    // As of the last update():
    Known proven{};
    double estimate = 0;
    unsigned pass = 0;
  };
  struct Frontier;
  struct Hash {
    std::size_t operator()(const Position& position) const;
  };

  void narrow(Known& known, const Known& more, const Position& position) const;
  void split(Node& node, std::vector<std::int16_t> guesses = {});
  void update(Node& node);
  std::optional<Margin> open_target(std::optional<Margin> at_least);
  double expected_nodes(const Node& node, Margin target) const;
  int expected_size(const Node& node, Margin target) const;
  const Edge* likeliest(std::span<const Edge* const> open, Margin target) const;
  void collect(Node& node, Margin target, int largest, Frontier& frontier);

  Rules rules_;
  Settings settings_;
  mutable Knowledge guesser_;  ///< It has no tables, and nothing in it is believed.
  Margin step_;
  Position start_;
  Splitting splitting_;
  std::function<void()> go_on_;
  std::vector<std::string> sources_{"the count of the seeds"};
  std::unordered_map<Position, Known, Hash> known_;
  std::unordered_map<Position, Known, Hash> written_;
  std::map<Position, Node> nodes_;
  std::vector<const Node*> split_order_;
  Node* root_;
  unsigned pass_ = 0;
};

}  // namespace kalah::internal
