#include "play/line_reader.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

namespace kalah::internal {

void LineReader::fill(std::chrono::milliseconds patience) {
  pollfd waiting{descriptor_, POLLIN, 0};
  if (poll(&waiting, 1, static_cast<int>(patience.count())) <= 0) return;
  std::array<char, 4096> bytes;
  const ssize_t count = read(descriptor_, bytes.data(), bytes.size());
  if (count > 0) buffer_.append(bytes.data(), count);
  closed_ = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
}

std::optional<LineReader::Line> LineReader::next(std::chrono::milliseconds patience) {
  if (!closed_ && buffer_.find('\n') == std::string::npos) fill(patience);
  const std::size_t end = buffer_.find('\n');
  const bool complete = end != std::string::npos;
  if (!complete && (!closed_ || buffer_.empty())) {
    if (buffer_.size() > longest_ + 1) {
      skipping_ = true;
      buffer_.clear();
    }
    return std::nullopt;
  }
  Line line{.text = buffer_.substr(0, end), .complete = complete};
  buffer_.erase(0, complete ? end + 1 : end);
  if (line.text.ends_with('\r')) line.text.pop_back();
  line.too_long = std::exchange(skipping_, false) || line.text.size() > longest_;
  if (line.too_long) line.text.clear();
  return line;
}

}  // namespace kalah::internal
