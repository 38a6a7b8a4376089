// Reads proofs off one board size's tables, and searches again where those have forgotten.
#pragma once

#include "proof/parts.hpp"
#include "solve/workspace.hpp"

namespace kalah::internal {

/// Of the memory, what is kept from the search for the bounds that a proof has shown.
inline constexpr double kShownShare = 0.14;

/// The budget ended before the proof did.
struct OutOfTime {};

class ProofReader {
 public:
  /// `nodes` is what the search of `position` cost, or is thought to have.
  ProofReader(Workspace& workspace, Workspace::Loan& loan, const Position& position, double nodes,
              Budget& budget);

  double expected_steps() const { return nodes_ / (knowledge_.suits_bulk() ? 3 : 8); }
  /// Call it once, before either of the following.
  StrategySource source_for(const CertificateHeader& header);
  void write_whole(const StrategySource& source, CertificateFile& file);
  /// Goes on from what the output's draft holds.
  void write_in_parts(StrategySource source, PartsOutput output, std::uint64_t most_lemmas,
                      const Lemma* lemma = nullptr);

 private:
  void report(std::uint64_t steps);
  Bounds ask_alone(const Position& position, Margin target);
  Bounds ask(const Position& position, Margin target);

  Workspace& workspace_;
  Workspace::Loan& loan_;
  Knowledge& knowledge_;
  Growth& growth_;
  Solitaire solitaire_;
  Budget& budget_;
  const Seeds seeds_;
  const double nodes_;
  double bytes_ = 0;  ///< For the bounds that the proof has shown.
};

}  // namespace kalah::internal
