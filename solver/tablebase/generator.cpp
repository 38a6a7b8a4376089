#include "tablebase/generator.hpp"

#include <fmt/format.h>

#include "game/move.hpp"
#include "platform/team.hpp"
#include "tablebase/filler.hpp"
#include "tablebase/row_plan.hpp"

namespace kalah::internal {
namespace {

bool vectorised(const Layout& layout) {
  return can_vectorise(layout.rules(), layout.pits(), layout.bits());
}

/// A total has no more pairs of blocks than this to work on at once.
int most_pairs(const Layout& layout, int threads) {
  return std::clamp(layout.max_seeds() / 2, 1, threads);
}

/// Whether threads can share a pair, in scratch memory of its own.
bool shares_pairs(const Layout& layout) {
  return vectorised(layout) && !definition(layout.rules()).can_cycle();
}

int useful_threads(const Layout& layout, int threads) {
  return shares_pairs(layout) ? threads : most_pairs(layout, threads);
}

/// Room for one revised block.
std::uint64_t draft_bytes(const Layout& layout) {
  if (!definition(layout.rules()).can_cycle()) return 0;
  std::uint64_t most = 0;
  for (Seeds own = 0; own <= layout.max_seeds(); ++own) {
    most = std::max(most, layout.block_bytes(own, layout.max_seeds() - own) + Layout::kPadding);
  }
  return most;
}

/// Fills `bytes` with copies of the first `period` of them.
void repeat(std::uint8_t* start, std::uint64_t period, std::uint64_t bytes) {
  for (std::uint64_t done = period; done < bytes; done *= 2) {
    std::memcpy(start + done, start, std::min(done, bytes - done));
  }
}

class Generator {
 public:
  Generator(const Layout& layout, std::uint8_t* table, int threads, Budget& budget,
            ParallelMeter* meter)
      : layout_(layout),
        rules_(definition(layout.rules())),
        table_(table),
        threads_(useful_threads(layout, threads)),
        budget_(budget),
        meter_(meter),
        context_{layout, table, [this] { return keep_going(); }},
        plans_(rules_, layout.pits()),
        lone_rows_(scalar_filler(context_)) {
    for (int slot = most_pairs(layout, threads); slot > 0; --slot) {
      pair_scratch_.emplace_back(
          shares_pairs(layout) ? pair_scratch_bytes(layout.pits(), layout.max_seeds()) : 0);
    }
    for (int member = 0; member < threads_; ++member) {
      drafts_.emplace_back(draft_bytes(layout));
      if (vectorised(layout)) {
        scratch_.emplace_back(vector_scratch_bytes(layout.pits(), layout.max_seeds()));
        fillers_.push_back(vector_filler(context_, plans_, scratch_.back().data()));
      } else {
        fillers_.push_back(scalar_filler(context_));
      }
    }
  }

  bool touches_ahead = false;  ///< Whether each total brings the next one's pages into memory.

  /// Whether it finished.
  bool fill_total(Seeds seeds) {
    fraction_ =
        board_count(layout_.pits(), seeds - 1) / board_count(layout_.pits(), layout_.max_seeds());
    if (!keep_going()) return false;
    // Planning a few totals ahead keeps every thread busy.
    if (vectorised(layout_) && seeds - 1 > planned_) {
      planned_ = std::min(seeds + std::max(4, threads_), layout_.max_seeds() - 1);
      plans_.prepare(planned_, team(planned_), meter_);
    }
    const bool lone_row_plays = !is_over(rules_, seeds, 0);
    fill_constant(0, seeds, payout(rules_, 0, seeds).margin());
    if (!lone_row_plays) fill_constant(seeds, 0, payout(rules_, seeds, 0).margin());
    if (rules_.can_cycle()) {
      settle_cycles(seeds, lone_row_plays ? seeds : seeds - 1);
    } else {
      if (lone_row_plays) lone_rows_->revise(seeds, 0, table_ + layout_.block(seeds, 0));
      fill_pairs(seeds);
    }
    return !stopped_;
  }

 private:
  int team(Seeds seeds) const {
    return board_count(layout_.pits(), seeds) < kBoardsWorthATeam ? 1 : threads_;
  }

  /// The most even pairs are the largest, so they start first.
  void fill_pairs(Seeds seeds) {
    const auto few = [&](std::size_t chain) { return seeds / 2 - static_cast<Seeds>(chain); };
    Chains pairs{
        {}, static_cast<int>(pair_scratch_.size()), [&](const ChainTask& part, int member) {
          if (few(part.chain) == 0) return touch(seeds + 1, part.task);
          const BlockPair pair{few(part.chain), seeds - few(part.chain),
                               pair_scratch_[part.slot].data()};
          fillers_[member]->fill(pair, part.stage, part.task);
        }};
    for (std::size_t chain = 0; few(chain) > 0; ++chain) {
      pairs.tasks.push_back(fillers_[0]->stages(few(chain), seeds - few(chain)));
    }
    // A first touch can take milliseconds, which here delay no stage of the next total.
    if (touches_ahead && seeds < layout_.max_seeds()) {
      const std::uint64_t bytes = layout_.end_of(seeds + 1) - layout_.end_of(seeds);
      pairs.tasks.push_back({static_cast<std::size_t>(bytes / kHugePage + 1)});
    }
    run_chains(pairs, team(seeds), meter_);
  }

  void touch(Seeds total, std::size_t huge_page) {
    const std::uint64_t at = layout_.end_of(total - 1) + huge_page * kHugePage;
    if (at + Layout::kPadding < layout_.end_of(total) && keep_going())
      table_[at + Layout::kPadding] = 0;
  }

  bool keep_going() {
    if (!stopped_ && !budget_.keep_going(fraction_)) stopped_ = true;
    return !stopped_;
  }

  void fill_constant(Seeds own, Seeds other, Margin margin) {
    std::uint8_t* block = table_ + layout_.block(own, other);
    // Eight codes fill whole bytes.
    const std::uint64_t columns = row_count(layout_.pits(), other);
    const auto write = [&](std::uint64_t first, std::uint64_t end) {
      for (; first < end; ++first) {
        layout_.write(block, first * layout_.bits(), layout_.code(margin, own + other));
      }
    };
    write(0, std::min<std::uint64_t>(columns, 8));
    repeat(block, layout_.bits(), columns / 8 * layout_.bits());
    write(columns / 8 * 8, columns);
    repeat(block, layout_.line_bytes(other), layout_.block_bytes(own, other));
  }

  // Endless play is worth 0, so every margin starts there and moves away only as far as one side
  // can force. That holds in any order of revision, and the margins stop at their true values.
  // The blocks in play are those with 1 to `most_own` seeds in the mover's row.
  void settle_cycles(Seeds seeds, Seeds most_own) {
    std::vector<bool> stale(seeds + 1, true);
    for (Seeds own = 1; own <= most_own; ++own) fill_constant(own, seeds - own, 0);
    const auto threads = static_cast<std::size_t>(team(seeds));
    for (Seeds cursor = 0; !stopped_;) {
      std::vector<Seeds> batch;
      for (Seeds tried = 1; tried <= most_own && batch.size() < threads; ++tried) {
        cursor = cursor % most_own + 1;
        if (stale[cursor]) batch.push_back(cursor);
        stale[cursor] = false;
      }
      if (batch.empty()) return;
      // Blocks are revised into drafts and copied in afterwards, so nobody reads half a code.
      parallel_for(threads, batch.size(), [&](std::size_t i, int member) {
        Filler& filler = batch[i] == seeds ? *lone_rows_ : *fillers_[member];
        filler.revise(batch[i], seeds - batch[i], drafts_[i].data());
      });
      std::vector<char> changed(batch.size());
      parallel_for(threads, batch.size(), [&](std::size_t i, int) {
        std::uint8_t* block = table_ + layout_.block(batch[i], seeds - batch[i]);
        const std::uint64_t bytes = layout_.block_bytes(batch[i], seeds - batch[i]);
        changed[i] = std::memcmp(block, drafts_[i].data(), bytes) != 0;
        if (changed[i]) std::memcpy(block, drafts_[i].data(), bytes);
      });
      // A move that stores nothing hands the opponent up to one seed a pit.
      for (std::size_t i = 0; i < batch.size(); ++i) {
        for (Seeds given = 0; changed[i] && given <= std::min(layout_.pits(), batch[i]); ++given) {
          stale[seeds - batch[i] + given] = true;
        }
      }
    }
  }

  const Layout& layout_;
  const RuleSet rules_;
  std::uint8_t* table_;
  int threads_;
  Budget& budget_;
  ParallelMeter* meter_;
  FillContext context_;
  RowPlans plans_;
  std::unique_ptr<Filler> lone_rows_;  ///< For boards whose opposing row is empty: they are few.
  Seeds planned_ = -1;
  std::vector<Memory> scratch_;
  std::vector<Memory> pair_scratch_;
  std::vector<Memory> drafts_;
  std::vector<std::unique_ptr<Filler>> fillers_;
  double fraction_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace

double generator_bytes(const Layout& layout, int threads) {
  const int pits = layout.pits();
  const Seeds seeds = layout.max_seeds();
  const std::uint64_t each =
      draft_bytes(layout) + (vectorised(layout) ? vector_scratch_bytes(pits, seeds) : 0);
  const std::uint64_t pairs =
      shares_pairs(layout) ? most_pairs(layout, threads) * pair_scratch_bytes(pits, seeds) : 0;
  return static_cast<double>(each * useful_threads(layout, threads) + pairs) +
         (vectorised(layout) ? RowPlans::bytes(pits, seeds - 1) : 0);
}

double generation_seconds(Rules rules, int pits, Seeds max_seeds) {
  const double boards = board_count(pits, max_seeds);
  if (!definition(rules).rows_move_apart()) return boards * 100e-9;
  // Half of this is the first touch of memory. Small blocks leave lanes idle, and planning costs by
  // the row.
  const double pass =
      boards * (pits <= 2 ? 5e-9 : 2.5e-9) + RowPlans::bytes(pits, max_seeds) * 5e-9;
  return definition(rules).can_cycle() ? 30 * pass : pass;
}

Seeds generate(const Layout& layout, std::uint8_t* table, Seeds done, int threads, Budget& budget,
               const std::function<void(Seeds)>& on_total, ParallelMeter* meter) {
  budget.progress.activity = fmt::format("building the {}-seed endgame table", layout.max_seeds());
  Generator generator(layout, table, threads, budget, meter);
  generator.touches_ahead = threads > 1 && !on_total;  // A file's pages are kept few.
  while (done < layout.max_seeds() && generator.fill_total(done + 1)) {
    ++done;
    if (on_total) on_total(done);
  }
  return done;
}

}  // namespace kalah::internal
