#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace kalah::internal {

/// Lines from a terminal, pipe or socket, in bounded time and memory whatever arrives.
class LineReader {
 public:
  struct Line {
    std::string text{};     ///< Without its LF or CRLF.
    bool too_long = false;  ///< Then `text` is empty.
    bool complete = true;   ///< False if the input ended in place of the line's end.
  };

  LineReader(int descriptor, std::size_t longest) : descriptor_(descriptor), longest_(longest) {}

  /// The next line, if it is there within about `patience`.
  std::optional<Line> next(std::chrono::milliseconds patience);
  /// The input has ended or failed, and every line has been taken.
  bool ended() const { return closed_ && buffer_.empty(); }

 private:
  void fill(std::chrono::milliseconds patience);

  int descriptor_;
  std::size_t longest_;
  std::string buffer_;
  bool skipping_ = false;
  bool closed_ = false;
};

}  // namespace kalah::internal
