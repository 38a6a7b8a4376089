#include "search/prover.hpp"

#include "game/sow.hpp"
#include "io/team.hpp"

namespace kalah::internal {

int P[16] = {64, 32, 0, 0, 6, 64, 0, 0, 1000, 0};  // TUNE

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
        shared_seeds_(question.effort.threads > 1 ? table_seeds_ + P[4] : kMaxSeeds + 1) {}
  Searcher(const Searcher&) = delete;
  ~Searcher() { report_nodes(); }

  std::optional<Margin> run(const Board<Pits>& board, Margin beta) {
    const Margin result = search(locate(board), beta, nullptr);
    return unwind_to_ == kNowhere ? std::optional(result) : std::nullopt;
  }

 private:
  static constexpr int kNowhere = INT32_MAX;
  static constexpr int kOut = -1;

  struct Node {
    Board<Pits> board;
    std::uint64_t key;  ///< Its bit in the endgame table if it is there, else its number.
    Seeds seeds;
  };
  struct Child {
    Node node;
    Seeds stored;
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
    std::uint8_t child;
    bool promising;
  };

  /// Is the margin at least `beta`? A result of `beta` or more is a proven lower bound, and any
  /// other is a proven upper bound. While `unwind_to_` is set the result means nothing.
  Margin search(const Node& node, Margin beta, const Frame* parent) {
    Frame frame{parent, node, beta, parent ? parent->ply + 1 : 0};
    const std::uint64_t nodes_before = nodes_;
    if (++nodes_ % 128 == 0 || frame.ply >= question_.effort.depth) poll(frame);
    const Margin result = unwind_to_ == kNowhere ? search_moves(frame) : 0;
    if (unwind_to_ == kNowhere) {
      remember(node, result >= beta ? Bounds{result, node.seeds} : Bounds{-node.seeds, result},
               nodes_ - nodes_before);
      return result;
    }
    if (unwind_to_ == frame.ply) unwind_to_ = kNowhere;
    return found_elsewhere_;
  }

  [[gnu::always_inline]] Margin search_moves(Frame& frame) {
    const Node& node = frame.node;
    const Margin beta = frame.beta;
    Margin best = -node.seeds;

    // Every child is requested from memory before any is read, so that the misses overlap.
    std::array<Child, Pits> children;
    int count = 0;
    for (int pit = Pits - 1; pit >= 0; --pit) {
      if (node.board.own[pit] == 0) continue;
      const Move<Pits> move = sow(rules_, node.board, pit);
      const bool over = move.next.over();
      const Margin least =
          over ? move.back_up(move.next.final_margin()) : 2 * move.stored - node.seeds;
      if (least >= beta) return least;
      best = std::max(best, least);
      if (!over) children[count++] = {locate(move.next), move.stored, move.again};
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
        queue[open++] = {0, static_cast<std::uint8_t>(i), false};
      }
    }
    for (int i = 0; i < open && open > 1; ++i) {
      const int child = queue[i].child;
      const Ordered next = prioritise(children[child], child, known[child], beta);
      int at = i;
      for (; at > 0 && queue[at - 1].priority < next.priority; --at) queue[at] = queue[at - 1];
      queue[at] = next;
    }

    if (open > 0 && !queue[0].promising) frame.expected = open;
    for (int i = 0, queued = open; i < queued; ++i) {
      const Child& child = children[queue[i].child];
      const bool shared = child.node.seeds >= shared_seeds_;
      if (shared && i > 0 && i < open && !queue[i].promising && tables_.busy.has(child.node.key)) {
        queue[queued++] = queue[i];
        continue;
      }
      // An elder sibling's search may have settled it by a transposition.
      Bounds now = i > 0 ? child.back_up(look_up(child.node)) : known[queue[i].child];
      if (!decides(now, beta)) {
        if (shared) tables_.busy.enter(child.node.key);
        now = exactly(child.back_up(search(child.node, child.beta(beta), &frame)));
        if (shared) tables_.busy.leave(child.node.key);
        if (unwind_to_ != kNowhere) return 0;
      }
      if (now.lower >= beta) return now.lower;
      best = std::max(best, now.upper);
      ++frame.done;
    }
    return best;
  }

  /// Any move that reaches `beta` will do, so a cheap proof counts beside a good score: fewer seeds
  /// left, no turn for the opponent, or fewer replies.
  Ordered prioritise(const Child& child, int index, Bounds known, Margin beta) const {
    const Board<Pits>& board = child.node.board;
    const Score next = tables_.evaluator(board);
    const Score guess = std::clamp(child.stored * kSeed + (child.again ? next : -next),
                                   known.lower * kSeed, known.upper * kSeed);
    int replies = 0;
    for (int pit = 0; pit < Pits; ++pit) replies += board.own[pit] > 0;
    const Score slack = guess - beta * kSeed;
    Score priority = std::min(slack, P[8] + (slack - P[8]) * P[9] / 64) + child.stored * P[2] +
                     (child.again ? P[0] : -replies * P[1]) +
                     P[3] * (child.again ? board.own : board.other).total();
    if (known.lower > 2 * child.stored - child.node.seeds - child.stored) priority += P[6];
    if (known.upper < child.node.seeds + child.stored) priority -= P[7];
    return {priority, static_cast<std::uint8_t>(index), slack > -P[5]};
  }

  [[gnu::always_inline]] Node locate(const Board<Pits>& board) const {
    const Ranked own = rank(board.own);
    const Ranked other = rank(board.other);
    Node node{board, 0, own.total + other.total};
    if (node.seeds <= table_seeds_) {
      node.key = endgames_.layout().bit(own, other);
      endgames_.prefetch(node.key);
    } else if (node.seeds <= keyed_seeds_) {
      node.key = tables_.index(own, other);
      transpositions_.prefetch(node.key);
    } else {
      node.key = board.hash();
    }
    return node;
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
