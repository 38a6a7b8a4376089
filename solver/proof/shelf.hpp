// Parts of a certificate that wait on disk, in any order: those of a run that was stopped, or of a
// job's units. docs/formats.md has the layout.
#pragma once

#include <map>

#include "platform/budget.hpp"
#include "proof/certificate_file.hpp"

namespace kalah::internal {

/// What all the parts in a file were made for.
struct ShelfLabel {
  std::uint64_t purpose = 0;  ///< A checksum of the job or the request, and so of the game.
  Seeds endgame_seeds = 0;
  Seeds solitaire_seeds = 0;
  std::uint64_t room = 0;

  friend bool operator==(const ShelfLabel&, const ShelfLabel&) = default;
};

/// A list of the parts in some files. It may be read on many threads.
class Shelf {
 public:
  Shelf() = default;
  /// Lists a file's parts up to the first that is cut short or damaged. Only with `check_bits` does
  /// it read their proofs. Throws Failure if the file cannot be read or is of a later release.
  Shelf(const std::filesystem::path& file, bool check_bits);

  const std::optional<ShelfLabel>& label() const { return label_; }
  std::uint64_t sound_bytes() const { return sound_bytes_; }
  /// The most room that a part takes.
  std::uint64_t largest() const { return largest_; }
  bool empty() const { return places_.empty() && tops_.empty(); }
  /// Whether it has a part for the lemma, and for all that any part cites.
  bool proves(const Lemma& lemma) const { return closed_ && covering(lemma); }
  /// The weakest of its lemmas that says as much.
  std::optional<Lemma> covering(const Lemma& lemma) const;
  std::vector<Lemma> lemmas() const;
  /// The part of a lemma, or else the top part of these claims. Throws BadFile if it has changed.
  std::optional<Part> read(const Lemma* lemma, std::uint64_t claims) const;

  void add(const Shelf& other);

 private:
  struct Place {
    std::shared_ptr<const std::filesystem::path> file;
    std::uint64_t offset;
  };

  std::optional<ShelfLabel> label_;
  std::uint64_t sound_bytes_ = 0;
  std::uint64_t largest_ = 0;
  bool closed_ = false;
  std::map<Lemma, Place> places_;
  std::map<std::uint64_t, Place> tops_;
};

/// A file of parts that is being filled. Until commit() or discard() it is a hidden draft, which
/// outlasts a kill, and which the next of the same `path` on this host takes over.
class ShelfDraft {
 public:
  /// The `first` of its path does not look for an earlier one.
  explicit ShelfDraft(const std::filesystem::path& path, bool first = false);

  /// What an earlier run left.
  const Shelf& earlier() const { return earlier_; }
  /// Keeps that if it has this label, and otherwise starts afresh.
  void start(const ShelfLabel& label);
  /// `claims` tells a top part from that of other claims.
  void add(const Part& part, std::uint64_t claims);
  /// Makes sure that the parts outlast this object. False if there are none.
  bool keep();
  void commit() { file_.commit(); }
  void discard() { file_.cut(0); }

 private:
  AtomicFile file_;
  Shelf earlier_;
  bool has_parts_ = false;
  Budget clock_;
  double kept_at_ = 0;
};

}  // namespace kalah::internal
