#include "solve/certify.hpp"

#include <fmt/format.h>

#include "files/container.hpp"
#include "proof/checker_memory.hpp"
#include "solve/forecast.hpp"
#include "solve/pie.hpp"
#include "solve/proof_reader.hpp"
#include "solve/solve.hpp"

namespace kalah::internal {
namespace {

/// Of a time limit, what the solve may take before its proof is written.
constexpr double kSolveShare = 0.7;
/// A checker's endgame table takes a byte a board. It should fit in this share of our memory,
constexpr double kCheckerShare = 0.8;
/// and take about as long as the search did.
constexpr double kCheckerBoardsEachNode = 200;
/// A search may be short only because our table is large. Then the checker's, which fills some ten
/// times slower, is this share of ours, as far as the board's size calls for that.
constexpr double kShareOfOurBoards = 1.0 / 8;
/// However much memory the checker has, parts are cut so that every thread has some. Smaller ones
/// than the least would repeat much of each other, and larger than the most would save little.
constexpr double kLeastWantedRoom = 1 << 20;
constexpr double kMostRoom = 1 << 21;

/// The pie rule needs the format with parts. Unless told otherwise, they fit kalah-check's default.
constexpr std::uint64_t kUsualCheckerMemory = std::uint64_t{18} << 30;

/// 0 for a proof in one piece.
std::uint64_t checker_memory_for(const Request& request) {
  return request.pie && request.checker_memory == 0 ? kUsualCheckerMemory : request.checker_memory;
}

/// A pie value is never above 0, since one of the two sides does not lose. But a proof must name
/// that side after each turn, so the upper bound rises where the search has not found it.
std::vector<Claim> take_pie_claim(Result& result, const Request& request) {
  for (const auto& [turn, kept] : result.openings) {
    result.bounds.upper = std::max(result.bounds.upper, std::min(-kept.lower, kept.upper));
  }
  if (result.status == Status::Done && request.at_least &&
      !decides(result.bounds, *request.at_least)) {
    result.status = Status::OutOfBudget;
  }
  return {{0, result.bounds}};
}

/// Chooses the tables and the parts of one result's certificate, and writes it.
class Certifier {
 public:
  Certifier(Workspace& workspace, const Result& result, std::uint64_t checker_memory,
            Budget& budget)
      : workspace_(workspace),
        knowledge_(workspace.knowledge(result.position.pits())),
        growth_(workspace.growth(result.position.pits())),
        result_(result),
        checker_memory_(checker_memory),
        budget_(budget),
        seeds_(result.position.seeds_in_pits()),
        forecast_(forecast_nodes(result.rules, result.position)),
        nodes_(std::max<double>(result.nodes, growth_.nodes_expected / 2)) {}

  /// `draft`, if any, keeps the parts for the next run.
  Certificate write(std::vector<Claim> claims, Workspace::Loan& loan, AtomicFile& out,
                    ShelfDraft* draft) {
    // After a book or a checkpoint the search is still to come, and its tables with it.
    growth_.prepare(seeds_, budget_);
    if (!result_.sources.empty()) {
      nodes_ = std::max(nodes_, forecast_);
      growth_.grow(seeds_, nodes_, budget_);
    }
    CertificateHeader header{result_.rules, result_.position, endgame_seeds(),
                             knowledge_.solitaire.max_seeds(), std::move(claims)};
    if (!result_.openings.empty()) header.pie = result_.pie_after;
    ProofReader reader(workspace_, loan, result_.position, nodes_, budget_);
    const std::uint64_t most_lemmas =
        checker_memory_ > 0 ? plan_parts(header, reader.expected_steps(), draft) : 0;
    StrategySource source = reader.source_for(header);
    source.openings = result_.openings;
    for (const MoveResult& move : result_.moves) {
      if (move.pit == result_.best_move && move.bounds.lower >= result_.bounds.lower)
        source.first_move = move.pit;
    }

    // A pipe cannot be started again, so the table must not turn out damaged on the way.
    if (out.draft().empty()) knowledge_.endgames().check_file();
    CertificateFile file(out, header);
    if (header.room) {
      reader.write_in_parts(source, {&file, draft}, most_lemmas);
    } else {
      reader.write_whole(source, file);
    }
    knowledge_.endgames().require_unchanged();
    out.commit();
    return {.bytes = file.bytes(), .steps = file.steps(), .endgame_seeds = header.endgame_seeds};
  }

 private:
  Seeds endgame_seeds() const {
    Seeds seeds = std::min(seeds_, knowledge_.endgames().max_seeds());
    if (workspace_.settings.tablebase_seeds) return seeds;
    const double ours = board_count(knowledge_.pits, knowledge_.endgames().max_seeds());
    const double least = std::min(kShareOfOurBoards * ours, kCheckerBoardsEachNode * forecast_);
    const double boards = std::min(kCheckerShare * workspace_.resources.table_bytes,
                                   std::max(kCheckerBoardsEachNode * nodes_, least));
    while (seeds > 0 && board_count(knowledge_.pits, seeds) > boards) --seeds;
    return seeds;
  }

  /// Fits the header to the checker, and returns how many lemmas there may be.
  std::uint64_t plan_parts(CertificateHeader& header, double steps, ShelfDraft* draft) {
    const std::optional<Seeds> fixed = workspace_.settings.tablebase_seeds;
    const std::uint64_t purpose =
        checksum(fmt::format("{} {} {} {}", name(result_.rules), result_.position.to_string(),
                             checker_memory_, fixed.value_or(-1)));
    // Where waiting moves transpose freely, parts repeat so much that they are best left large.
    int parts = knowledge_.rule_set.hoarding_is_safe() ? 1 : workspace_.resources.threads;
    if (parts > 1) header.room = std::clamp(steps / parts, kLeastWantedRoom, kMostRoom);
    if (draft && goes_on_from(draft->earlier(), purpose, header)) parts = 1;
    const std::uint64_t most_lemmas =
        fit_to_checker(header, fixed.has_value(), checker_memory_, parts);
    if (*header.room < 2 * result_.openings.size()) {
      throw Failure(
          fmt::format("{} first turns need a larger --checker-memory", result_.openings.size()));
    }
    if (!draft) return most_lemmas;
    const bool had_parts = !draft->earlier().empty();
    draft->start({purpose, header.endgame_seeds, header.solitaire_seeds, *header.room});
    if (had_parts) {
      workspace_.notice(draft->earlier().empty()
                            ? "the parts that an earlier run wrote do not suit this one"
                            : "going on from the parts that an earlier run wrote");
    }
    return most_lemmas;
  }

  /// Takes over an earlier run's sizes, if its parts are of use.
  bool goes_on_from(const Shelf& earlier, std::uint64_t purpose, CertificateHeader& header) {
    const std::optional<ShelfLabel>& label = earlier.label();
    if (earlier.empty() || !label || label->purpose != purpose) return false;
    const double bytes =
        workspace_.bytes_for(knowledge_) - static_cast<double>(knowledge_.transpositions.bytes());
    if (knowledge_.endgames().max_seeds() < label->endgame_seeds) {
      if (knowledge_.tablebase.affordable(label->endgame_seeds, bytes) < label->endgame_seeds) {
        return false;
      }
      knowledge_.tablebase.grow(label->endgame_seeds, bytes, budget_);
      if (knowledge_.endgames().max_seeds() < label->endgame_seeds) throw OutOfTime{};
    }
    header.endgame_seeds = label->endgame_seeds;
    header.solitaire_seeds = label->solitaire_seeds;
    header.room = label->room;
    return true;
  }

  Workspace& workspace_;
  Knowledge& knowledge_;
  Growth& growth_;
  const Result& result_;
  const std::uint64_t checker_memory_;
  Budget& budget_;
  const Seeds seeds_;
  const double forecast_;
  double nodes_;  ///< What the result cost, or is thought to have.
};

}  // namespace

std::vector<Claim> take_claims(Result& result, const Request& request) {
  const Rules rules = result.rules;
  const Position& position = result.position;
  if (const auto target = request.at_least; target && decides(result.bounds, *target)) {
    const Margin lead = store_lead(position);
    const Bounds asked = result.bounds.lower >= *target ? Bounds{*target, 2 * kMaxSeeds}
                                                        : Bounds{-2 * kMaxSeeds, *target - 1};
    const Bounds margin = on_possible_values(shifted(asked, -lead), position.seeds_in_pits(),
                                             definition(rules).value_step());
    result.bounds = intersection(shifted(margin, lead), trivial_bounds(rules, position));
  }
  std::vector<Claim> claims{{0, result.bounds}};
  const bool every_move = request.detail != Detail::BestMove && !request.at_least;
  for (MoveResult& move : result.moves) {
    if (!every_move) {
      const Step step = play(rules, position, move.pit);
      const Margin reached = std::min(move.bounds.lower, result.bounds.lower);
      move.bounds =
          intersection(for_mover(step, trivial_bounds(rules, step.next)),
                       {move.pit == result.best_move ? reached : -kMaxSeeds, result.bounds.upper});
    }
    if (every_move || move.pit == result.best_move) claims.push_back({move.pit, move.bounds});
  }
  return claims;
}

void require_certifiable(Rules rules) {
  if (definition(rules).can_cycle()) {
    throw InputError(
        fmt::format("no certificate can be written under {}: play can cycle, and a proof follows "
                    "every line to its end",
                    name(rules)));
  }
}

Result solve_and_certify(Engine& engine, Workspace& workspace, const Position& position,
                         const Request& request, AtomicFile& file) {
  const std::uint64_t checker_memory = checker_memory_for(request);
  if (checker_memory > 0) {  // Too little is refused before the solve.
    const std::optional<Seeds> fixed = workspace.settings.tablebase_seeds;
    CertificateHeader least{.position = position,
                            .endgame_seeds = std::min(fixed.value_or(0), position.seeds_in_pits())};
    fit_to_checker(least, fixed.has_value(), checker_memory, 1);
  }
  Budget budget(request);
  Workspace::Loan loan(workspace);
  workspace.keeps_whole_proof = true;
  loan.resize(kShownShare * workspace.resources.table_bytes);
  Request first = request;
  if (first.seconds) *first.seconds *= kSolveShare;
  Result solved = request.pie ? solve_with_pie(engine, workspace, position, first)
                              : solve_together(workspace, position, first);
  if (solved.status == Status::Cancelled) return solved;

  Result result = solved;
  std::vector<Claim> claims =
      request.pie ? take_pie_claim(result, request) : take_claims(result, request);
  budget.nodes = result.nodes;
  budget.progress.bounds = result.bounds;
  std::optional<ShelfDraft> draft;
  try {
    if (checker_memory > 0 && !file.draft().empty())
      draft.emplace(request.certificate.string() + ".parts");
    result.certificate = Certifier(workspace, result, checker_memory, budget)
                             .write(std::move(claims), loan, file, draft ? &*draft : nullptr);
    if (draft) draft->discard();
    result.certificate->file = request.certificate;
    if (request.pie && result.bounds.upper > solved.bounds.upper) {
      workspace.notice(
          "the certificate's upper bound is weaker than the search's: it must show, after every "
          "first turn, which side the second player takes");
    }
  } catch (const OutOfTime&) {
    result = solved;
    result.status = budget.cancelled() ? Status::Cancelled : Status::OutOfBudget;
    workspace.notice("stopped before the certificate was complete, so there is none");
    if (draft && draft->keep()) workspace.notice("the same command goes on from its parts");
  } catch (const DamagedTable&) {
    file.start_again();
    throw;
  } catch (const Unsound&) {
    if (draft) draft->discard();
    throw;
  } catch (const Failure& failure) {
    throw UnsavedResult(failure.what(), solved);
  }
  workspace.save(workspace.knowledge(position.pits()), budget);
  result.nodes = budget.nodes;
  result.seconds = budget.seconds();
  return result;
}

bool certify_lemma(Workspace& workspace, const CertificateHeader& header, const Lemma& lemma,
                   double nodes, const Request& request, ShelfDraft& draft) {
  Budget budget(request);
  Workspace::Loan loan(workspace);
  loan.resize(kShownShare * workspace.resources.table_bytes);
  const Seeds seeds = lemma.board.seeds_in_pits();
  Growth& growth = workspace.growth(lemma.board.pits());
  const Knowledge& knowledge = workspace.knowledge(lemma.board.pits());
  growth.prepare(seeds, budget);
  growth.grow(seeds, nodes / knowledge.visits_each_node(), budget);
  try {
    if (budget.expired()) throw OutOfTime{};
    ProofReader reader(workspace, loan, lemma.board, nodes, budget);
    reader.write_in_parts(reader.source_for(header), {.draft = &draft}, UINT64_MAX, &lemma);
    return true;
  } catch (const OutOfTime&) {
    draft.keep();
    return false;
  }
}

}  // namespace kalah::internal
