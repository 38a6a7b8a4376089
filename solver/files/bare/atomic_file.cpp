// Where there are no files, none can be written.
#include "files/atomic_file.hpp"

namespace kalah::internal {

void clear_abandoned_drafts(const std::filesystem::path&) {}
std::vector<std::filesystem::path> resumable_drafts(const std::filesystem::path&) { return {}; }

AtomicFile::AtomicFile(const std::filesystem::path& path, bool, bool) {
  path_ = path;
  fail();
}

AtomicFile::~AtomicFile() = default;

void AtomicFile::write(std::string_view) { fail(); }
Memory AtomicFile::map(std::uint64_t) { fail(); }
bool AtomicFile::keep_if_starts_with(std::string_view) { fail(); }
void AtomicFile::start_again() { fail(); }
void AtomicFile::cut(std::uint64_t) { fail(); }
void AtomicFile::preserve() { fail(); }
void AtomicFile::commit() { fail(); }

void AtomicFile::fail() const {
  throw Failure("cannot write " + path_.string() + ": this build has no files");
}

}  // namespace kalah::internal
