// Writes a proof in parts, on many threads.
#pragma once

#include "proof/strategy.hpp"

namespace kalah::internal {

struct PartsEffort {
  int threads = 1;
  double bytes = 0;  ///< For the bounds that the parts have shown.
  std::uint64_t most_lemmas = UINT64_MAX;
  /// Called now and then with the steps so far, from any thread. It throws to stop.
  std::function<void(std::uint64_t steps)> on_steps;
};

/// Either may be null.
struct PartsOutput {
  CertificateFile* file = nullptr;  ///< Gets every part, after those that it cites.
  ShelfDraft* draft = nullptr;  ///< Gets each that is not from the shelf, as soon as it is made.
};

/// Proves `lemma`, or without one the header's claims. The header must have a room, and
/// `source.ask` must be safe on several threads at once.
void write_parts(const StrategySource& source, const PartsEffort& effort, PartsOutput output,
                 const Lemma* lemma = nullptr);

}  // namespace kalah::internal
