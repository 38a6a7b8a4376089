#include "proof/shelf.hpp"

#include "files/container.hpp"

namespace kalah::internal {
namespace {

constexpr std::string_view kShelfKind = "KALAH\r\n\x1aSHLF";
constexpr std::string_view kShelfVersion{"\1\0\0\0", 4};
constexpr double kSecondsBetweenSyncs = 60;

void put_block(std::string& out, std::string_view bytes) {
  ByteWriter frame;
  frame.put<std::uint64_t>(bytes.size());
  frame.put<std::uint64_t>(checksum(bytes));
  (out += frame.bytes()) += bytes;
}

void put_lemma(ByteWriter& out, const Lemma& lemma) {
  out.put_position(lemma.board);
  out.put<std::uint8_t>(lemma.prover_moves);
  out.put<std::int16_t>(lemma.gain);
}

Lemma get_lemma(ByteReader& in) {
  return {in.get_position(), in.get<std::uint8_t>() != 0, in.get<std::int16_t>()};
}

/// Every fault is a BadFile.
class ShelfReader {
 public:
  explicit ShelfReader(const std::filesystem::path& file) : view_(file, 0), name_(file.string()) {}

  ShelfLabel label() {
    require(take(kShelfKind.size()) == kShelfKind);
    if (take(kShelfVersion.size()) != kShelfVersion)
      throw Failure(name_ + " needs a later release");
    ByteReader in(block(true), name_);
    return {in.get<std::uint64_t>(), in.get<std::uint8_t>(), in.get<std::uint8_t>(),
            in.get<std::uint64_t>()};
  }

  /// All of a part but its bytes, which are the next block.
  Part head(std::uint64_t& claims) {
    ByteReader in(block(true), name_);
    Part part{.steps = in.get<std::uint64_t>()};
    if (in.get<std::uint8_t>() != 0) {
      part.lemma = get_lemma(in);
    } else {
      claims = in.get<std::uint64_t>();
    }
    while (!in.done()) part.given.push_back(get_lemma(in));
    return part;
  }

  std::string_view block(bool checked) {
    ByteReader frame(take(16), name_);
    const std::string_view bytes = take(frame.get<std::uint64_t>());
    require(!checked || checksum(bytes) == frame.get<std::uint64_t>());
    return bytes;
  }

  bool done() const { return offset == view_.size(); }

  std::uint64_t offset = 0;

 private:
  void require(bool sound) const {
    if (!sound) throw BadFile(name_ + " is damaged or cut short");
  }
  std::string_view take(std::uint64_t bytes) {
    require(offset <= view_.size() && bytes <= view_.size() - offset);
    return {view_.bytes().data<char>() + std::exchange(offset, offset + bytes),
            static_cast<std::size_t>(bytes)};
  }

  FileView view_;
  std::string name_;
};

}  // namespace

Shelf::Shelf(const std::filesystem::path& file, bool check_bits) {
  const auto path = std::make_shared<const std::filesystem::path>(file);
  std::vector<Lemma> cited;
  try {
    ShelfReader in(file);
    label_ = in.label();
    while (sound_bytes_ = in.offset, !in.done()) {
      std::uint64_t claims = 0;
      const Part part = in.head(claims);
      largest_ = std::max<std::uint64_t>({largest_, part.size(), in.block(check_bits).size()});
      (part.lemma ? places_[*part.lemma] : tops_[claims]) = {path, sound_bytes_};
      cited.insert(cited.end(), part.given.begin(), part.given.end());
    }
  } catch (const BadFile&) {  // NOLINT(bugprone-empty-catch): what came before the damage stays.
  }
  closed_ = std::ranges::all_of(cited, [this](const Lemma& each) { return !!covering(each); });
}

std::optional<Lemma> Shelf::covering(const Lemma& lemma) const {
  const auto found = places_.lower_bound(lemma);
  if (found == places_.end() || !found->first.covers(lemma)) return std::nullopt;
  return found->first;
}

std::vector<Lemma> Shelf::lemmas() const {
  std::vector<Lemma> all;
  all.reserve(places_.size());
  for (const auto& [lemma, place] : places_) all.push_back(lemma);
  return all;
}

std::optional<Part> Shelf::read(const Lemma* lemma, std::uint64_t claims) const {
  if (lemma ? !places_.contains(*lemma) : !tops_.contains(claims)) return std::nullopt;
  const Place& place = lemma ? places_.at(*lemma) : tops_.at(claims);
  ShelfReader in(*place.file);
  in.offset = place.offset;
  Part part = in.head(claims);
  part.bytes = in.block(true);
  return part;
}

void Shelf::add(const Shelf& other) {
  places_.insert(other.places_.begin(), other.places_.end());
  largest_ = std::max(largest_, other.largest_);
}

ShelfDraft::ShelfDraft(const std::filesystem::path& path, bool first)
    : file_(path, true, first), earlier_(file_.draft(), true) {}

void ShelfDraft::start(const ShelfLabel& label) {
  if (earlier_.label() != label) earlier_ = {};
  has_parts_ = !earlier_.empty();
  file_.cut(earlier_.sound_bytes());
  if (earlier_.label()) return;
  ByteWriter fields;
  fields.put<std::uint64_t>(label.purpose);
  fields.put<std::uint8_t>(label.endgame_seeds);
  fields.put<std::uint8_t>(label.solitaire_seeds);
  fields.put<std::uint64_t>(label.room);
  std::string out = std::string(kShelfKind) + std::string(kShelfVersion);
  put_block(out, fields.bytes());
  file_.write(out);
}

void ShelfDraft::add(const Part& part, std::uint64_t claims) {
  ByteWriter head;
  head.put<std::uint64_t>(part.steps);
  head.put<std::uint8_t>(part.lemma.has_value());
  if (part.lemma) {
    put_lemma(head, *part.lemma);
  } else {
    head.put<std::uint64_t>(claims);
  }
  for (const Lemma& given : part.given) put_lemma(head, given);
  std::string out;
  put_block(out, head.bytes());
  put_block(out, part.bytes);
  file_.write(out);
  has_parts_ = true;
  if (clock_.seconds() >= kept_at_ + kSecondsBetweenSyncs) keep();
}

bool ShelfDraft::keep() {
  if (has_parts_) file_.preserve();
  kept_at_ = clock_.seconds();
  return has_parts_;
}

}  // namespace kalah::internal
