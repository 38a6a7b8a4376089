#include "solve/proof_reader.hpp"

#include <fmt/format.h>

#include "search/prover.hpp"

namespace kalah::internal {

ProofReader::ProofReader(Workspace& workspace, Workspace::Loan& loan, const Position& position,
                         double nodes, Budget& budget)
    : workspace_(workspace),
      loan_(loan),
      knowledge_(workspace.knowledge(position.pits())),
      growth_(workspace.growth(position.pits())),
      solitaire_(knowledge_.rule_set, knowledge_.pits),
      budget_(budget),
      seeds_(position.seeds_in_pits()),
      nodes_(nodes) {}

StrategySource ProofReader::source_for(const CertificateHeader& header) {
  Budget unlimited;
  solitaire_.extend(header.solitaire_seeds, Budget::kNever, unlimited);
  // Half of what the solve left unused, since its tables may yet grow.
  bytes_ = kShownShare * workspace_.resources.table_bytes +
           std::max(0.0, workspace_.bytes_for(knowledge_) - knowledge_.bytes()) / 2;
  loan_.resize(bytes_);
  return {header, knowledge_, solitaire_, [&](const Position& position, Margin target) {
            return header.room ? ask_alone(position, target) : ask(position, target);
          }};
}

void ProofReader::write_whole(const StrategySource& source, CertificateFile& file) {
  ShownBounds shown(knowledge_.index, expected_steps() / 2, bytes_);
  Part whole;
  write_strategy(source, shown, whole, [&] {
    file.drain(whole);
    shown.make_room(workspace_.resources.threads, budget_);
    report(whole.steps);
  });
  file.add(std::move(whole));
}

void ProofReader::write_in_parts(StrategySource source, PartsOutput output,
                                 std::uint64_t most_lemmas, const Lemma* lemma) {
  if (output.draft && !output.draft->earlier().empty()) source.shelf = &output.draft->earlier();
  const auto on_steps = [this](std::uint64_t steps) { report(steps); };
  write_parts(source, {workspace_.resources.threads, bytes_, most_lemmas, on_steps}, output, lemma);
}

void ProofReader::report(std::uint64_t steps) {
  if (budget_.on_own_thread()) {
    budget_.progress.activity = fmt::format("writing the certificate, step {}", steps);
  }
  if (!budget_.keep_going(steps / (steps + expected_steps() / 2 + 1))) throw OutOfTime{};
}

/// The other threads are reading the tables, so these cannot grow.
Bounds ProofReader::ask_alone(const Position& position, Margin target) {
  const auto bounds = prove(knowledge_, position, target, {}, budget_).bounds;
  return bounds ? *bounds : throw OutOfTime{};
}

Bounds ProofReader::ask(const Position& position, Margin target) {
  for (;;) {
    const std::uint64_t spent = knowledge_.nodes_spent;
    const Effort effort{.threads = workspace_.resources.threads,
                        .nodes = std::max(growth_.due_at, spent) - spent + kFirstNodes};
    if (const auto bounds = prove(knowledge_, position, target, effort, budget_).bounds)
      return *bounds;
    if (budget_.expired()) throw OutOfTime{};
    growth_.due_at = 2 * knowledge_.nodes_spent;
    growth_.grow(seeds_, static_cast<double>(growth_.due_at), budget_);
  }
}

}  // namespace kalah::internal
