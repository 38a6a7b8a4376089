// kalah_train RULES PITS ROUNDS SEED OUTPUT [EXCLUDED]
//
// Fits a wide network by self-play. Each round labels fresh positions with the help of
// the network so far, so what the endgame table knows spreads back to the openings.
// No uniform start is trained on, nor any position that appears in the file EXCLUDED.
#include <fmt/format.h>

#include <fstream>
#include <set>

#include "files/atomic_file.hpp"
#include "tablebase/generator.hpp"
#include "train/self_play.hpp"

namespace kalah::train {
namespace {

using namespace internal;

constexpr std::size_t kSamplesEachRound = 20'000;
constexpr std::size_t kRoundsKept = 10;
constexpr std::size_t kBatch = 1000;
constexpr int kBatchesEachRound = 60;
constexpr double kSolitaireRows = 4e7;

std::set<Position> excluded_positions(int pits, const char* file) {
  std::set<Position> excluded;
  for (Seeds seeds = 1; 2 * pits * seeds <= kMaxSeeds; ++seeds) {
    excluded.insert(Position::start(pits, seeds));
  }
  if (!file) return excluded;
  std::ifstream words(file);
  if (!words) throw Failure(fmt::format("cannot read {}", file));
  for (std::string word; words >> word;) {
    if (word.find('/') != std::string::npos && word.find(',') != std::string::npos) {
      excluded.insert(without_stores(Position::parse(word)));
    }
  }
  return excluded;
}

/// Without captures, games stay out of a small table for too long to learn from.
Seeds table_seeds(Rules rules, int pits) {
  const bool large = definition(rules).hoarding_is_safe();
  const double boards = large ? 6e9 : 2e9;
  Seeds seeds = 0;
  while (board_count(pits, seeds + 1) < boards && seeds < (large ? 60 : 30)) ++seeds;
  return seeds;
}

void train(Rules rules, int pits, int rounds, std::uint64_t seed, const char* output,
           const std::set<Position>& excluded) {
  Budget budget;
  // One network serves both capture rules.
  std::vector<Tablebase> tables;
  tables.emplace_back(rules, pits);
  if (rules == Rules::Standard) tables.emplace_back(Rules::EmptyCapture, pits);
  for (Tablebase& table : tables) table.extend(table_seeds(rules, pits), 1, budget);
  Solitaire solitaire(definition(rules), pits);
  solitaire.extend(kMaxSeeds, kSolitaireRows, budget);

  std::mt19937_64 random(seed);
  const auto model = std::make_unique<Model>(pits + 1, random);
  std::vector<Sample> samples;
  for (int round = 1; round <= rounds; ++round) {
    const Tablebase& table = round % 3 == 0 ? tables.back() : tables.front();
    const Evaluator evaluator(table.layout().rules(), nullptr, model->quantised());

    const std::size_t kept = std::min<std::size_t>(round / 8, kRoundsKept) * kSamplesEachRound;
    if (samples.size() > kept) samples.erase(samples.begin(), samples.end() - kept);
    add_samples(evaluator, table, solitaire, excluded, random, kSamplesEachRound, samples);

    const float rate = 0.003F * static_cast<float>(rounds + 1 - round) / static_cast<float>(rounds);
    std::vector<Sample> batch(kBatch);
    std::array<double, 2> errors{};
    for (int step = 0; step < kBatchesEachRound; ++step) {
      for (Sample& sample : batch) sample = samples[random() % samples.size()];
      const auto batch_errors = model->fit(batch, rate);
      for (int head = 0; head < 2; ++head) errors[head] += batch_errors[head] / kBatchesEachRound;
    }
    if (round % 200 == 0 || round == rounds) {
      fmt::print(stderr, "round {}: errors {:.3f} seeds, {:.3f} bits\n", round, errors[0],
                 errors[1]);
    }
  }
  AtomicFile file(output);
  const auto network = model->quantised();
  for (const std::span<char> part : used_parts(*network, definition(rules), pits)) {
    file.write({part.data(), part.size()});
  }
  file.commit();
}

}  // namespace
}  // namespace kalah::train

int main(int argc, char** argv) {
  try {
    if (argc != 6 && argc != 7) {
      throw kalah::InputError("usage: kalah_train RULES PITS ROUNDS SEED OUTPUT [EXCLUDED]");
    }
    const int pits = kalah::Position::start(std::stoi(argv[2]), 1).pits();
    const kalah::Rules rules = kalah::parse_rules(argv[1]);
    if (kalah::internal::definition(rules).can_cycle()) {
      throw kalah::InputError("where play can cycle there is no prover to train");
    }
    kalah::train::train(rules, pits, std::stoi(argv[3]), std::stoull(argv[4]), argv[5],
                        kalah::train::excluded_positions(pits, argv[6]));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kalah_train: %s\n", error.what());
    return 1;
  }
}
