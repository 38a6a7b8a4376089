#include "search/knowledge.hpp"

#include "search/bulk_prover.hpp"

namespace kalah::internal {
namespace {

constexpr std::uint64_t kFirstTranspositionBytes = 128 << 10;
constexpr std::uint64_t kBytesEachScoutByte = 16;
constexpr std::uint64_t kMostScoutBytes = 64 << 20;

}  // namespace

Knowledge::Knowledge(const Settings& settings, const Tuning& tuning, int pit_count, int threads,
                     double memory)
    : rules(settings.rules),
      rule_set(definition(rules)),
      pits(pit_count),
      evaluator(settings.rules,
                tuning.learned_ordering ? trained_network(settings.rules, pits) : nullptr),
      guide(tuning.learned_ordering ? evaluator.widened(trained_wide_network(rules, pits))
                                    : evaluator),
      shuffled(tuning.shuffled_ordering),
      index(pits),
      tablebase(settings, pits, threads),
      solitaire(rule_set, pits),
      transpositions(tuning.transposition_bytes.value_or(kFirstTranspositionBytes)),
      costly_proofs(
          std::clamp<std::size_t>(memory / 200 / CostlyProofs::kBytesEach, 4 << 10, 128 << 10)),
      keyed_seeds_(index.max_seeds(transpositions.key_bits())),
      suits_bulk_(evaluator.learned() && BulkProver::suits(rule_set, pits) &&
                  static_cast<double>(threads * BulkProver::kBytes) <= memory / 100) {}

double Knowledge::bytes() const {
  return endgames().resident_bytes() +
         static_cast<double>(solitaire.bytes() + transpositions.bytes() + scouted.bytes() -
                             ScoutMemory::kLeastBytes);
}

std::uint64_t Knowledge::key(const Position& position) const {
  return with_pits(pits, [&]<int Pits>() {
    const auto board = Board<Pits>::of(position);
    return index(rank(board.own), rank(board.other));
  });
}

Bounds Knowledge::known(const Position& position) const {
  const Seeds seeds = position.seeds_in_pits();
  if (game_over(rules, position)) return trivial_bounds(rules, position);
  if (seeds <= endgames().max_seeds()) return exactly(endgames().value(position));
  const Bounds margin = seeds <= keyed_seeds_ ? transpositions.find(key(position))
                                              : costly_proofs.find(without_stores(position));
  const Bounds sure =
      with_pits(pits, [&]<int Pits>() { return solitaire.bounds(Board<Pits>::of(position)); });
  const Margin lead = store_lead(position);
  return joined(shifted(margin, lead), shifted(sure, lead), position);
}

void Knowledge::prefetch(const Position& position) const {
  with_pits(pits, [&]<int Pits>() {
    const auto board = Board<Pits>::of(position);
    if (board.seeds() <= endgames().max_seeds()) endgames().prefetch(board);
  });
}

void Knowledge::learn(const Proof& proof) {
  const Seeds seeds = proof.position.seeds_in_pits();
  const Position board = without_stores(proof.position);
  const Bounds claimed = shifted(proof.bounds, -store_lead(proof.position));
  const Bounds margin =
      joined(on_possible_values(claimed, seeds, rule_set.value_step()), known(board), board);
  costly_proofs.record({board, margin, proof.work});
  if (seeds <= keyed_seeds_) transpositions.store(key(board), margin, proof.work);
}

void Knowledge::import(std::span<const Proof> proofs, const std::filesystem::path& checkpoint) {
  if (proofs.empty()) return;
  imported_ = true;
  const Source source{Source::Kind::Checkpoint, checkpoint};
  if (!checkpoint.empty() && std::ranges::count(sources, source) == 0) sources.push_back(source);
  for (const Proof& proof : proofs) learn(proof);
}

void Knowledge::check_imports() const {
  if (!imported_) return;
  for (const Proof& proof : costly_proofs.costliest(SIZE_MAX)) {
    joined(proof.bounds, known(proof.position), proof.position);
  }
}

void Knowledge::forget_proofs() {
  transpositions = TranspositionTable(kFirstTranspositionBytes);
  keyed_seeds_ = index.max_seeds(transpositions.key_bits());
  costly_proofs.clear();
  scouted = ScoutMemory();
  nodes_visited = nodes_spent = 0;
  sources.clear();
  imported_ = false;
}

double Knowledge::transposition_bytes_within(double room) {
  return std::max(room * kBytesEachScoutByte / (kBytesEachScoutByte + 1), room - kMostScoutBytes);
}

void Knowledge::grow_transpositions(std::uint64_t bytes, int threads, Budget& budget) {
  transpositions.grow(bytes, threads, budget);
  if (const std::uint64_t share = transpositions.bytes() / kBytesEachScoutByte;
      share > scouted.bytes() && guide.learned()) {
    scouted.resize(std::min(share, kMostScoutBytes));
  }
  keyed_seeds_ = index.max_seeds(transpositions.key_bits());
  // The costly proofs hold what a small table had no room or no key for.
  for (const Proof& proof : costly_proofs.costliest(SIZE_MAX)) {
    if (budget.expired()) return;
    learn(proof);
  }
}

}  // namespace kalah::internal
