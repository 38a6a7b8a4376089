// The solver behind the public Solver, with the extra handles that books and jobs need.
#pragma once

#include "search/costly_proofs.hpp"
#include "search/tuning.hpp"

namespace kalah::internal {

/// Knowledge from outside the search: exact `bounds`, `best_move`, and `moves` as far as known.
/// Called from any thread.
using Oracle = std::function<std::optional<Result>(const Position&)>;

class PromiseKeeper;
class ShelfDraft;
struct CertificateHeader;
struct Lemma;

class Engine {
 public:
  /// `settings.book` is not read here: a book comes in through consult().
  explicit Engine(Settings settings, Tuning tuning = {});
  ~Engine();

  Result solve(const Position& position, const Request& request);
  void solve_all(std::span<const Position> positions, const Request& request,
                 const std::function<void(std::size_t, const Result&)>& on_result);

  /// `book` is the file that results name as their source, if there is one.
  void consult(Oracle oracle, const std::filesystem::path& book = {});
  /// Has `keeper` try first each question "at least how much?" that its promise would answer.
  void keep_promise(std::unique_ptr<PromiseKeeper> keeper);
  /// Null unless there is a promise, and it concerns the position.
  PromiseKeeper* promise_keeper(const Position& position) const;
  /// Sizes the endgame table for about `count` solves like that of `position`.
  void expect(const Position& position, std::uint64_t count);
  /// Sizes it for about `count` calls of solve_all() like the next, and not for that one alone.
  void expect_batches(double count);
  /// Takes bounds on one board size as proven.
  void learn(std::span<const Proof> proofs);
  /// The costliest bounds proven so far on the board size last solved, with empty stores.
  std::vector<Proof> proofs(std::size_t most) const;
  /// Starts on a job's unit with nothing but the endgame table. Each solve then stops after about
  /// `most_nodes`, and if it is `to_certify`, keeps its whole proof.
  void begin_unit(int pits, std::uint64_t most_nodes, bool to_certify);
  /// As certify_lemma() does.
  bool certify(const CertificateHeader& header, const Lemma& lemma, double nodes,
               const Request& request, ShelfDraft& draft);

 private:
  Result search(const Position& position, const Request& request);

  class State;
  std::unique_ptr<State> state_;
};

}  // namespace kalah::internal
