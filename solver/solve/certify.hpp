#pragma once

#include "proof/shelf.hpp"
#include "solve/workspace.hpp"

namespace kalah::internal {

/// Leaves in `result` only the bounds that were asked for, and lists them.
std::vector<Claim> take_claims(Result& result, const Request& request);

/// Throws InputError if no certificate can be written under these rules.
void require_certifiable(Rules rules);

/// Answers a request, and writes the certificate that it asks for to `file`. If the budget ends
/// before that does, the result has none. Throws UnsavedResult if it cannot be written.
/// After a DamagedTable, `file` is empty again.
Result solve_and_certify(Engine& engine, Workspace& workspace, const Position& position,
                         const Request& request, AtomicFile& file);

/// Writes the parts that prove `lemma` to `draft`, for a certificate with this header. Its search
/// took about `nodes`, now or earlier. False if the request's time ran out or it was cancelled.
bool certify_lemma(Workspace& workspace, const CertificateHeader& header, const Lemma& lemma,
                   double nodes, const Request& request, ShelfDraft& draft);

}  // namespace kalah::internal
