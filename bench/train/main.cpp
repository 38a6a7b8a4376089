// kalah_train RULES PITS ROUNDS SEED OUTPUT [EXCLUDED]
//
// Fits the move-ordering network by self-play. Each round labels the positions of fresh games by a
// short look-ahead with the network so far, so exact endgame values spread back to the openings.
// No uniform start is trained on, nor any position that appears in the file EXCLUDED.
#include <fmt/format.h>

#include <fstream>
#include <set>

#include "io/atomic_file.hpp"
#include "model.hpp"
#include "search/lookahead.hpp"
#include "tablebase/generator.hpp"

namespace kalah::train {
namespace {

using namespace internal;

constexpr std::size_t kSamplesEachRound = 20'000;
constexpr std::size_t kRoundsKept = 25;
constexpr std::size_t kBatch = 500;
constexpr int kBatchesEachRound = 160;
constexpr int kDepth = 3;

/// A start with a few seeds moved; more than the two of the published fair boards.
Position random_start(int pits, std::mt19937_64& random) {
  const int most = pits == 6 ? 6 : pits < 6 ? 9 : 8;
  std::vector<Seeds> counts(2 * pits, most - static_cast<int>(random() % (most - 1)));
  for (int moved = 4 + static_cast<int>(random() % 4); moved > 0; --moved) {
    Seeds& from = counts[random() % counts.size()];
    if (from == 0) continue;
    --from;
    ++counts[random() % counts.size()];
  }
  return {std::span(counts).first(pits), std::span(counts).last(pits)};
}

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

/// As in a proof tree, one side plays well and the other tries everything.
void play_game(Rules rules, int pits, Lookahead& lookahead, const std::set<Position>& excluded,
               std::mt19937_64& random, std::vector<Sample>& samples) {
  Position position = random_start(pits, random);
  bool careless = random() % 2 == 0;
  for (int moves = 0; moves < 200 && !position.over() && position.seeds_in_pits() > 2 * pits;
       ++moves) {
    const std::vector<Pit> legal = position.legal_moves();
    Score best = Lookahead::kLowest;
    Pit choice = 0;
    for (auto pit = legal.rbegin(); pit != legal.rend(); ++pit) {
      const Score score = *lookahead.score(position, *pit, kDepth, best, nullptr);
      if (score > best) choice = *pit;
      best = std::max(best, score);
    }
    if (!excluded.contains(position)) {
      Sample& sample = samples.emplace_back(Sample{.margin = static_cast<float>(best) / kSeed});
      for (Pit pit = 1; pit <= pits; ++pit) {
        sample.counts[pit - 1][0] = std::min(position.own(pit), Network::kCounts - 1);
        sample.counts[pit - 1][1] = std::min(position.other(pit), Network::kCounts - 1);
      }
    }
    if (random() % 100 < (careless ? 55 : 20)) choice = legal[random() % legal.size()];
    const Step step = play(rules, position, choice);
    position = without_stores(step.next);
    if (!step.extra_turn) careless = !careless;
  }
}

void train(Rules rules, int pits, int rounds, std::uint64_t seed, const char* output,
           const std::set<Position>& excluded) {
  Tablebase table(rules, pits);
  Seeds table_seeds = 0;
  while (board_count(pits, table_seeds + 1) < (rules == Rules::Beach ? 4e7 : 3e8) &&
         table_seeds < 30) {
    ++table_seeds;
  }
  Watch watch;
  table.extend(table_seeds, 1, watch);

  std::mt19937_64 random(seed);
  const auto model = std::make_unique<Model>(pits, random);
  std::vector<Sample> samples;
  for (int round = 1; round <= rounds; ++round) {
    const Evaluator evaluator(rules, round > 1 ? model->quantised() : nullptr);
    const auto lookahead = Lookahead::make(evaluator, table, Horizon::Guess, 1 << 16);
    const std::size_t kept = std::min<std::size_t>(round / 8, kRoundsKept) * kSamplesEachRound;
    if (samples.size() > kept) samples.erase(samples.begin(), samples.end() - kept);
    for (const std::size_t wanted = samples.size() + kSamplesEachRound; samples.size() < wanted;) {
      play_game(rules, pits, *lookahead, excluded, random, samples);
    }

    const float rate = 0.004F * static_cast<float>(rounds + 1 - round) / static_cast<float>(rounds);
    std::vector<Sample> batch(kBatch);
    double error = 0;
    for (int step = 0; step < kBatchesEachRound; ++step) {
      for (Sample& sample : batch) sample = samples[random() % samples.size()];
      error += model->fit(batch, rate) / kBatchesEachRound;
    }
    if (round % 50 == 0 || round == rounds) {
      fmt::print(stderr, "round {}: mean error {:.3f} seeds\n", round, error);
    }
  }
  AtomicFile file(output);
  file.write({reinterpret_cast<const char*>(model->quantised().get()), Network::bytes(pits)});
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
    kalah::train::train(kalah::parse_rules(argv[1]), pits, std::stoi(argv[3]), std::stoull(argv[4]),
                        argv[5], kalah::train::excluded_positions(pits, argv[6]));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kalah_train: %s\n", error.what());
    return 1;
  }
}
