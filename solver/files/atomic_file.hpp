#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "platform/descriptor.hpp"
#include "platform/memory.hpp"

namespace kalah::internal {

/// Removes what killed writers on this host left. A process does so before its first draft there.
void clear_abandoned_drafts(const std::filesystem::path& folder);

/// The resumable drafts of `path` that are there, whether or not their writers still run.
std::vector<std::filesystem::path> resumable_drafts(const std::filesystem::path& path);

/// A file that replaces `path` whole and durably on commit(), or leaves it as it was. Devices and
/// pipes, which cannot be replaced, are written directly. Every error is a Failure.
class AtomicFile {
 public:
  /// A `resumable` draft is not cleared away after a kill. The next one of the same file on this
  /// host takes it over, and starts with its bytes. That takes a search of the folder, which one
  /// that is known to be the `first` is spared.
  explicit AtomicFile(const std::filesystem::path& path, bool resumable = false,
                      bool first = false);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  /// Takes back all that was written, which a pipe or a device cannot.
  void start_again();
  /// Keeps only the draft's first `bytes`. With none, it is no longer preserved.
  void cut(std::uint64_t bytes);
  /// Empties the draft, unless it starts with `bytes`. Says whether it did start so.
  bool keep_if_starts_with(std::string_view bytes);
  /// Pads the file with zeros up to `bytes`, claims their room on the disk, and maps them.
  Memory map(std::uint64_t bytes);
  /// Makes what a resumable draft holds outlast this object, and the machine's next start.
  void preserve();
  /// Fails if a write has: the draft may then end in half a number.
  void commit();
  /// Where the bytes wait until commit(), for libraries that must open a file by name.
  const std::filesystem::path& draft() const { return draft_; }

 private:
  [[noreturn]] void fail() const;
  void take_over_draft();

  std::filesystem::path path_;
  std::filesystem::path draft_;
  Descriptor descriptor_;
  bool written_ = false;
  int write_error_ = 0;
  bool preserved_ = false;
};

}  // namespace kalah::internal
