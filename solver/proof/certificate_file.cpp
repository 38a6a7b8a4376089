#include "proof/certificate_file.hpp"

#include <fmt/format.h>

#include "files/bytes.hpp"

namespace kalah::internal {
namespace {

std::string line(std::string_view name, const Lemma& lemma) {
  const std::string position = lemma.board.to_string();
  return fmt::format("{} {} {} {}\n", name, position.substr(0, position.rfind('/')),
                     lemma.prover_moves ? "mover" : "waiter", lemma.gain);
}

}  // namespace

std::string CertificateHeader::text() const {
  std::string lines =
      fmt::format("kalah certificate {}\nrules {}\nposition {}\nendgames {}\nsolitaire {}\n",
                  room ? 2 : 1, name(rules), position.to_string(), endgame_seeds, solitaire_seeds);
  if (room) lines += fmt::format("room {}\n", *room);
  if (pie) lines += pie == PieAfter::Turn ? "pie turn\n" : "pie move\n";
  for (const auto& [pit, bounds] : claims) {
    lines += fmt::format("{} {} {}\n", pit == 0 ? "value" : fmt::format("move {}", pit),
                         bounds.lower, bounds.upper);
  }
  return lines + "proof\n";
}

CertificateFile::CertificateFile(AtomicFile& file, const CertificateHeader& header)
    : file_(file), in_parts_(header.room.has_value()) {
  put_bytes(header.text());
}

void CertificateFile::add(Part part) {
  part.pad();
  steps_ += part.steps;
  if (in_parts_) {
    put_bytes(part.lemma ? line("lemma", *part.lemma) : "top\n");
    for (const Lemma& given : part.given) put_bytes(line("given", given));
    put_bytes(fmt::format("steps {} {}\n", part.steps, part.bytes.size()));
  }
  drain(part);
  if (!in_parts_) {
    put_number(steps_);
    put_number(hash_);
  }
  if (!part.lemma) file_.write(std::exchange(buffer_, {}));
}

void CertificateFile::put_bytes(std::string_view bytes) {
  constexpr std::size_t kBuffered = 64 << 10;
  for (const char byte : bytes) hash_ = (hash_ ^ static_cast<std::uint8_t>(byte)) * 0x100000001B3U;
  size_ += bytes.size();
  buffer_ += bytes;
  if (buffer_.size() >= kBuffered) file_.write(std::exchange(buffer_, {}));
}

void CertificateFile::put_number(std::uint64_t number) {
  ByteWriter field;
  field.put<std::uint64_t>(number);
  put_bytes(field.bytes());
}

}  // namespace kalah::internal
