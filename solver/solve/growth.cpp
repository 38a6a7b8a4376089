#include "solve/growth.hpp"

#include <fmt/format.h>

#include "solve/workspace.hpp"
#include "tablebase/generator.hpp"

namespace kalah::internal {
namespace {

/// How the two tables are sized.
struct Sizing {
  double table_share;          ///< The endgame table's time over the search's.
  double bytes_each_node;      ///< Of the transposition table.
  double transposition_share;  ///< Of the memory, what the endgame table leaves to it.
};

/// One more seed in the table costs 1.6 times as much and saves a fifth of the nodes, which makes a
/// run shortest at this share. Transpositions are few and near each other, so a table that holds
/// one node in four saves nearly all that a larger one would.
constexpr Sizing kUsualSizing{0.7, 2, 0.08};
/// Where hoarding is safe a seed saves two fifths, and waiting moves transpose freely.
constexpr Sizing kHoardingSizing{0.8, 8, 0.2};
/// A certificate is read off the transposition table, so that should hold every node but those
/// in bulk, which count for most.
constexpr double kBytesEachNodeKept = 16;
constexpr double kBytesEachNodeKeptWithBulk = 6;
/// Under a time limit, the share of the time left that one step of growth may take.
constexpr double kGrowthShare = 0.25;
constexpr double kTouchSecondsEachByte = 2e-9;
/// A solitaire row costs a byte, and a twentieth of a node's time.
constexpr double kSolitaireRowsEachNode = 2;
constexpr double kSolitaireShare = 0.01;
/// Every solve starts with the endgame table that takes this long.
constexpr double kFirstTableSeconds = 0.0005;
/// A table that took longer is saved at once, in case the solve never ends.
constexpr double kSavedAtOnceSeconds = 5;

const Sizing& sizing(const Knowledge& knowledge) {
  return knowledge.rule_set.hoarding_is_safe() ? kHoardingSizing : kUsualSizing;
}

}  // namespace

void Growth::prepare(Seeds seeds, Budget& budget) {
  const double bytes =
      workspace_.bytes_for(knowledge_) - static_cast<double>(knowledge_.transpositions.bytes());
  const double endgame_bytes = (1 - sizing(knowledge_).transposition_share) * bytes;
  const std::optional<Seeds> fixed = workspace_.settings.tablebase_seeds;
  if (!fixed) return grow_endgames(seeds, kFirstTableSeconds, endgame_bytes, budget);
  if (knowledge_.endgames().max_seeds() >= *fixed) return;
  knowledge_.tablebase.demand(*fixed, bytes, endgame_bytes, budget);
  knowledge_.check_imports();
  workspace_.save(knowledge_, budget);
}

double Growth::boards_each_node() const {
  const Seeds seeds = knowledge_.endgames().max_seeds();
  return sizing(knowledge_).table_share * kNodeSeconds * board_count(knowledge_.pits, seeds) /
         generation_seconds(knowledge_.rules, knowledge_.pits, seeds);
}

bool Growth::would_build(Seeds seeds, double nodes) const {
  const Sizing& shares = sizing(knowledge_);
  const double bytes = (1 - shares.transposition_share) * workspace_.bytes_for(knowledge_);
  return generation_seconds(knowledge_.rules, knowledge_.pits, seeds) <=
             shares.table_share * kNodeSeconds * nodes / knowledge_.visits_each_node() &&
         knowledge_.tablebase.affordable(seeds, bytes) == seeds;
}

void Growth::grow_endgames(Seeds seeds, double seconds, double bytes, Budget& budget) {
  if (workspace_.settings.tablebase_seeds) return;
  const auto cost = [&](Seeds size) {
    return generation_seconds(knowledge_.rules, knowledge_.pits, size);
  };
  const Seeds now = knowledge_.endgames().max_seeds();
  const Seeds have = std::max(now, std::min(seeds, knowledge_.tablebase.cached_seeds()));
  Seeds wanted = have;
  while (wanted < seeds && cost(wanted + 1) <= seconds) ++wanted;
  if (wanted == now) return;
  // Each step has a cost of its own, so small ones wait.
  if (wanted < seeds && cost(wanted) < 1.4 * cost(have) && seconds < 3 * cost(have)) wanted = have;
  wanted = knowledge_.tablebase.affordable(wanted, bytes);
  knowledge_.tablebase.grow(wanted, bytes, budget);
  knowledge_.check_imports();
  if (cost(wanted) > kSavedAtOnceSeconds) workspace_.save(knowledge_, budget);
}

void Growth::grow(Seeds seeds, double nodes, Budget& budget) {
  if (out_of_memory_) return;
  const Sizing& shares = sizing(knowledge_);
  const double memory = workspace_.bytes_for(knowledge_);
  const double seconds =
      kGrowthShare * (budget.deadline - budget.seconds()) * workspace_.resources.threads;
  const auto needs_search = [&] { return knowledge_.endgames().max_seeds() < seeds; };
  try {
    Solitaire& solitaire = knowledge_.solitaire;
    if (knowledge_.rule_set.has_solitaire_bound() && needs_search()) {
      const double rows = kSolitaireRowsEachNode * std::min(nodes, seconds / kNodeSeconds);
      const double unused = memory - knowledge_.bytes() + static_cast<double>(solitaire.bytes());
      solitaire.extend(seeds, std::min({rows, kSolitaireShare * memory, unused}), budget);
    }
    const double others = static_cast<double>(solitaire.bytes()) +
                          std::max(static_cast<double>(knowledge_.transpositions.bytes()),
                                   shares.transposition_share * memory);
    grow_endgames(seeds, std::min(seconds, shares.table_share * nodes * kNodeSeconds),
                  memory - others, budget);
    if (needs_search()) grow_transpositions(nodes, seconds, memory - knowledge_.bytes(), budget);
  } catch (const OutOfMemory& refusal) {
    out_of_memory_ = true;
    workspace_.notice(fmt::format("{}. Going on with the tables as they are", refusal.what()));
  }
}

void Growth::grow_transpositions(double nodes, double seconds, double room, Budget& budget) {
  if (workspace_.tuning.transposition_bytes) return;
  const auto now = static_cast<double>(knowledge_.transpositions.bytes());
  const double kept = knowledge_.suits_bulk() ? kBytesEachNodeKeptWithBulk : kBytesEachNodeKept;
  const double each = workspace_.keeps_whole_proof ? kept : sizing(knowledge_).bytes_each_node;
  const double wanted = std::min(each * nodes, seconds / kTouchSecondsEachByte);
  // Growing needs room for the old table beside the new, so it goes in large steps.
  room = Knowledge::transposition_bytes_within(room);
  const double bytes = 4 * wanted > room && wanted > now ? room : wanted;
  if (bytes >= (bytes == room ? 2 : 4) * now && bytes * kTouchSecondsEachByte <= 4 * seconds) {
    budget.progress.activity = "enlarging the transposition table";
    knowledge_.grow_transpositions(static_cast<std::uint64_t>(bytes), workspace_.resources.threads,
                                   budget);
  }
}

}  // namespace kalah::internal
