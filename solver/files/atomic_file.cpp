#include "files/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <mutex>
#include <set>
#include <system_error>

#include "files/container.hpp"

namespace kalah::internal {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestName = 200;  // Leaves room for the rest within any file system's.
constexpr std::string_view kResumable = ".partial";

/// A draft is `.NAME.HOST.PROCESS-NUMBER.draft`. No two writers share a name, so none can publish
/// another's, even on a shared disk whose locks hold only within a host.
std::string host_tag() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format(".{:08x}", static_cast<std::uint32_t>(checksum(host.data())));
}

/// Its writer ran on this host and is gone. The lock tells of writers in other containers.
bool is_abandoned(const fs::path& draft) {
  if (draft.extension() != ".draft" || draft.stem().stem().extension() != host_tag()) return false;
  const int process = std::atoi(draft.stem().extension().c_str() + 1);
  if (kill(process, 0) == 0 || errno != ESRCH) return false;
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  return file.is_open() && flock(file.number(), LOCK_EX | LOCK_NB) == 0;
}

/// Once is enough, and a job's folder may hold a million files.
bool is_first_draft_in(const fs::path& folder) {
  static std::mutex mutex;
  static std::set<fs::path> known;
  const std::scoped_lock lock(mutex);
  std::error_code error;
  return known.insert(fs::weakly_canonical(folder, error)).second;
}

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

}  // namespace

void clear_abandoned_drafts(const fs::path& folder) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (is_abandoned(entry->path())) unlink(entry->path().c_str());
  }
}

std::vector<fs::path> resumable_drafts(const fs::path& path) {
  const std::string start = "." + path.filename().string().substr(0, kLongestName);
  std::vector<fs::path> drafts;
  std::error_code error;
  for (fs::directory_iterator entry(folder_of(path), error), end; entry != end;
       entry.increment(error)) {
    const fs::path& draft = entry->path();
    if (draft.extension() == kResumable && draft.stem().stem().stem() == start) {
      drafts.push_back(draft);
    }
  }
  return drafts;
}

AtomicFile::AtomicFile(const fs::path& path, bool resumable, bool first) : path_(path) {
  struct stat existing {};
  const bool exists = stat(path.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {
    descriptor_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!descriptor_.is_open()) fail();
    return;
  }
  std::error_code error;
  if (exists && fs::is_symlink(path, error)) path_ = fs::canonical(path, error);
  if (is_first_draft_in(folder_of(path_))) clear_abandoned_drafts(folder_of(path_));
  static std::atomic<unsigned> drafts = 0;
  while (!descriptor_.is_open()) {
    draft_ = path_.parent_path() /
             fmt::format(".{}{}.{}-{}{}", path_.filename().string().substr(0, kLongestName),
                         host_tag(), getpid(), drafts++, resumable ? kResumable : ".draft");
    descriptor_ = Descriptor(open(draft_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!descriptor_.is_open() && errno != EEXIST) fail();
  }
  flock(descriptor_.number(), LOCK_EX);
  if (resumable && !first) take_over_draft();
  if (exists) fchmod(descriptor_.number(), existing.st_mode & 0777);
}

// Only the lock shows that a writer is gone, since process numbers start again after a reboot.
void AtomicFile::take_over_draft() {
  for (const fs::path& left : resumable_drafts(path_)) {
    if (left == draft_ || left.stem().stem().extension() != host_tag()) continue;
    Descriptor file(open(left.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
    // An empty one may be so new that it is not locked yet.
    if (!file.is_open() || lseek(file.number(), 0, SEEK_END) <= 0) continue;
    if (flock(file.number(), LOCK_EX | LOCK_NB) != 0) continue;
    if (rename(left.c_str(), draft_.c_str()) != 0) continue;
    descriptor_ = std::move(file);
    preserved_ = true;
    return;
  }
}

AtomicFile::~AtomicFile() {
  if (!draft_.empty() && !preserved_) unlink(draft_.c_str());
}

bool AtomicFile::keep_if_starts_with(std::string_view bytes) {
  if (!preserved_) return false;
  std::string start(bytes.size(), '\0');
  const ssize_t got = pread(descriptor_.number(), start.data(), start.size(), 0);
  if (got == std::ssize(bytes) && start == bytes) return true;
  start_again();
  return false;
}

void AtomicFile::start_again() {
  if (written_ || preserved_) cut(0);
}

void AtomicFile::cut(std::uint64_t bytes) {
  if (bytes == 0) written_ = preserved_ = false;
  const auto end = static_cast<off_t>(bytes);
  if (lseek(descriptor_.number(), end, SEEK_SET) != end ||
      ftruncate(descriptor_.number(), end) != 0) {
    fail();
  }
}

void AtomicFile::preserve() {
  if (fsync(descriptor_.number()) != 0) fail();
  preserved_ = true;
}

void AtomicFile::write(std::string_view bytes) {
  written_ = true;
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_.number(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) {
      write_error_ = errno;
      fail();
    }
    if (written > 0) bytes.remove_prefix(written);
  }
}

Memory AtomicFile::map(std::uint64_t bytes) {
  errno = posix_fallocate(descriptor_.number(), 0, static_cast<off_t>(bytes));
  if (errno != 0) fail();
  return Memory::map(descriptor_.number(), bytes, true, path_.string());
}

void AtomicFile::commit() {
  errno = write_error_;
  if (errno != 0) fail();
  if (draft_.empty()) return;
  if (fsync(descriptor_.number()) != 0 || rename(draft_.c_str(), path_.c_str()) != 0) fail();
  draft_.clear();
  const Descriptor folder(open(folder_of(path_).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.is_open()) fsync(folder.number());
}

void AtomicFile::fail() const {
  const int cause = errno;
  throw Failure(
      fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(cause)));
}

}  // namespace kalah::internal
