// A job's certificate: the units write its parts, and the tree above them is its top.
#pragma once

#include "job/files.hpp"
#include "proof/shelf.hpp"

namespace kalah::internal {

/// What all the parts of a job agree on.
ShelfLabel parts_label(std::uint64_t job, Rules rules, int pits, Seeds table_seeds);
/// That of a certificate with such parts, as yet without claims.
CertificateHeader header_for(Rules rules, const Position& position, const ShelfLabel& label);

/// What a complete result has found, and no more than its unit was asked.
Lemma lemma_of(const UnitResult& result);
/// The unit's parts, if `file` has them all. Only with `check_bits` are their proofs read.
std::optional<Shelf> parts_of(const UnitResult& result, const ShelfLabel& label,
                              const std::filesystem::path& file, bool check_bits);

/// Writes the certificate of a job that is done, and leaves in `result` only what that proves.
/// `go_on` may throw to stop.
void join_parts(const Goal& goal, const ProofTree& tree, const Shelf& shelf,
                const ShelfLabel& label, const std::filesystem::path& file, Result& result,
                const std::function<void()>& go_on);

}  // namespace kalah::internal
