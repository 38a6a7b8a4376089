#include "search/prover.hpp"

#include "game/sow.hpp"
#include "io/team.hpp"
#include "search/ordering.hpp"

namespace kalah::internal {

namespace {

/// What the threads that work on one question share.
struct Question {
  Tables& tables;
  const Effort& effort;
  Watch& watch;
  std::atomic<std::uint64_t> nodes = 0;
  std::atomic<bool> over = false;
  std::atomic<bool> too_deep = false;
};

/// One thread's search. All threads start at the root and spread out by putting off the moves that
/// another is already in (ABDADA); one whose work has become pointless finds out by polling.
template <int Pits>
class Searcher {
 public:
  explicit Searcher(Question& question)
      : question_(question),
        tables_(question.tables),
        endgames_(tables_.endgames()),
        transpositions_(tables_.transpositions),
        rules_(tables_.evaluator.rules()),
        table_seeds_(endgames_.max_seeds()),
        keyed_seeds_(tables_.keyed_seeds()),
        shared_seeds_(question.effort.threads > 1 ? table_seeds_ + kSharedAbove : kMaxSeeds + 1) {}
  Searcher(const Searcher&) = delete;
  ~Searcher() { report_nodes(); }

  std::optional<Margin> run(const Board<Pits>& board, Margin beta) {
    Node root;
    locate(board, root);
    const Margin result = search(root, beta, 0, nullptr);
    return unwind_to_ == kNowhere ? std::optional(result) : std::nullopt;
  }

 private:
  static constexpr int kNowhere = INT32_MAX;
  static constexpr int kOut = -1;
  static constexpr Seeds kSharedAbove = 6;

  struct Node {
    Board<Pits> board;
    std::uint64_t key;  ///< Its bit in the endgame table if it is there, else its number.
    Seeds seeds;
  };
  struct Child {
    Node node;
    Seeds stored;
    int pit;
    bool again;

    Margin back_up(Margin margin) const { return stored + (again ? margin : -margin); }
    Bounds back_up(Bounds bounds) const {
      return shifted(again ? bounds : negated(bounds), stored);
    }
    /// The question for the child that answers its parent's.
    Margin beta(Margin parent_beta) const {
      return again ? parent_beta - stored : stored - parent_beta + 1;
    }
  };
  struct Frame {
    const Frame* parent;
    const Node& node;
    Margin beta;
    int ply;
    int done = 0;
    int expected = 1;  ///< How many moves it will probably have to search.
  };
  struct Ordered {
    Score priority;
    Score slack;  ///< By how much the move is expected to beat the target.
    int child;
  };

  /// Is the margin at least `beta`? A result of `beta` or more is a proven lower bound, and any
  /// other is a proven upper bound. While `unwind_to_` is set the result means nothing.
  /// `slack` is the guessed answer, which only orders the work.
  Margin search(const Node& node, Margin beta, Score slack, const Frame* parent) {
    Frame frame{parent, node, beta, parent ? parent->ply + 1 : 0};
    const std::uint64_t nodes_before = nodes_;
    if (++nodes_ % 128 == 0 || frame.ply >= question_.effort.depth) poll(frame);
    const Margin result = unwind_to_ == kNowhere ? search_moves(frame, slack) : 0;
    if (unwind_to_ == kNowhere) {
      remember(node, result >= beta ? Bounds{result, node.seeds} : Bounds{-node.seeds, result},
               nodes_ - nodes_before);
      return result;
    }
    if (unwind_to_ == frame.ply) unwind_to_ = kNowhere;
    return found_elsewhere_;
  }

  [[gnu::always_inline]] Margin search_moves(Frame& frame, Score slack) {
    const Node& node = frame.node;
    const Margin beta = frame.beta;
    Margin best = -node.seeds;

    // Every child is requested from memory before any is read, so that the misses overlap.
    std::array<Child, Pits> children;
    int count = 0;
    for (Row<Pits> left = node.board.own; !left.empty();) {
      const int pit = left.last_filled();
      left.take(pit);
      const Move<Pits> move = sow(rules_, node.board, pit);
      const bool over = move.next.over();
      const Margin least =
          over ? move.back_up(move.next.final_margin()) : 2 * move.stored - node.seeds;
      if (least >= beta) return least;
      best = std::max(best, least);
      if (over) continue;
      Child& child = children[count++];
      locate(move.next, child.node);
      child.stored = move.stored;
      child.again = move.again;
      child.pit = pit;
    }

    std::array<Bounds, Pits> known;
    int open = 0;
    std::array<Ordered, 2 * Pits> queue;
    for (int i = 0; i < count; ++i) {
      known[i] = children[i].back_up(look_up(children[i].node));
      if (known[i].lower >= beta) return known[i].lower;
      if (known[i].upper < beta) {
        best = std::max(best, known[i].upper);
      } else {
        queue[open++] = {0, slack, i};
      }
    }
    if (open > 1) order(frame, slack, children, std::span(queue).first(open));
    if (open > 0 && queue[0].slack < 0) frame.expected = open;
    for (int i = 0, queued = open; i < queued; ++i) {
      const Child& child = children[queue[i].child];
      const bool shared = child.node.seeds >= shared_seeds_;
      // Moves that will probably have to be refuted anyway are left to whoever is in them.
      if (shared && i > 0 && i < open && queue[i].slack < -kSeed &&
          tables_.busy.has(child.node.key)) {
        queue[queued++] = queue[i];
        continue;
      }
      // An elder sibling's search may have settled it by a transposition.
      Bounds now = i > 0 ? child.back_up(look_up(child.node)) : known[queue[i].child];
      if (!decides(now, beta)) {
        if (shared) tables_.busy.enter(child.node.key);
        now = exactly(child.back_up(search(
            child.node, child.beta(beta), child.again ? queue[i].slack : -queue[i].slack, &frame)));
        if (shared) tables_.busy.leave(child.node.key);
        if (unwind_to_ != kNowhere) return 0;
      }
      if (now.lower >= beta) return now.lower;
      best = std::max(best, now.upper);
      ++frame.done;
    }
    return best;
  }

  void order(const Frame& frame, Score slack, const std::array<Child, Pits>& children,
             std::span<Ordered> queue) const {
    const Evaluator& evaluator = tables_.evaluator;
    const bool learned = evaluator.learned() && slack > -kLearnedWithin &&
                         frame.node.seeds > table_seeds_ + kLearnedAbove;
    // Margins come in steps of two; this is halfway between the last that fails and the next.
    const Margin border = frame.beta - 1 + ((frame.beta + frame.node.seeds) & 1);
    for (std::size_t i = 0; i < queue.size(); ++i) {
      Ordered next = queue[i];
      const Child& child = children[next.child];
      const Node& node = child.node;
      if (learned) {
        const Seeds need = (child.beta(frame.beta) + node.seeds + 1) / 2;
        const Opinion opinion = evaluator.opinion(node.board, node.seeds, need);
        next.slack =
            (child.stored - border) * kSeed + (child.again ? opinion.margin : -opinion.margin);
        next.priority = learned_priority(opinion.cost, next.slack, child.pit);
      } else {
        next.priority = plain_priority(node.board, child.pit, child.stored, child.again);
      }
      if (tables_.shuffled) next.priority += priority_noise(node.key);
      std::size_t at = i;
      for (; at > 0 && queue[at - 1].priority < next.priority; --at) queue[at] = queue[at - 1];
      queue[at] = next;
    }
  }

  [[gnu::always_inline]] void locate(const Board<Pits>& board, Node& node) const {
    const Ranked own = rank(board.own);
    const Ranked other = rank(board.other);
    node.board.own = board.own;
    node.board.other = board.other;
    node.seeds = own.total + other.total;
    if (node.seeds <= table_seeds_) {
      node.key = endgames_.layout().bit(own, other);
      endgames_.prefetch(node.key);
    } else if (node.seeds <= keyed_seeds_) {
      node.key = tables_.index(own, other);
      transpositions_.prefetch(node.key);
    } else {
      node.key = board.hash();
    }
  }

  Bounds look_up(const Node& node) const {
    if (node.seeds <= table_seeds_) return exactly(endgames_.probe(node.key, node.seeds));
    if (node.seeds <= keyed_seeds_) return transpositions_.find(node.key, node.seeds);
    return tables_.known(node.board.position());
  }

  void remember(const Node& node, Bounds bounds, std::uint64_t work) {
    if (node.seeds <= keyed_seeds_) transpositions_.store(node.key, node.seeds, bounds, work);
    if (tables_.ledger.wants(work)) tables_.ledger.record({node.board.position(), bounds, work});
  }

  [[gnu::noinline]] void poll(const Frame& leaf) {
    if (leaf.ply >= question_.effort.depth) question_.too_deep = question_.over = true;
    if (nodes_ % 1024 == 0) {
      report_nodes();
      if (question_.nodes >= question_.effort.nodes ||
          !question_.watch.keep_going(fraction_done(leaf))) {
        question_.over = true;
      }
    }
    for (const Frame* frame = &leaf; frame && shared_seeds_ <= kMaxSeeds; frame = frame->parent) {
      if (frame->node.seeds < shared_seeds_ || frame->node.seeds > keyed_seeds_) continue;
      const Bounds bounds = look_up(frame->node);
      if (!decides(bounds, frame->beta)) continue;
      unwind_to_ = frame->ply;
      found_elsewhere_ = bounds.lower >= frame->beta ? bounds.lower : bounds.upper;
    }
    if (question_.over) unwind_to_ = kOut;
  }

  static double fraction_done(const Frame& leaf) {
    double fraction = 0;
    for (const Frame* frame = &leaf; frame; frame = frame->parent) {
      fraction = (frame->done + fraction) / std::max(frame->expected, frame->done + 1);
    }
    return fraction;
  }

  void report_nodes() {
    question_.nodes += nodes_ - reported_;
    question_.watch.nodes += nodes_ - reported_;
    tables_.nodes_spent += nodes_ - reported_;
    reported_ = nodes_;
  }

  Question& question_;
  Tables& tables_;
  const Tablebase& endgames_;
  TranspositionTable& transpositions_;
  const Rules rules_;
  const Seeds table_seeds_;
  const Seeds keyed_seeds_;
  const Seeds shared_seeds_;  ///< Smaller boards are not worth telling other threads about.
  std::uint64_t nodes_ = 0;
  std::uint64_t reported_ = 0;
  int unwind_to_ = kNowhere;  ///< The ply whose question is answered already, or kOut.
  Margin found_elsewhere_ = 0;
};

}  // namespace

Answer prove(Tables& tables, const Position& position, Margin target, const Effort& effort,
             Watch& watch) {
  const Bounds known = tables.known(position);
  if (decides(known, target)) return {known};

  Question question{tables, effort, watch};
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
      answer = value >= target ? Bounds{value, known.upper} : Bounds{known.lower, value};
    } catch (...) {
      question.over = true;
      throw;
    }
  });
  return {answer, question.nodes, question.too_deep};
}

}  // namespace kalah::internal
