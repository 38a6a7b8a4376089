// A certificate's bytes, as docs/formats.md lays them out.
#pragma once

#include "files/atomic_file.hpp"
#include "kalah/kalah.hpp"

namespace kalah::internal {

struct Claim {
  Pit pit = 0;  ///< 0: it is about the position itself.
  Bounds bounds{};
};

struct CertificateHeader {
  Rules rules = Rules::EmptyCapture;
  Position position{};
  Seeds endgame_seeds = 0;
  Seeds solitaire_seeds = 0;
  std::vector<Claim> claims{};          ///< The position's first, then by pit.
  std::optional<std::uint64_t> room{};  ///< The size of a part. Version 1 has none.
  std::optional<PieAfter> pie{};        ///< It needs a room, and allows only the first claim.

  std::string text() const;
};

/// The bounds on a board's margin, if the prover gains at least so much there.
constexpr Bounds sure_of(Margin gain, bool prover_moves) {
  return prover_moves ? Bounds{.lower = gain} : Bounds{.upper = -gain};
}

/// The prover gains at least so much on a board.
struct Lemma {
  Position board{};  ///< With empty stores.
  bool prover_moves = false;
  Margin gain = 0;

  bool covers(const Lemma& other) const {
    return board == other.board && prover_moves == other.prover_moves && gain >= other.gain;
  }
  // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is the compiler's own.
  auto operator<=>(const Lemma&) const = default;
};

struct Part {
  std::optional<Lemma> lemma{};  ///< None in the last, which proves the header's claims.
  std::vector<Lemma> given{};
  std::uint64_t steps = 0;
  std::string bytes{};
  unsigned odd_bits = 0;  ///< Those that do not yet fill a byte,
  int odd_count = 0;      ///< and their number.

  /// The low `count` bits of `number`, which has no others; at most 8.
  void put(unsigned number, int count) {
    odd_bits |= number << odd_count;
    odd_count += count;
    if (odd_count < 8) return;
    bytes += static_cast<char>(odd_bits);
    odd_bits >>= 8;
    odd_count -= 8;
  }
  /// Fills the last byte, if one is begun.
  void pad() { put(0, -odd_count & 7); }
  /// How much of the header's room it takes.
  std::uint64_t size() const {
    return std::max<std::uint64_t>(steps + given.size(), bytes.size() + 1);
  }
};

/// Streams a certificate to `file`. Every error is a Failure.
class CertificateFile {
 public:
  CertificateFile(AtomicFile& file, const CertificateHeader& header);

  /// Takes the bytes so far out of version 1's only part.
  void drain(Part& part) { put_bytes(std::exchange(part.bytes, {})); }
  /// After the last part, it remains for the caller to commit.
  void add(Part part);

  std::uint64_t bytes() const { return size_; }
  std::uint64_t steps() const { return steps_; }

 private:
  void put_bytes(std::string_view bytes);
  void put_number(std::uint64_t number);

  AtomicFile& file_;
  bool in_parts_;
  std::string buffer_;
  std::uint64_t size_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t hash_ = 0xCBF29CE484222325U;  // FNV-1a, which a checker has in two lines.
};

}  // namespace kalah::internal
