#include "search/prover.hpp"

#include "platform/team.hpp"
#include "search/bulk_handoff.hpp"
#include "search/node_meter.hpp"
#include "search/sharing.hpp"

namespace kalah::internal {
namespace {

/// A search of lines up to `depth` moves gives up at the first longer one, so far scouts would be
/// nearly all of its work.
Score reach_under(int depth) {
  constexpr int kMostBits = 10;
  return depth == Effort{}.depth ? INT32_MAX : std::min(depth, kMostBits) * kBit;
}

/// One thread's search: fail-soft alpha-beta with a null window. A frame's result of `beta` or more
/// is a proven lower bound, and any other is a proven upper bound. The schedule, the ordering and
/// the sharing decide only what is searched when.
template <int Pits>
class Searcher {
 public:
  explicit Searcher(Question& question)
      : knowledge_(question.knowledge),
        tree_(knowledge_),
        in_bulk_(knowledge_.suits_bulk() && question.effort.depth == Effort{}.depth),
        ordering_(knowledge_, knowledge_.guide, tree_, &knowledge_.scouted, in_bulk_,
                  reach_under(question.effort.depth)),
        sharing_(knowledge_.busy, tree_, question.effort.threads),
        bulk_(knowledge_),
        meter_(question) {}

  /// Nothing if the question was dropped, or another thread answered it.
  std::optional<Margin> run(const Board<Pits>& board, Margin beta) {
    TreeMove<Pits> root{};
    tree_.locate(board, root.node);
    start(nullptr, root, beta, 0);
    // The bulk prover hides its own waits.
    const int most_waiting = in_bulk_ ? 1 : Schedule<Pits>::kMostWaiting;
    while (!result_ && !meter_.stopped()) {
      Frame& frame = schedule_.take_oldest();
      if (expand(frame)) go_on(frame);
      if (meter_.poll_is_due() && !result_) poll();
      while (schedule_.waiting() < most_waiting && start_spare()) continue;
    }
    while (schedule_.waiting() > 0) abandon(&schedule_.take_oldest(), nullptr);
    return result_;
  }

 private:
  using Frame = internal::Frame<Pits>;

  /// Lists a board's moves, and leaves its frame to wait for their entries.
  [[gnu::noinline]] void start(Frame* parent, const TreeMove<Pits>& move, Margin beta,
                               Score slack) {
    tree_.generate(move.node, beta, schedule_.open(parent, move, beta, slack).branches);
    sharing_.enter(move.node);
  }

  /// Reads what memory has brought, and orders the moves that are left. False if the search stops.
  [[gnu::always_inline]] bool expand(Frame& frame) {
    meter_.count_frame(frame.ply);
    tree_.sift(frame.beta, frame.slack, frame.branches);
    frame.queued = frame.branches.count;
    ordering_.sort(frame.node(), frame.beta, frame.slack, frame.branches, [&] {
      ++frame.work;
      meter_.count_scouted();
      return !meter_.stopped();
    });
    if (meter_.stopped()) abandon(&frame, nullptr);
    return !meter_.stopped();
  }

  /// Starts the frame's next move, or ends it, and so on up through the frames that this ends.
  [[gnu::always_inline]] void go_on(Frame& first) {
    for (Frame* frame = &first; frame;) {
      if (start_next_move(*frame)) return schedule_.offer_spare(*frame);
      const Margin best = frame->branches.best;
      if (best < frame->beta && frame->running > 0) return;
      frame = finish(*frame, best);
    }
  }

  bool start_spare() {
    Frame* const frame = schedule_.take_spare();
    if (frame) go_on(*frame);
    return frame != nullptr;
  }

  /// False if there is none, or none is needed.
  [[gnu::always_inline]] bool start_next_move(Frame& frame) {
    Branches<Pits>& branches = frame.branches;
    while (frame.next < frame.queued && branches.best < frame.beta) {
      const int place = frame.next++;
      const OpenMove& open = branches.queue[place];
      const TreeMove<Pits>& move = branches.moves[open.index];
      if (place > 0) {
        if (sharing_.should_put_off(move.node, open) && place < branches.count) {
          branches.queue[frame.queued++] = open;
          continue;
        }
        // An elder sibling's search may have settled it by a transposition.
        const Bounds now = move.back_up(tree_.look_up(move.node));
        if (decides(now, frame.beta)) {
          branches.best = std::max(branches.best, deciding_end(now, frame.beta));
          continue;
        }
      }
      Score slack = move.again ? open.slack : -open.slack;
      if (in_bulk_ && bulk_.takes(move.node, open)) {
        if (settle_in_bulk(frame, move, slack > 0, open.cost)) continue;
        slack = 0;
      }
      start(&frame, move, move.next_target(frame.beta), slack);
      return true;
    }
    return false;
  }

  [[gnu::noinline]] bool settle_in_bulk(Frame& frame, const TreeMove<Pits>& move, bool succeeds,
                                        Score cost) {
    const Margin beta = move.next_target(frame.beta);
    const auto [result, nodes] = bulk_.attempt(move.node, beta, succeeds, cost);
    const int work = meter_.count_in_bulk(nodes);
    frame.work += work;
    if (!result) return false;
    record(move.node, beta, *result, work);
    frame.branches.best = std::max(frame.branches.best, move.back_up(*result));
    return true;
  }

  [[gnu::always_inline]] void record(const TreeNode<Pits>& node, Margin beta, Margin result,
                                     std::uint64_t work) {
    const Bounds bounds = result >= beta ? Bounds{result, node.seeds} : Bounds{-node.seeds, result};
    if (node.seeds <= tree_.keyed_seeds) knowledge_.transpositions.store(node.key, bounds, work);
    if (knowledge_.costly_proofs.wants(work)) {
      knowledge_.costly_proofs.record({node.board.position(), bounds, work});
    }
  }

  /// Records the result and hands it to the parent, which it returns.
  [[gnu::always_inline]] Frame* finish(Frame& frame, Margin result) {
    if (frame.running > 0) abandon_moves(frame);
    record(frame.node(), frame.beta, result, frame.work);
    if (Frame* const parent = frame.parent) {
      parent->branches.best = std::max(parent->branches.best, frame.move->back_up(result));
    } else {
      result_ = result;
    }
    return close(frame);
  }

  /// Returns its parent.
  [[gnu::always_inline]] Frame* close(Frame& frame) {
    Frame* const parent = frame.parent;
    sharing_.leave(frame.node());
    schedule_.close(frame);
    return parent;
  }

  /// Drops a frame with nothing running, and each above it, short of `top`, that is then left idle.
  void abandon(Frame* frame, const Frame* top) {
    while (frame != top && frame->running == 0) frame = close(*frame);
  }
  /// Drops all that waits below `top`, which stays.
  [[gnu::noinline]] void abandon_moves(const Frame& top) {
    for (int left = schedule_.waiting(); left > 0; --left) {
      Frame& frame = schedule_.take_oldest();
      const Frame* above = &frame;
      while (above->ply > top.ply) above = above->parent;
      if (above == &top) {
        abandon(&frame, &top);
      } else {
        schedule_.add_waiting(frame);
      }
    }
  }

  /// Checks the limits, and leaves a subtree that another thread has settled.
  [[gnu::noinline]] void poll() {
    meter_.poll();
    if (meter_.stopped()) return;
    const auto [settled, result] = sharing_.settled_above(schedule_.oldest());
    if (Frame* const parent = settled ? finish(*settled, result) : nullptr) go_on(*parent);
  }

  Knowledge& knowledge_;
  const Tree<Pits> tree_;
  const bool in_bulk_;
  const Ordering<Pits> ordering_;
  Schedule<Pits> schedule_;
  Sharing<Pits> sharing_;
  BulkHandoff<Pits> bulk_;
  NodeMeter meter_;
  std::optional<Margin> result_;
};

Answer prove_on_team(Knowledge& knowledge, const Position& position, Margin target,
                     const Effort& effort, Budget& budget) {
  const Bounds known = knowledge.known(position);
  if (decides(known, target)) return {known};

  Question question{knowledge, effort, budget};
  const Margin lead = store_lead(position);
  std::optional<Bounds> answer;
  std::atomic<bool> answered = false;
  run_team(effort.threads, [&](int) {
    try {
      const auto margin = with_pits(position.pits(), [&]<int Pits>() {
        return Searcher<Pits>(question).run(Board<Pits>::of(position), target - lead);
      });
      question.over = true;
      if (!margin || answered.exchange(true)) return;
      const Margin value = lead + *margin;
      answer = joined(known, value >= target ? Bounds{.lower = value} : Bounds{.upper = value},
                      position);
    } catch (...) {
      question.over = true;
      throw;
    }
  });
  return {answer, question.too_deep};
}

}  // namespace

Answer prove(Knowledge& knowledge, const Position& position, Margin target, const Effort& effort,
             Budget& budget) {
  // Waking the other threads would cost more than most questions do.
  constexpr std::uint64_t kNodesAlone = 1024;
  if (effort.threads > 1) {
    const Answer alone =
        prove_on_team(knowledge, position, target, {1, kNodesAlone, effort.depth}, budget);
    if (alone.bounds || alone.too_deep || budget.expired()) return alone;
  }
  return prove_on_team(knowledge, position, target, effort, budget);
}

}  // namespace kalah::internal
