#include "solve/checkpoint.hpp"

#include <fmt/format.h>

#include "files/lock.hpp"
#include "search/knowledge.hpp"

namespace kalah::internal {
namespace {

namespace fs = std::filesystem;

constexpr FileKind kCheckpointFile{"CKPT", 2, "a checkpoint"};
/// However short the interval, the search runs this many times as long as a save.
constexpr int kWorkForEachSave = 2;

/// Two solves that share a checkpoint take turns. Waiting for ever on a stopped one would lose more
/// than a race can.
constexpr double kPatienceSeconds = 0.4;

}  // namespace

Checkpoint read_checkpoint(const fs::path& file) {
  const Container container(file, kCheckpointFile);
  ByteReader fields = container.description();
  Checkpoint checkpoint{fields.get_rules(), fields.get_position(), fields.get<std::uint64_t>()};
  fields.require(checkpoint.nodes >> 62 == 0, "its node count is impossible");
  for (ByteReader records = container.read_all(); !records.done();) {
    const Proof proof{records.get_position(), records.get_bounds(), records.get<std::uint64_t>()};
    const Bounds possible = trivial_bounds(checkpoint.rules, proof.position);
    records.require(proof.position.pits() == checkpoint.position.pits() && proof.work >> 62 == 0 &&
                        intersection(proof.bounds, possible) == proof.bounds,
                    "it holds an impossible proof");
    checkpoint.proofs.push_back(proof);
  }
  return checkpoint;
}

Checkpoint checkpoint_of(const fs::path& file, Rules rules, const Position& position) {
  Checkpoint saved = read_checkpoint(file);
  if (saved.rules == rules && saved.position == position) return saved;
  throw InputError(fmt::format("{} is the checkpoint of another solve: {} under {}", file.string(),
                               saved.position.to_string(), name(saved.rules)));
}

std::uint64_t clear_if_damaged(const fs::path& file, const Settings& settings,
                               const Position& position) {
  std::error_code error;
  if (!fs::exists(file, error)) return 0;
  try {
    return checkpoint_of(file, settings.rules, position).nodes;
  } catch (const BadFile& damage) {
    if (!fs::remove(file, error) && error) throw;
    if (settings.on_notice) settings.on_notice(fmt::format("{}; starting it again", damage.what()));
    return 0;
  }
}

void write_checkpoint(const fs::path& file, const Checkpoint& checkpoint) {
  ByteWriter fields;
  fields.put_rules(checkpoint.rules);
  fields.put_position(checkpoint.position);
  fields.put<std::uint64_t>(checkpoint.nodes);
  ByteWriter records;
  for (const Proof& proof : checkpoint.proofs) {
    records.put_position(proof.position);
    records.put_bounds(proof.bounds);
    records.put<std::uint64_t>(proof.work);
  }
  write_container(file, kCheckpointFile.holding(checkpoint.rules), fields.bytes(), records.bytes());
}

CheckpointKeeper::CheckpointKeeper(const Request& request, Knowledge& knowledge,
                                   const Position& position,
                                   std::function<void(const std::string&)> on_notice)
    : file_(request.checkpoint),
      on_notice_(std::move(on_notice)),
      interval_(request.checkpoint_seconds),
      knowledge_(knowledge),
      position_(position),
      spent_when_saved_(knowledge.nodes_visited) {
  knowledge_.costly_proofs.keep_cheap_proofs();
  absorb_file();
  if (const auto failure = save()) throw Failure(*failure);
}

double CheckpointKeeper::nodes_spent() const {
  return static_cast<double>(file_nodes_) / knowledge_.visits_each_node();
}

void CheckpointKeeper::absorb_file() {
  std::error_code absent;
  const auto written = fs::last_write_time(file_, absent);
  if (absent == std::errc::no_such_file_or_directory || written == written_) return;
  const Checkpoint saved = checkpoint_of(file_, knowledge_.rules, position_);
  knowledge_.import(saved.proofs, file_);
  file_nodes_ = saved.nodes;
  written_ = written;
}

std::optional<std::string> CheckpointKeeper::save() {
  const auto start = std::chrono::steady_clock::now();
  const Budget patience({.seconds = kPatienceSeconds});
  const FileLock lock(lock_for(file_), [&] { return !patience.expired(); });
  std::optional<std::string> failure;
  try {
    absorb_file();
    const std::uint64_t spent = knowledge_.nodes_visited;
    file_nodes_ += spent - std::exchange(spent_when_saved_, spent);
    const Checkpoint checkpoint{knowledge_.rules, position_, file_nodes_,
                                knowledge_.costly_proofs.costliest(Checkpoint::kMostProofs)};
    knowledge_.endgames().require_unchanged();
    write_checkpoint(file_, checkpoint);
    std::error_code gone;
    written_ = fs::last_write_time(file_, gone);
  } catch (const Unsound&) {
    throw;
  } catch (const Failure& cause) {
    failure = cause.what();
  }

  const auto now = std::chrono::steady_clock::now();
  const std::chrono::duration<double> interval(std::min(interval_, 1e9));
  due_ = now + std::max(std::chrono::duration_cast<std::chrono::nanoseconds>(interval),
                        kWorkForEachSave * (now - start));
  return failure;
}

void CheckpointKeeper::save_if_due() {
  if (std::chrono::steady_clock::now() < due_) return;
  const auto failure = save();
  if (failure && !std::exchange(warned_, true) && on_notice_) {
    on_notice_(fmt::format("progress is not saved: {}", *failure));
  }
}

}  // namespace kalah::internal
