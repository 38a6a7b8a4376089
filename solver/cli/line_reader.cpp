#include "cli/line_reader.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "cli/signals.hpp"
#include "kalah/kalah.hpp"

namespace kalah::cli {
namespace {

using namespace std::string_view_literals;

[[noreturn]] void fail_to_read(const std::string& name) {
  const int cause = errno;
  throw Failure(fmt::format("cannot read {}: {}", name, std::generic_category().message(cause)));
}

/// Only ASCII and a few spaces mean anything to us, so surrogate pairs are not joined.
void append_utf8(std::string& text, char32_t unit) {
  if (unit > 0xffff) unit = 0xfffd;
  if (unit >= 0x800) text += static_cast<char>(0xe0 | unit >> 12);
  text += static_cast<char>(unit >= 0x800 ? 0x80 | (unit >> 6 & 0x3f) : 0xc0 | unit >> 6);
  text += static_cast<char>(0x80 | (unit & 0x3f));
}

}  // namespace

LineReader::LineReader(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_to_read(name_);
}

LineReader::~LineReader() { close(descriptor_); }

bool LineReader::fill(bool wait) {
  // A signal may go to another thread, so the wait is in short steps.
  pollfd input{.fd = descriptor_, .events = POLLIN, .revents = 0};
  while (poll(&input, 1, wait ? 100 : 0) <= 0) {
    if (!wait || interrupted()) return false;
  }
  std::array<char, 32 << 10> block;
  const ssize_t count = read(descriptor_, block.data(), block.size());
  if (count < 0 && errno != EINTR && errno != EAGAIN) fail_to_read(name_);
  drained_ = count == 0;
  bytes_.erase(0, std::exchange(at_, 0));
  if (count > 0) bytes_.append(block.data(), count);
  return !interrupted();
}

void LineReader::detect_encoding() {
  if (bytes_.starts_with("PK\3\4") || bytes_.starts_with("\xd0\xcf\x11\xe0")) {
    throw InputError(name_ + " is a workbook or an archive, not text: save it as CSV");
  }
  if (bytes_.starts_with("\x1f\x8b")) throw InputError(name_ + " is compressed: unpack it first");
  const std::string head = (bytes_ + "....").substr(0, 4);
  if (head == "\xff\xfe\0\0"sv || head == "\0\0\xfe\xff"sv) {
    unit_ = 4;
  } else {
    // Without a byte order mark, UTF-16 shows in the zero half of its first character.
    const bool marked = head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff");
    unit_ = marked || head[0] == 0 || head[1] == 0 ? 2 : 1;
  }
  big_endian_ = head[0] == 0 || head[0] == '\xfe';
}

char32_t LineReader::take_unit() {
  char32_t unit = 0;
  for (std::size_t i = 0; i < unit_; ++i) {
    unit = unit << 8 | static_cast<unsigned char>(bytes_[at_ + (big_endian_ ? i : unit_ - 1 - i)]);
  }
  at_ += unit_;
  return unit;
}

Line LineReader::give_up(std::string problem) {
  ended_ = true;
  return {.number = number_, .problem = std::move(problem) + "; the rest is not read"};
}

std::optional<Line> LineReader::next(bool wait) {
  constexpr std::size_t kEndless = 256 << 20;
  while (!ended_) {
    if (unit_ == 0 && (bytes_.size() >= 4 || drained_)) detect_encoding();
    if (unit_ == 0 || bytes_.size() - at_ < unit_) {
      if (!drained_) {
        if (!fill(wait)) break;
        continue;
      }
      if (at_ < bytes_.size()) return give_up("the file ends in the middle of a character");
      ended_ = true;
      if (length_ == 0 || length_ > kLongest) break;
      return Line{.number = number_, .text = std::move(text_)};
    }
    const char32_t unit = take_unit();
    if (std::exchange(after_return_, unit == '\r') && unit == '\n') continue;
    if (unit == 0 && number_ == 1) return give_up("a zero byte: this is not a text file");
    if (unit == '\n' || unit == '\r') {
      Line line{.number = number_++, .text = std::exchange(text_, {})};
      if (std::exchange(length_, 0) <= kLongest) return line;
    } else if (++length_ <= kLongest) {
      if (unit_ == 1 || unit < 0x80) {
        text_ += static_cast<char>(unit);
      } else {
        append_utf8(text_, unit);
      }
    } else if (length_ == kLongest + 1) {
      return Line{.number = number_,
                  .problem = fmt::format("the line is too long: the limit is {}", kLongest)};
    } else if (length_ > kEndless) {
      return give_up("the line does not end");
    }
  }
  return std::nullopt;
}

}  // namespace kalah::cli
