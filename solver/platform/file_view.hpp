#pragma once

#include <filesystem>

#include "game/unsound.hpp"
#include "platform/memory.hpp"

namespace kalah::internal {

/// Another program wrote to a file while it was mapped, so nothing read from it can be believed.
class ChangedFile : public Unsound {
 public:
  using Unsound::Unsound;
};

/// A file's bytes in memory. Replacing the file by a rename never disturbs them. Writing into it
/// does, if they are mapped: they then read as anything, though never with a crash, and so whoever
/// uses them must call require_unchanged() before acting on what they said. Thread-safe.
class FileView {
 public:
  /// A file of up to `copied_up_to` bytes is copied, and a larger one mapped. Throws Failure.
  FileView(const std::filesystem::path& file, std::size_t copied_up_to);
  FileView(FileView&&) noexcept;
  FileView& operator=(FileView&&) = delete;
  ~FileView();

  const Memory& bytes() const { return bytes_; }
  std::size_t size() const { return size_; }
  bool mapped() const { return guard_ != nullptr; }
  /// Throws ChangedFile if the file was written to. `still_sound` is asked when only the file's
  /// status changed, as after a rename over it, or after a write whose time was then set back.
  void require_unchanged(const std::function<bool()>& still_sound) const;

 private:
  class Guard;

  Memory bytes_;
  std::size_t size_ = 0;
  std::unique_ptr<Guard> guard_;
};

}  // namespace kalah::internal
