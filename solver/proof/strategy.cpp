#include "proof/strategy.hpp"

#include "game/values.hpp"
#include "proof/bulk_moves.hpp"

namespace kalah::internal {
namespace {

/// The *prover* is the player whose bound is being shown. Targets and results are that player's.
template <int Pits>
class StrategyWriter {
 public:
  StrategyWriter(const StrategySource& source, ShownBounds& shown, Part& part,
                 const std::function<void()>& on_steps, const Delegate& delegate)
      : header_(source.header),
        source_(source),
        knowledge_(source.knowledge),
        rules_(knowledge_.rule_set),
        shown_(shown),
        part_(part),
        on_steps_(on_steps),
        delegate_(delegate),
        bulk_(knowledge_) {}

  void run() {
    if (const auto& lemma = part_.lemma) {
      show(Board<Pits>::of(lemma->board), lemma->prover_moves, lemma->gain);
      return;
    }
    if (header_.pie) return show_pie(header_.claims.front().bounds);
    const auto board = Board<Pits>::of(header_.position);
    for (const auto& [pit, claimed] : header_.claims) {
      const Bounds bounds = shifted(claimed, -store_lead(header_.position));
      if (pit == 0) {
        show(board, true, bounds.lower, false, source_.first_move);
        show(board, false, -bounds.upper);
      } else {
        follow(make_move(rules_, board, pit), true, bounds.lower);
        follow(make_move(rules_, board, pit), false, -bounds.upper);
      }
    }
  }

 private:
  /// A step is *heavy* once those below it take one in so many of the room.
  static constexpr std::uint64_t kHeavy = 16;

  /// A move, and whether the bulk prover has just proven it.
  using Choice = std::pair<Pit, bool>;

  struct Moves {
    std::array<TreeMove<Pits>, Pits> all;
    int count = 0;

    std::span<const TreeMove<Pits>> legal() const { return std::span(all).first(count); }
  };

  static Margin provers(Bounds bounds, bool prover_moves) {
    return prover_moves ? bounds.lower : -bounds.upper;
  }

  /// What the checker knows of a board without reading the proof.
  Bounds evident(const Board<Pits>& board) const {
    if (is_over(rules_, board)) return exactly(payout(rules_, board).margin());
    if (board.seeds() <= header_.endgame_seeds) return exactly(knowledge_.endgames().probe(board));
    return source_.solitaire.bounds(board);
  }
  bool is_leaf(const Board<Pits>& board) const {
    return is_over(rules_, board) || board.seeds() <= header_.endgame_seeds;
  }

  /// Within a proof by the bulk prover, the leaves need no second look, and the prover's boards are
  /// not worth remembering: meeting one again costs a single step.
  [[gnu::noinline]] Margin show(const Board<Pits>& board, bool prover_moves, Margin target,
                                bool in_bulk = false, Pit choice = 0) {
    const bool leaf = is_leaf(board);
    if (leaf && (in_bulk || source_.advise)) return target;
    const Margin floor = provers(evident(board), prover_moves);
    if (floor >= target) return floor;
    if (leaf) refute(board, prover_moves, target, floor);
    const bool remembered = !(in_bulk && prover_moves);
    const Margin earlier = remembered ? provers(shown_.find(board), prover_moves) : floor;
    const bool cites = earlier >= target || is_full() ||
                       (source_.shelf && !in_bulk &&
                        source_.shelf->covering({board.position(), prover_moves, target}));
    part_.put(!cites, 1);
    if (cites) return earlier >= target ? earlier : leave({board.position(), prover_moves, target});

    open_.push_back(part_.steps);
    if (++part_.steps % kStepsEachReport == 0) on_steps_();
    const Margin worth = prover_moves ? show_one_move(board, target, in_bulk, choice)
                                      : show_every_move(board, target, in_bulk);
    if (remembered) shown_.add(board, sure_of(worth, prover_moves), part_.steps - open_.back());
    open_.pop_back();
    return worth;
  }

  Margin show_one_move(const Board<Pits>& board, Margin target, bool in_bulk, Pit choice) {
    if (choice == 0 && in_bulk) choice = bulk_.find(board, target);
    if (choice == 0) {
      std::tie(choice, in_bulk) = source_.advise
                                      ? Choice{source_.advise(board.position(), target), false}
                                      : choose(board, target);
    }
    put_choice(board, choice);
    return follow(make_move(rules_, board, choice), true, target, in_bulk);
  }

  Margin show_every_move(const Board<Pits>& board, Margin target, bool in_bulk) {
    Margin worth = board.seeds();
    const Moves moves = moves_of(board, false, in_bulk);
    for (const TreeMove<Pits>& move : moves.legal()) {
      worth = std::min(worth, follow({move, move.node.board, 0}, false, target, in_bulk));
    }
    return worth;
  }

  void show_pie(Bounds claimed) {
    const auto openings = source_.openings;
    statements_left_ = openings.size();
    const auto fairest = std::ranges::min_element(
        openings, {}, [](const Opening& each) { return with_choice_of_sides(each.bounds).upper; });
    const Move<Pits> chosen = play_opening(*fairest, true);
    follow(chosen, true, claimed.lower);
    follow(chosen, false, claimed.lower);
    for (const Opening& opening : openings) {
      const bool swaps = opening.bounds.lower >= -claimed.upper;
      part_.put(swaps, 1);
      follow(play_opening(opening, false), swaps, -claimed.upper);
      --statements_left_;
    }
  }

  /// All its moves as one.
  Move<Pits> play_opening(const Opening& opening, bool provers_choice) {
    Move<Pits> move{{}, Board<Pits>::of(header_.position), 0};
    for (const Pit pit : opening.turn) {
      if (provers_choice) put_choice(move.next, pit);
      const Seeds stored = move.stored;
      move = make_move(rules_, move.next, pit);
      move.stored += stored;
    }
    if (header_.pie == PieAfter::Move && std::exchange(move.again, false)) {
      std::swap(move.next.own, move.next.other);
    }
    return move;
  }

  void put_choice(const Board<Pits>& board, Pit pit) {
    const Row<Pits> filled_so_far = board.own.filled().prefix_sums();
    part_.put(filled_so_far[pit] - 1, std::bit_width(filled_so_far[Pits] - 1U));
  }

  /// Whether to leave the next board to another part. One that is three quarters full finishes its
  /// light steps, whose other moves would make tiny parts, and leaves those of its heavy ones.
  bool is_full() const {
    if (!header_.room) return false;
    const std::uint64_t room = *header_.room;
    // Each move of an open step, and each statement of the claims, may yet need a `given`.
    const std::uint64_t size = part_.size() + (open_.size() + 3) * (Pits + 1) + statements_left_;
    const std::uint64_t below = part_.steps - (open_.empty() ? 0 : open_.back());
    return size >= room || (size >= room - room / 4 && below >= room / kHeavy);
  }

  Margin leave(const Lemma& needed) {
    const Lemma& lemma = part_.given.emplace_back(delegate_(needed));
    shown_.add(Board<Pits>::of(lemma.board), sure_of(lemma.gain, lemma.prover_moves), part_.steps);
    return lemma.gain;
  }

  Margin follow(const Move<Pits>& move, bool provers_move, Margin target, bool in_bulk = false) {
    const Margin gain = provers_move ? move.stored : -move.stored;
    return gain + show(move.next, provers_move == move.again, target - gain, in_bulk);
  }

  /// From the lowest pit, with all that will be read about them on its way from memory.
  Moves moves_of(const Board<Pits>& board, bool prover_moves, bool in_bulk) const {
    const Tree<Pits> tree(knowledge_);
    Moves moves;
    for (Pit pit = 1; pit <= Pits; ++pit) {
      if (board.own[pit] == 0) continue;
      const Move<Pits> move = make_move(rules_, board, pit);
      TreeMove<Pits>& next = moves.all[moves.count++] = {move, {}, pit};
      next.node.board = move.next;
      if (in_bulk) continue;
      if (prover_moves || is_leaf(move.next)) tree.locate(move.next, next.node);
      if (!is_leaf(move.next)) shown_.prefetch(move.next);
    }
    return moves;
  }

  /// A move that reaches the target: the best of those that take no further step, or else one that
  /// the search has proven.
  Choice choose(const Board<Pits>& board, Margin target) {
    const Moves moves = moves_of(board, true, false);
    if (moves.count == 1) return {moves.all[0].pit, false};
    std::pair<Margin, Pit> free{target, 0};
    for (const TreeMove<Pits>& move : moves.legal()) {
      const Board<Pits>& next = move.node.board;
      const Bounds bounds =
          is_leaf(next) ? evident(next) : intersection(evident(next), shown_.find(next));
      free = std::max(free, {move.back_up(bounds).lower, move.pit});
    }
    if (free.second != 0) return {free.second, false};

    // Other threads write to the tables, so a single look finds a proven move or lists the rest.
    const Tree<Pits> tree(knowledge_);
    std::pair<Score, Pit> proven{INT32_MIN, 0};
    Branches<Pits> branches;
    for (int i = moves.count - 1; i >= 0; --i) {
      const TreeMove<Pits>& move = moves.all[i];
      if (is_leaf(move.node.board)) continue;
      const Bounds known = move.back_up(tree.look_up(move.node));
      if (known.lower >= target) {
        proven = std::max(proven, {plain_priority(move), move.pit});
      } else if (known.upper >= target) {
        branches.moves[branches.count] = move;
        branches.queue[branches.count] = {branches.count, 0, 0, 0};
        ++branches.count;
      }
    }
    if (proven.second != 0) return {proven.second, false};
    return search_for_move(board, target, branches);
  }

  /// Tries the open moves as the prover would.
  [[gnu::noinline]] Choice search_for_move(const Board<Pits>& board, Margin target,
                                           Branches<Pits>& branches) {
    const bool for_bulk = knowledge_.suits_bulk();
    {
      const Tree<Pits> tree(knowledge_);
      TreeNode<Pits> node;
      tree.locate(board, node);
      Ordering<Pits>(knowledge_, knowledge_.guide, tree, &knowledge_.scouted, for_bulk)
          .sort(node, target, 0, branches, [] { return true; });
    }
    for (const OpenMove& open : branches.open()) {
      const TreeMove<Pits>& move = branches.moves[open.index];
      if (for_bulk && bulk_.prove(move, open, target)) return {move.pit, true};
      const Bounds answer = source_.ask(move.node.board.position(), move.next_target(target));
      if (move.back_up(answer).lower >= target) return {move.pit, false};
    }
    refute(board, true, target, target - 1);
  }

  [[noreturn]] static void refute(const Board<Pits>& board, bool prover_moves, Margin target,
                                  Margin most) {
    const Bounds bounds{target, most};
    throw Contradiction(board.position().to_string(), prover_moves ? bounds : negated(bounds));
  }

  const CertificateHeader& header_;
  const StrategySource& source_;
  const Knowledge& knowledge_;
  const RuleSet rules_;
  ShownBounds& shown_;
  Part& part_;
  const std::function<void()>& on_steps_;
  const Delegate& delegate_;
  BulkMoves<Pits> bulk_;
  std::vector<std::uint64_t> open_;  ///< For each step that has not returned, the steps before it.
  /// The pie rule's statements that are still to be written. The part must keep room for them.
  std::uint64_t statements_left_ = 0;
};

}  // namespace

void write_strategy(const StrategySource& source, ShownBounds& shown, Part& part,
                    const std::function<void()>& on_steps, const Delegate& delegate) {
  with_pits(source.header.position.pits(), [&]<int Pits>() {
    StrategyWriter<Pits>(source, shown, part, on_steps, delegate).run();
  });
}

}  // namespace kalah::internal
