// Reads a certificate (docs/formats.md) in one pass: its header, and then one part after another.
#pragma once

#include <bit>
#include <charconv>
#include <deque>
#include <map>
#include <optional>
#include <regex>
#include <sstream>

#include "game.hpp"

using std::string, std::to_string;

template <class... Words>
[[noreturn]] void refuse(const Words&... words) {
  std::ostringstream fault;
  fault.precision(12);
  (fault << ... << words);
  throw std::runtime_error(fault.str());
}

inline std::vector<string> split(const string& text, char separator = ',') {
  std::vector<string> parts(1);
  for (const char c : text) c == separator ? parts.emplace_back() : parts.back() += c;
  return parts;
}

inline std::int64_t number(const string& text, int least, std::int64_t most, const char* what) {
  std::int64_t n = 0;
  std::from_chars(text.data(), text.data() + text.size(), n);
  if (to_string(n) == text && least <= n && n <= most) return n;
  refuse(what, " must be a number from ", least, " to ", most, ", not '", text, "'");
}

// The gains that one part has shown or was given. It compares whole boards, never just hashes.
class Proven {
 public:
  static constexpr int kNone = -kMaxSeeds - 1;
  static double bytes(const Rows& rows, int seeds, std::size_t count) {
    return (2 * id_bytes(rows, seeds) + 3.0) * slots(count);
  }

  // For up to `count` boards, none with more than `seeds`.
  Proven(const Rows& rows, int seeds, std::size_t count)
      : rows_(rows), id_bytes_(id_bytes(rows, seeds)), marks_(slots(count)) {}

  struct Key {
    std::uint64_t mine, theirs;  // The rows' numbers.
    // Never 0. It names the prover, and has bits of the hash that spare most comparisons.
    std::uint8_t mark;
    std::size_t home;  // The first slot to try.
    // Byte i of both numbers.
    std::uint16_t pair(int i) const {
      return (mine >> 8 * i) % 256 + (theirs >> 8 * i) % 256 * 256;
    }
  };
  Key key(const Board& board, bool to_move) const {
    const std::uint64_t mine = rows_.id(board.mine), theirs = rows_.id(board.theirs);
    const std::uint64_t hash = (mine * kScatter + 2 * theirs + to_move) * kScatter >> 16;
    const std::size_t home = hash % marks_.size();
    __builtin_prefetch(&marks_[home]), __builtin_prefetch(&gains_[home]);
    __builtin_prefetch(ids_.data() + home * id_bytes_);
    return {mine, theirs, static_cast<std::uint8_t>(hash >> 42 << 2 | 2 | to_move), home};
  }

  // The most that is known for this board and prover, or else kNone.
  int find(const Key& key) const {
    const std::size_t at = place(key);
    return marks_[at] ? gains_[at] : kNone;
  }
  void add(const Key& key, int gain) {
    const std::size_t at = place(key);
    gains_[at] = marks_[at] ? std::max<int>(gains_[at], gain) : gain;
    marks_[at] = key.mark;
    for (int i = 0; i < id_bytes_; ++i) ids_[at * id_bytes_ + i] = key.pair(i);
  }

 private:
  static constexpr std::uint64_t kScatter = 0x9e3779b97f4a7c15;
  static std::size_t slots(std::size_t count) { return count + count / 5 + 1; }  // One stays free.
  static int id_bytes(const Rows& rows, int seeds) {
    return (std::bit_width(rows.up_to(seeds) - 1) + 7) / 8;
  }

  // The key's slot, or else a free one.
  std::size_t place(const Key& key) const {
    for (std::size_t at = key.home;; at = at + 1 < marks_.size() ? at + 1 : 0) {
      bool same = marks_[at] == key.mark;
      for (int i = 0; same && i < id_bytes_; ++i) same = ids_[at * id_bytes_ + i] == key.pair(i);
      if (same || marks_[at] == 0) return at;
    }
  }

  const Rows& rows_;
  int id_bytes_;
  std::vector<std::uint8_t> marks_;  // 0 in a free slot.
  std::vector<std::int16_t> gains_ = std::vector<std::int16_t>(marks_.size());
  std::vector<std::uint16_t> ids_ = std::vector<std::uint16_t>(marks_.size() * id_bytes_);
};

// A board, and whether the prover is to move on it.
using Situation = std::pair<Board, bool>;
using Lemma = std::pair<Situation, int>;  // The prover gains at least so much there.
using Bytes = std::deque<std::uint8_t>;   // A deque grows without a second copy of itself.

inline std::uint64_t bits(const Bytes& bytes, std::uint64_t at, int width) {
  std::uint64_t n = 0;
  for (int i = 0; i < width; ++i, ++at) n |= std::uint64_t(bytes[at / 8] >> at % 8 & 1) << i;
  return n;
}

struct Part {
  std::optional<Lemma> lemma;  // None in the last part, which proves the header's claims.
  std::uint64_t steps;
  Bytes proof;
  Proven proven;
  std::uint64_t fingerprint;  // Of the file up to its end.
};

class Certificate {
 public:
  struct Claim {
    int pit, lower, upper;  // The pit counts from 1, and is 0 for the position itself.
  };
  Game game;
  Rows rows{1};
  string position, pie;  // The latter is "turn", "move" or empty.
  Board board;
  std::array<int, 2> stores{};
  int endgames, solitaire;  // Cut down to the seeds of the first board, since none has more.
  std::vector<Claim> claims;
  bool in_parts, ended = false;     // Version 1 is read as a single part.
  std::uint64_t room, most_bytes;   // No part has more steps and givens, or more bytes.
  std::map<Situation, int> lemmas;  // What the parts read so far claim, whether it holds or not.

  // A fingerprint takes the bytes as a polynomial's coefficients, and `key` as its argument, modulo
  // a prime. Two files of up to n bytes have the same for at most n keys in 2^61.
  Certificate(std::istream& in, double memory, std::uint64_t key) : in_(in), key_(key) {
    for (const char c : string("kalah certificate ")) {
      if (!more() || byte() != c) refuse("this is not a kalah certificate");
    }
    const string version = line();
    in_parts = version == "2";
    if (!in_parts && version != "1")
      refuse("this checker reads versions 1 and 2, not '", version, "'");
    read_rules(words(line(), "rules", 1)[1]);
    read_position(position = words(line(), "position", 1)[1]);
    endgames = number(words(line(), "endgames", 1)[1], 0, kMaxSeeds, "endgames");
    solitaire = number(words(line(), "solitaire", 1)[1], 0, kMaxSeeds, "solitaire");
    if (solitaire > 0 && !game.has_solitaire) refuse("no solitaire bound under ", game.rules);
    endgames = std::min(endgames, board.total()), solitaire = std::min(solitaire, board.total());
    if (in_parts) room = most_bytes = number(words(line(), "room", 1)[1], 0, 1e12, "room");
    string text = line();
    if (in_parts && (text == "pie turn" || text == "pie move")) pie = text.substr(4), text = line();
    for (; claims.empty() || text != "proof"; text = line()) read_claim(text);
    if (!pie.empty() && (claims.size() > 1 || game.over(board))) {
      refuse("the pie rule needs a game that is not over, and no 'move' line");
    }
    if (!in_parts) read_only_part(memory);
  }

  // A part is given only what earlier ones claim. So if all hold, so does each claim, by induction.
  Part next_part() {
    ended = !in_parts;
    if (ended) return {{}, room, std::move(proof_), {rows, board.total(), room}, 0};
    string text = line();
    ended = text == "top";
    const auto lemma = ended ? std::nullopt : std::optional(read_lemma(text, "lemma"));
    std::map<Situation, int> given;
    std::uint64_t left = room;
    while ((text = line()).starts_with("given")) {
      const auto [situation, gain] = read_lemma(text, "given");
      const auto earlier = lemmas.find(situation);
      if (earlier == lemmas.end() || earlier->second < gain)
        refuse("no earlier part has the '", text, "'");
      if (left-- == 0) refuse("there is no room for the '", text, "'");
      keep_most(given, {situation, gain});
    }
    const auto sizes = words(text, "steps", 2);
    const std::uint64_t steps = number(sizes[1], 0, left, "the steps");
    Bytes proof;
    for (auto n = number(sizes[2], 0, room, "the bytes"); n > 0; --n) proof.push_back(byte());
    if (ended && more()) refuse("something follows the last part");
    if (lemma) keep_most(lemmas, *lemma);
    Proven proven(rows, board.total(), steps + given.size());
    for (const auto& [at, gain] : given) proven.add(proven.key(at.first, at.second), gain);
    return {lemma, steps, std::move(proof), std::move(proven), fingerprint_};
  }

 private:
  static constexpr std::uint64_t kFnvBasis = 0xcbf29ce484222325, kFnvPrime = 0x100000001b3;
  static constexpr std::uint64_t kPrime = (1ULL << 61) - 1;

  static void keep_most(std::map<Situation, int>& all, const Lemma& lemma) {
    int& most = all.insert(lemma).first->second;
    most = std::max(most, lemma.second);
  }

  bool more() { return in_.peek() >= 0; }
  int byte() {
    const int c = in_.get();
    if (c < 0) refuse("the file is cut short");
    hashes_[bytes_read_++ % hashes_.size()] = hash_;
    hash_ = (hash_ ^ c) * kFnvPrime;
    fingerprint_ = (__uint128_t{fingerprint_} * key_ + c + 1) % kPrime;
    return c;
  }
  string line() {
    for (string text;;) {
      const int c = byte();
      if (c == '\n') return text;
      if (c == '\r') refuse("a line ends in CR: the file was copied as text, not as binary");
      if (c < ' ' || c > '~' || text.size() > 200) refuse("a line is garbled: '", text, "'");
      text += static_cast<char>(c);
    }
  }

  static std::vector<string> words(const string& text, const char* name, std::size_t count) {
    if (auto all = split(text, ' '); all[0] == name && all.size() == count + 1) return all;
    refuse("expected a '", name, "' line, not '", text, "'");
  }

  void read_rules(const string& name) {
    const std::regex form(
        R"(((standard|empty-capture)(\+relay)?|no-capture|avalanche)(\+skip-origin)?)"
        R"((\+seed-stays)?(\+play-on)?(\+emptier-takes|\+leftovers-void)?)");
    game = {name};
    if (!std::regex_match(name, form) || (game.seed_stays && !game.has("standard"))) {
      refuse("'", name, "' is no counter-clockwise rule set");
    }
  }

  static Board read_board(const string& first, const string& second, int pits, int most_seeds) {
    const auto mine = split(first), theirs = split(second);
    if (std::ssize(mine) != pits || std::ssize(theirs) != pits) {
      refuse("expected equal rows of ", pits, " pits, not '", first, '/', second, "'");
    }
    Board board;
    int total = 0;
    for (int pit = 0; pit < pits; ++pit) {
      total += board.mine[pit] = number(mine[pit], 0, kMaxSeeds, "a pit");
      total += board.theirs[pit] = number(theirs[pit], 0, kMaxSeeds, "a pit");
    }
    if (total > most_seeds) refuse("the pits hold more than ", most_seeds, " seeds");
    return board;
  }

  void read_position(const string& text) {
    const auto all = split(text, '/'), both = split(all.back());
    const int pits = split(all[0]).size();
    if (all.size() != 3 || both.size() != 2 || pits > kMaxPits) {
      refuse("a position has two rows and the stores, with 1 to 10 pits, unlike '", text, "'");
    }
    game.lay_out(pits);
    rows = Rows(pits);
    board = read_board(all[0], all[1], pits, kMaxSeeds);
    for (const int side : {0, 1}) stores[side] = number(both[side], 0, kMaxSeeds, "a store");
  }

  void read_claim(const string& text) {
    const auto all = claims.empty() ? words(text, "value", 2) : words(text, "move", 3);
    const int pit = claims.empty() ? 0 : number(all[1], claims.back().pit + 1, game.pits, "a move");
    if (pit && (game.over(board) || !board.mine[pit - 1])) refuse("move ", pit, " is not legal");
    const int lower = number(all[all.size() - 2], -kMaxSeeds, kMaxSeeds, "a lower bound");
    const int upper = number(all.back(), lower, kMaxSeeds, "an upper bound");
    claims.push_back({pit, lower, upper});
  }

  Lemma read_lemma(const string& text, const char* name) const {
    const auto all = words(text, name, 3), sides = split(all[1], '/');
    if (sides.size() != 2 || (all[2] != "mover" && all[2] != "waiter")) {
      refuse("expected two rows and then 'mover' or 'waiter' in '", text, "'");
    }
    const int gain = number(all[3], -kMaxSeeds, kMaxSeeds, "a gain");
    return {{read_board(sides[0], sides[1], game.pits, board.total()), all[2] == "mover"}, gain};
  }

  void read_only_part(double memory) {
    for (; more(); proof_.push_back(byte())) {
      if (bytes_read_ >= memory) refuse("the file alone is larger than --memory allows");
    }
    if (proof_.size() < 16) refuse("the file is cut short");
    most_bytes = proof_.size() - 16, room = bits(proof_, 8 * most_bytes, 64);
    if (room > 8 * most_bytes) refuse("the file is cut, or cannot hold ", room, " steps");
    if (bits(proof_, 8 * most_bytes + 64, 64) != hashes_[bytes_read_ % hashes_.size()]) {
      refuse("the hash shows that the file was altered");
    }
    proof_.resize(most_bytes);
  }

  std::istream& in_;
  std::uint64_t key_, fingerprint_ = 0;
  Bytes proof_;  // Of version 1, whose count of steps comes last.
  std::uint64_t bytes_read_ = 0, hash_ = kFnvBasis;
  std::array<std::uint64_t, 8> hashes_{};  // What the hash was before each of the last 8 bytes.
};
