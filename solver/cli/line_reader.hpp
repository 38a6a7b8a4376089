// The lines of a text file or pipe, in any usual encoding and with any line ending.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace kalah::cli {

struct Line {
  std::uint64_t number = 0;
  std::string text{};     ///< In UTF-8 or the file's own 8-bit encoding.
  std::string problem{};  ///< Why there is no text, if there is none.
};

class LineReader {
 public:
  static constexpr std::size_t kLongest = 64 << 10;

  /// `-` is standard input. Throws Failure.
  explicit LineReader(const std::filesystem::path& path);
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  ~LineReader();

  /// Nothing at the end, after a signal, or, unless `wait`, if no whole line has arrived yet.
  std::optional<Line> next(bool wait);
  bool ended() const { return ended_; }
  const std::string& name() const { return name_; }

 private:
  bool fill(bool wait);
  void detect_encoding();
  char32_t take_unit();
  Line give_up(std::string problem);

  std::string name_;
  int descriptor_;
  std::string bytes_;
  std::size_t at_ = 0;
  std::size_t unit_ = 0;  // Bytes in a code unit; 0 until the first bytes have been seen.
  bool big_endian_ = false;
  bool drained_ = false;
  bool ended_ = false;
  bool after_return_ = false;
  std::uint64_t number_ = 1;
  std::size_t length_ = 0;  // Of the current line, which `text_` holds only while it is short.
  std::string text_;
};

}  // namespace kalah::cli
