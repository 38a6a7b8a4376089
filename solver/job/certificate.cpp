#include "job/certificate.hpp"

#include "proof/parts.hpp"
#include "solve/certify.hpp"

namespace kalah::internal {
namespace {

/// A checker takes some 60 MB for a part of this size.
constexpr std::uint64_t kUnitRoom = 1 << 22;
constexpr std::uint64_t kLeastRoom = 1 << 12;
/// Each unit fills the solitaire rows anew, so they are far fewer than the table's boards.
constexpr double kBoardsEachRow = 256;
constexpr double kTopTreeBytes = 64 << 20;

}  // namespace

ShelfLabel parts_label(std::uint64_t job, Rules rules, int pits, Seeds table_seeds) {
  ShelfLabel label{job, table_seeds, 0, kUnitRoom};
  while (definition(rules).has_solitaire_bound() && label.solitaire_seeds < kMaxSeeds &&
         kBoardsEachRow * rows_up_to(pits, label.solitaire_seeds + 1) <=
             board_count(pits, table_seeds)) {
    ++label.solitaire_seeds;
  }
  return label;
}

CertificateHeader header_for(Rules rules, const Position& position, const ShelfLabel& label) {
  return {rules, position, label.endgame_seeds, label.solitaire_seeds, {}, label.room};
}

Lemma lemma_of(const UnitResult& result) {
  const auto& [position, target] = result.task.leaf.question;
  const Bounds sides = on_possible_values({target, target - 1}, position.seeds_in_pits(),
                                          definition(result.task.rules).value_step());
  const bool holds = result.proofs.front().bounds.lower >= target;
  return {position, holds, holds ? sides.lower : -sides.upper};
}

std::optional<Shelf> parts_of(const UnitResult& result, const ShelfLabel& label,
                              const std::filesystem::path& file, bool check_bits) {
  if (!result.complete() || !std::filesystem::exists(file)) return std::nullopt;
  Shelf shelf(file, check_bits);
  if (shelf.label() != label || !shelf.proves(lemma_of(result))) return std::nullopt;
  return shelf;
}

void join_parts(const Goal& goal, const ProofTree& tree, const Shelf& shelf,
                const ShelfLabel& label, const std::filesystem::path& file, Result& result,
                const std::function<void()>& go_on) {
  CertificateHeader header = header_for(goal.rules, goal.position, label);
  header.claims = take_claims(result, {.detail = Detail::BestMove, .at_least = goal.at_least});
  header.room = std::max(kLeastRoom, shelf.largest());

  const Settings settings{.rules = goal.rules};
  Knowledge no_tables(settings, {.learned_ordering = false}, goal.position.pits(), 1, 0);
  Budget unlimited;
  no_tables.solitaire.extend(header.solitaire_seeds, Budget::kNever, unlimited);
  StrategySource source{header, no_tables, no_tables.solitaire, {}};
  source.shelf = &shelf;
  source.advise = [&](const Position& position, Margin target) {
    const Pit pit = tree.move_reaching(position, target);
    return pit != 0 ? pit : throw Failure("the job has no proof for " + position.to_string());
  };

  AtomicFile out(file);
  CertificateFile certificate(out, header);
  write_parts(source, {.bytes = kTopTreeBytes, .on_steps = [&](std::uint64_t) { go_on(); }},
              {&certificate});
  out.commit();
  result.certificate = {file, certificate.bytes(), certificate.steps(),
                        std::min(header.endgame_seeds, goal.position.seeds_in_pits())};
}

}  // namespace kalah::internal
