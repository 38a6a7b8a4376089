#include "job/proof_tree.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <unordered_set>

#include "estimate/guess.hpp"
#include "files/container.hpp"
#include "game/values.hpp"

namespace kalah::internal {
namespace {

constexpr double kGuessUnit = 64;

// A size is 100 times the natural logarithm of the nodes expected.
constexpr double kSizePerLog = 100;
/// A guess this many seeds from the target is seldom on the wrong side of it.
constexpr double kClearSlack = 5;
constexpr int kSizeWorthASeed = 60;
constexpr int kSizePerSeed = 30;
constexpr int kSizePerSlack = 9;
constexpr int kSizeOfAllMoves = 100;
constexpr int kLaterRoundsFiner = 100;
constexpr int kTooLargeFiner = 200;
/// A unit's budget, over what the largest of the first round is expected to take, and at least.
constexpr double kBudgetOverExpected = 3;
constexpr double kLeastBudget = 250'000;
constexpr double kMostBudget = 1e18;
/// What is expected to take one in so many of the budget is not divided further.
constexpr double kFinestDivision = 10;
/// To keep to the budget, a round may have so many times the units that were asked for.
constexpr std::size_t kMostUnitsOverWanted = 4;
/// At the default look-ahead, a question is sampled by one path for so many nodes that it seems to
/// take. With too few for that, a glance must do.
constexpr double kNodesEachSampled = 200 * kNodesEachPath;
constexpr double kFewestPaths = 8;
constexpr double kMostPaths = 100;
constexpr double kGlanceNodes = 64;
constexpr double kGuesserBytes = 1e9;
constexpr int kAnySize = std::numeric_limits<int>::max();

}  // namespace

struct ProofTree::Frontier {
  struct Entry {
    Leaf leaf;
    Node* node;
    int size;
    bool must_split;
  };
  std::vector<Entry> entries{};
  std::set<std::pair<const Node*, Margin>> seen{};
  std::vector<Pit> path{};
};

std::size_t ProofTree::Hash::operator()(const Position& position) const {
  static_assert(std::has_unique_object_representations_v<Position>);
  return checksum({reinterpret_cast<const char*>(&position), sizeof position});
}

ProofTree::Known ProofTree::Edge::proven() const {
  const Known& below = child->proven;
  Known known{back_up(below.bounds), below.lower_source, below.upper_source};
  if (!again) std::swap(known.lower_source, known.upper_source);
  return known;
}

ProofTree::ProofTree(Rules rules, const Position& root, Splitting splitting,
                     std::function<void()> go_on)
    : rules_(rules),
      settings_{.rules = rules},
      guesser_(settings_, {}, root.pits(), 1, kGuesserBytes),
      step_(definition(rules).value_step()),
      start_(root),
      splitting_(splitting),
      go_on_(std::move(go_on)),
      root_(&nodes_[without_stores(root)]) {
  root_->position = without_stores(root);
  guesser_.planned_table_seeds = splitting.table_seeds;
}

void ProofTree::narrow(Known& known, const Known& more, const Position& position) const {
  if (more.bounds.lower > known.bounds.lower) known.lower_source = more.lower_source;
  if (more.bounds.upper < known.bounds.upper) known.upper_source = more.upper_source;
  known.bounds = intersection(known.bounds, more.bounds);
  known.work = std::max(known.work, more.work);
  if (!crossed(known.bounds)) return;
  throw Failure(fmt::format(
      "results contradict each other: the value of {} is at least {} by {}, but at most {} by {}. "
      "Move both away, and their units are run again",
      position.to_string(), known.bounds.lower, sources_[known.lower_source], known.bounds.upper,
      sources_[known.upper_source]));
}

void ProofTree::learn(std::span<const Proof> proofs, const std::string& source, bool written) {
  const auto index = static_cast<std::uint32_t>(sources_.size());
  sources_.push_back(source);
  for (const Proof& proof : proofs) {
    const Position position = without_stores(proof.position);
    const Bounds bounds = on_possible_values(shifted(proof.bounds, -store_lead(proof.position)),
                                             position.seeds_in_pits(), step_);
    const auto add_to = [&](auto& all) {
      Known& known =
          all.try_emplace(position, Known{trivial_bounds(rules_, position)}).first->second;
      narrow(known, {bounds, index, index, proof.work}, position);
    };
    add_to(known_);
    if (written) add_to(written_);
  }
}

void ProofTree::split(Node& node, std::vector<std::int16_t> guesses) {
  if (!node.edges.empty() || game_over(rules_, node.position)) return;
  const std::vector<Pit> moves = legal_moves(rules_, node.position);
  if (guesses.size() != moves.size()) {
    go_on_();
    auto guessed = guess_moves(guesser_.guide, node.position, splitting_.look_ahead);
    std::ranges::sort(guessed, {}, &MoveGuess::pit);
    guesses.clear();
    // An odd guess is never a whole number, so it lies on one side of every target.
    for (const MoveGuess& move : guessed) {
      guesses.push_back(static_cast<std::int16_t>(std::lround(move.value * kGuessUnit) | 1));
    }
  }
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const Step step = play(rules_, node.position, moves[i]);
    const int sign = step.extra_turn ? 1 : -1;
    const Margin gain = sign * store_lead(step.next);
    const Node fresh{without_stores(step.next), sign * (guesses[i] / kGuessUnit - gain)};
    Node& child = nodes_.try_emplace(fresh.position, fresh).first->second;
    node.edges.push_back({{gain, step.extra_turn}, moves[i], &child, guesses[i]});
  }
  split_order_.push_back(&node);
}

void ProofTree::restore(std::span<const Branch> branches) {
  for (const Branch& branch : branches) {
    const auto found = nodes_.find(branch.position);
    if (found != nodes_.end()) split(found->second, branch.guesses);
  }
}

std::vector<Branch> ProofTree::branches() const {
  std::vector<Branch> all;
  for (const Node* node : split_order_) {
    Branch& branch = all.emplace_back(Branch{node->position});
    for (const Edge& edge : node->edges) branch.guesses.push_back(edge.guess);
  }
  return all;
}

std::vector<Proof> ProofTree::proofs() const {
  std::vector<Proof> all;
  all.reserve(known_.size() + split_order_.size());
  for (const auto& [position, known] : known_) all.push_back({position, known.bounds, known.work});
  for (const Node* node : split_order_)
    all.push_back({node->position, node->proven.bounds, node->spent});
  return all;
}

void ProofTree::record(const Leaf& leaf, std::uint64_t nodes, bool too_large) {
  Node* node = root_;
  for (const Pit pit : leaf.path) {
    split(*node);
    const auto edge = std::ranges::find(node->edges, pit, &Edge::pit);
    if (edge == node->edges.end()) return;
    node = edge->child;
    node->spent += nodes;
  }
  node->too_large |= too_large;
}

void ProofTree::update(Node& node) {
  if (std::exchange(node.pass, pass_) == pass_) return;
  const auto look_up = [&](const auto& all) {
    const auto found = all.find(node.position);
    return found == all.end() ? Known{trivial_bounds(rules_, node.position)} : found->second;
  };
  const Known told = look_up(known_);
  node.proven = splitting_.certify ? look_up(written_) : told;
  node.estimate = node.guess;
  if (!node.edges.empty()) {
    Known best{exactly(-2 * kMaxSeeds)};
    node.estimate = -2 * kMaxSeeds;
    for (const Edge& edge : node.edges) {
      update(*edge.child);
      const Known move = edge.proven();
      if (move.bounds.lower > best.bounds.lower) best.lower_source = move.lower_source;
      if (move.bounds.upper > best.bounds.upper) best.upper_source = move.upper_source;
      best.bounds = better_of(best.bounds, move.bounds);
      node.estimate = std::max(node.estimate, edge.estimate());
    }
    narrow(node.proven, best, node.position);
  }
  Known both = node.proven;
  narrow(both, told, node.position);
  const auto [lower, upper] = both.bounds;
  node.estimate = std::clamp<double>(node.estimate, lower, upper);
}

std::optional<Margin> ProofTree::open_target(std::optional<Margin> at_least) {
  split(*root_);
  ++pass_;
  update(*root_);
  const Bounds bounds = root_->proven.bounds;
  if (at_least) {
    const Margin target = *at_least - store_lead(start_);
    if (decides(bounds, target)) return std::nullopt;
    return on_possible_values(exactly(target), start_.seeds_in_pits(), step_).lower;
  }
  const Margin likely =
      bounds.lower + step_ * std::lround((root_->estimate - bounds.lower) / step_);
  // The lower bound goes first: it takes one move, and what it finds spares the upper bound from
  // refuting every move at the wrong value. One from a checkpoint still lacks its move.
  const auto reaches = [&](const Edge& edge) { return edge.proven().bounds.lower >= likely; };
  if (!root_->edges.empty() && std::ranges::none_of(root_->edges, reaches)) return likely;
  return likely < bounds.upper ? std::optional(likely + step_) : std::nullopt;
}

Result ProofTree::result(std::optional<Margin> at_least) {
  const bool done = !open_target(at_least);
  const Margin lead = store_lead(start_);
  Result result{.rules = rules_,
                .position = start_,
                .status = done ? Status::Done : Status::OutOfBudget,
                .bounds = shifted(root_->proven.bounds, lead),
                .tablebase_seeds = splitting_.table_seeds};
  for (const Edge& edge : root_->edges) {
    Bounds bounds = shifted(edge.proven().bounds, lead);
    bounds = joined(bounds, {.upper = result.bounds.upper}, start_);
    result.moves.push_back({edge.pit, bounds, edge.again, {edge.pit}});
    if (!result.best_move && bounds.lower == result.bounds.lower) result.best_move = edge.pit;
  }
  if (!result.bounds.exact()) result.estimate = lead + std::lround(root_->estimate);
  return result;
}

Pit ProofTree::move_reaching(const Position& position, Margin target) const {
  const auto node = nodes_.find(position);
  if (node == nodes_.end()) return 0;
  const auto& edges = node->second.edges;
  const auto reaches = [&](const Edge& edge) { return edge.proven().bounds.lower >= target; };
  const auto edge = std::ranges::find_if(edges, reaches);
  return edge == edges.end() ? 0 : edge->pit;
}

double ProofTree::expected_nodes(const Node& node, Margin target) const {
  const auto [found, fresh] = node.expected.try_emplace(target);
  if (!fresh) return found->second;
  go_on_();
  const double glance = outlook(guesser_, node.position, target, kGlanceNodes).nodes;
  const double paths = std::exp2(splitting_.look_ahead - Splitting{}.look_ahead) *
                       std::min(glance / kNodesEachSampled, kMostPaths);
  Budget unlimited;
  return found->second = paths < kFewestPaths
                             ? glance
                             : sampled_nodes(guesser_, node.position, target, paths, unlimited);
}

int ProofTree::expected_size(const Node& node, Margin target) const {
  const Seeds seeds = node.position.seeds_in_pits();
  if (seeds <= splitting_.table_seeds) return 0;
  const double slack = node.estimate - (target - step_ / 2.0);
  if (guesser_.guide.learned()) {
    return static_cast<int>(kSizePerLog * std::log1p(expected_nodes(node, target)));
  }
  // More seeds take longer, and so does refuting every move rather than finding one. A value far
  // from the target is quicker to tell from it.
  return kSizePerSeed * seeds + (slack < 0 ? kSizeOfAllMoves : 0) -
         static_cast<int>(kSizePerSlack * std::abs(slack));
}

/// Of the moves that are likely to reach the target: one that is partly proven, or else the one
/// whose proof looks cheapest, with a price on the further round that its failure would take.
const ProofTree::Edge* ProofTree::likeliest(std::span<const Edge* const> open,
                                            Margin target) const {
  const auto slack_of = [&](const Edge* edge) { return edge->estimate() - (target - step_ / 2.0); };
  const Edge* const begun = std::ranges::max(open, {}, [&](const Edge* edge) {
    return std::pair(slack_of(edge) > 0 ? edge->child->spent : 0, slack_of(edge));
  });
  if (slack_of(begun) <= 0 || begun->child->spent > 0) return begun;
  return std::ranges::max(open, {}, [&](const Edge* edge) {
    if (slack_of(edge) <= 0) return -HUGE_VAL;
    return kSizeWorthASeed * std::min(slack_of(edge), kClearSlack) -
           expected_size(*edge->child, edge->next_target(target, step_));
  });
}

void ProofTree::collect(Node& node, Margin target, int largest, Frontier& frontier) {
  if (!frontier.seen.emplace(&node, target).second) return;
  const double border = target - step_ / 2.0;
  if (node.too_large) {
    // A unit may have been thought tiny, and its parts are then no better judged.
    const auto least = static_cast<int>(kSizePerLog * std::log1p(unit_nodes() / kFinestDivision));
    largest = std::min(largest, std::max(least, expected_size(node, target) - kTooLargeFiner));
  }
  if (node.edges.empty()) {
    const int size = expected_size(node, target);
    frontier.entries.push_back(
        {{{node.position, target}, frontier.path}, &node, size, size > largest});
    return;
  }

  std::vector<const Edge*> open;
  for (const Edge& edge : node.edges) {
    if (!decides(edge.proven().bounds, target)) open.push_back(&edge);
  }
  // One move that reaches the target is enough.
  if (node.estimate > border && !open.empty()) open = {likeliest(open, target)};
  for (const Edge* edge : open) {
    frontier.path.push_back(edge->pit);
    collect(*edge->child, edge->next_target(target, step_), largest, frontier);
    frontier.path.pop_back();
  }
}

std::vector<Leaf> ProofTree::next_round(std::optional<Margin> at_least,
                                        const std::set<Question>& issued,
                                        std::optional<int>& grain) {
  for (;;) {
    Frontier frontier;
    if (const auto target = open_target(at_least)) {
      collect(*root_, *target, kAnySize, frontier);
    }
    auto& entries = frontier.entries;
    std::ranges::stable_sort(entries, std::greater(), &Frontier::Entry::size);

    // Each split may change the likeliest proof, so only a part of the shortfall is made up at
    // once.
    const bool budgeted = unit_nodes() > 0;
    const int fitting =
        budgeted ? static_cast<int>(kSizePerLog * std::log(unit_nodes() / kBudgetOverExpected))
                 : kAnySize;
    const auto shortfall = [&](std::size_t units) {
      return entries.size() < units ? (units - entries.size()) / 16 + 1 : 0;
    };
    const std::size_t wanted = shortfall(splitting_.units);
    const std::size_t allowed = shortfall(kMostUnitsOverWanted * splitting_.units);
    const std::size_t before = split_order_.size();
    for (const Frontier::Entry& entry : entries) {
      const bool free = !issued.contains(entry.leaf.question) &&
                        entry.node->position.seeds_in_pits() > splitting_.table_seeds;
      const std::size_t done = split_order_.size() - before;
      const bool coarse = (done < wanted && (!grain || entry.size > *grain)) ||
                          (done < allowed && entry.size > fitting);
      if (entry.node->too_large || (free && (entry.must_split || coarse))) split(*entry.node);
    }
    if (split_order_.size() > before) continue;

    if (!entries.empty()) {
      const int size = entries.front().size;
      if (!grain) grain = size - kLaterRoundsFiner;
      if (!splitting_.unit_nodes) {
        splitting_.unit_nodes = std::clamp(kBudgetOverExpected * std::exp((size + 1) / kSizePerLog),
                                           kLeastBudget, kMostBudget);
      }
    }
    std::vector<Leaf> leaves;
    leaves.reserve(entries.size());
    for (Frontier::Entry& entry : entries) leaves.push_back(std::move(entry.leaf));
    return leaves;
  }
}

std::vector<Proof> ProofTree::hints(const Position& position) const {
  constexpr std::size_t kMost = 4000;
  constexpr int kWidestGap = 2;
  std::vector<Proof> found;
  if (known_.empty()) return found;
  // Breadth first, each position with the number of moves since the last known one.
  std::vector<std::pair<Position, int>> queue{{position, 0}};
  std::unordered_set<Position, Hash> seen;
  for (std::size_t i = 0; i < queue.size() && found.size() < kMost; ++i) {
    auto [here, gap] = queue[i];
    if (const auto known = known_.find(here); known != known_.end()) {
      found.push_back({here, known->second.bounds, known->second.work});
      gap = 0;
    }
    if (gap == kWidestGap) continue;
    for (const Pit pit : legal_moves(rules_, here)) {
      const Position next = without_stores(play(rules_, here, pit).next);
      if (seen.insert(next).second) queue.emplace_back(next, gap + 1);
    }
  }
  return found;
}

}  // namespace kalah::internal
