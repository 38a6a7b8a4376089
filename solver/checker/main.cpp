// kalah-check confirms the claims of a certificate (docs/formats.md) by replaying its proof. It
// shares no code with the solver. To build it:  g++ -std=c++20 -O3 -fopenmp main.cpp -o kalah-check
#include <bit>
#include <cmath>
#include <deque>
#include <fstream>
#include <regex>
#include <sstream>

#include "game.hpp"

using std::string, std::to_string;
constexpr std::uint64_t kFnvBasis = 0xcbf29ce484222325, kFnvPrime = 0x100000001b3;

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  std::ostringstream fault;
  fault.precision(12);
  (fault << ... << parts);
  throw std::runtime_error(fault.str());
}

std::vector<string> split(const string& text, char separator = ',') {
  std::vector<string> parts(1);
  for (const char c : text) c == separator ? parts.emplace_back() : parts.back() += c;
  return parts;
}

int number(const string& text, int least, int most, const char* what) {
  for (int n = least; n <= most; ++n) {
    if (to_string(n) == text) return n;
  }
  refuse(what, " must be a number from ", least, " to ", most, ", not '", text, "'");
}

string spell(const Board& board, int pits) {
  string text;
  for (const Row& row : {board.mine, board.theirs}) {
    for (int pit = 0; pit < pits; ++pit) text += (pit ? ',' : '/') + to_string(row[pit]);
  }
  return text.substr(1);
}

struct Certificate {
  struct Claim {
    int pit, lower, upper;  // The pit counts from 1, and is 0 for the position itself.
  };
  Game game;
  string position;
  Board board;
  std::array<int, 2> stores{};
  int endgames, solitaire;  // Cut down to the seeds of the first board, since none has more.
  std::vector<Claim> claims;
  std::deque<std::uint8_t> bytes;  // The whole file. A deque grows without a second copy of itself.
  std::uint64_t first_bit, end_bit, steps;

  Certificate(std::istream& in, double memory) {
    const auto read = [&] { return in.peek() >= 0 && (bytes.push_back(in.get()), true); };
    const auto line = [&] {
      for (string text; read(); text += static_cast<char>(bytes.back())) {
        const int c = bytes.back();
        if (c == '\n') return text;
        if (c == '\r') refuse("a line ends in CR: the file was copied as text, not as binary");
        if (c < ' ' || c > '~' || text.size() > 200) refuse("the header is garbled: '", text, "'");
      }
      refuse("the file is cut short");
    };
    for (const std::uint8_t c : string("kalah certificate ")) {
      if (!read() || bytes.back() != c) refuse("this is not a kalah certificate");
    }
    if (const string is = line(); is != "1") refuse("this checker reads version 1, not '", is, "'");
    read_rules(words(line(), "rules", 1)[1]);
    read_position(position = words(line(), "position", 1)[1]);
    endgames = number(words(line(), "endgames", 1)[1], 0, kMaxSeeds, "endgames");
    solitaire = number(words(line(), "solitaire", 1)[1], 0, kMaxSeeds, "solitaire");
    if (solitaire > 0 && !game.has_solitaire) refuse("no solitaire bound under ", game.rules);
    endgames = std::min(endgames, board.total()), solitaire = std::min(solitaire, board.total());
    for (string text = line(); claims.empty() || text != "proof"; text = line()) read_claim(text);
    first_bit = 8 * bytes.size();
    while (read()) {
      if (bytes.size() > memory) refuse("the file alone is larger than --memory allows");
    }
    if (8 * bytes.size() < first_bit + 128) refuse("the file is cut short");
    end_bit = 8 * bytes.size() - 128, steps = bits(end_bit, 64);
    if (steps > end_bit - first_bit) refuse("the file is cut, or cannot hold ", steps, " steps");
  }

  std::uint64_t bits(std::uint64_t at, int width) const {
    std::uint64_t n = 0;
    for (int i = 0; i < width; ++i, ++at) n |= std::uint64_t(bytes[at / 8] >> at % 8 & 1) << i;
    return n;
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

  void read_position(const string& text) {
    const auto parts = split(text, '/');
    if (parts.size() != 3) refuse("a position has two rows and the stores, unlike '", text, "'");
    const auto mine = split(parts[0]), theirs = split(parts[1]), both = split(parts[2]);
    if (mine.size() != theirs.size() || mine.size() > kMaxPits || both.size() != 2) {
      refuse("a position has equal rows of 1 to 10 pits and two stores, unlike '", text, "'");
    }
    game.pits = mine.size();
    for (int pit = 0; pit < game.pits; ++pit) {
      board.mine[pit] = number(mine[pit], 0, kMaxSeeds, "a pit");
      board.theirs[pit] = number(theirs[pit], 0, kMaxSeeds, "a pit");
    }
    for (const int side : {0, 1}) stores[side] = number(both[side], 0, kMaxSeeds, "a store");
    if (board.total() > kMaxSeeds) refuse("the pits hold more than 255 seeds");
  }

  void read_claim(const string& text) {
    const auto all = claims.empty() ? words(text, "value", 2) : words(text, "move", 3);
    const int pit = claims.empty() ? 0 : number(all[1], claims.back().pit + 1, game.pits, "a move");
    if (pit && (game.over(board) || !board.mine[pit - 1])) refuse("move ", pit, " is not legal");
    const int lower = number(all[all.size() - 2], -kMaxSeeds, kMaxSeeds, "a lower bound");
    claims.push_back({pit, lower, number(all.back(), lower, kMaxSeeds, "an upper bound")});
  }
};

struct Replay {
  static constexpr std::int16_t kNone = INT16_MIN;
  static std::size_t slots(std::size_t steps) { return steps + steps / 5 + 1; }  // One stays free.
  // The bytes that hold the number of any row in the proof, for none has more than all the seeds.
  static int row_bytes(const Certificate& file) {
    return (std::bit_width(Rows(file.game.pits).up_to(file.board.total()) - 1) + 7) / 8;
  }

  const Certificate& file;
  const Game& game = file.game;
  const Rows rows{game.pits};
  const int id_bytes = row_bytes(file);
  // A hash table of the steps that have returned. It compares whole boards, never just hashes.
  std::vector<std::int16_t> gains = std::vector(slots(file.steps), kNone);
  string keys = string(gains.size() * (2 * id_bytes + 1), 0);
  Floor floor{game, file.solitaire};
  Endgames endgames{game, file.endgames};
  std::uint64_t at = file.first_bit, steps = 0;
  string statement{};       // For a fault's message: what is being shown,
  std::vector<int> path{};  // and the pits that led here.

  // The most that a step has returned for this board and prover, or else kNone.
  std::int16_t& proven(const Board& board, bool to_move) {
    string key(1, to_move ? 1 : 0);
    for (const std::size_t id : {rows.id(board.mine), rows.id(board.theirs)}) {
      for (int byte = 0; byte < id_bytes; ++byte) key += static_cast<char>(id >> 8 * byte);
    }
    for (std::size_t i = std::hash<string>{}(key) % gains.size();; i = (i + 1) % gains.size()) {
      if (gains[i] == kNone) key.copy(&keys[i * key.size()], key.size());
      if (keys.compare(i * key.size(), key.size(), key) == 0) return gains[i];
    }
  }

  // Returns a gain of at least `target` that the prover is sure of, or throws. The four cases are
  // those of the format. `to_move` says whether the prover is to move.
  int show(const Board& board, bool to_move, int target) {
    const auto need = [&](bool holds, const char* fault) {
      if (!holds) fail(fault, board, to_move, target);
    };
    const auto read = [&](int width) {
      need((at += width) <= file.end_bit, "the bits run out");
      return static_cast<int>(file.bits(at - width, width));
    };
    const int sign = to_move ? 1 : -1, total = board.total();
    if (game.over(board) || total <= file.endgames) {  // 1. Perfect play.
      const int gain = sign * (game.over(board) ? game.end_gain(board) : endgames.gain(board));
      need(gain >= target, "perfect play gives too little");
      return gain;
    }
    const int sure = floor.gain(to_move ? board.mine : board.theirs, total);  // 2. The floor.
    if (sure >= target) return sure;
    if (read(1) == 0) {  // 3. An earlier step.
      const int gain = proven(board, to_move);
      need(gain != kNone, "no earlier step has this board");
      need(gain >= target, "the earlier step gives too little");
      return gain;
    }
    need(++steps <= file.steps, "the proof has more steps than the file says");  // 4. A step.
    if (steps % (1 << 20) == 0) progress("proof steps", steps, file.steps);
    const int legal = board.mine.size() - std::ranges::count(board.mine, 0);
    const int choice = to_move ? read(std::bit_width(legal - 1U)) : 0;
    need(choice < legal, "the chosen move does not exist");
    int least = kMaxSeeds;
    for (int pit = 0, lower = 0; pit < game.pits; ++pit) {
      if (board.mine[pit] == 0 || (to_move && lower++ != choice)) continue;
      const Move move = game.play(board, pit);
      const int stored = sign * move.stored;
      path.push_back(pit + 1);
      least = std::min(least, stored + show(move.next(), to_move == move.again, target - stored));
      path.pop_back();
    }
    std::int16_t& most = proven(board, to_move);
    most = std::max<int>(most, least);
    return least;
  }

  [[noreturn]] void fail(const char* fault, const Board& board, bool to_move, int target) const {
    string pits = path.empty() ? "" : "\n  following the pits";
    for (const int pit : path) pits += ' ' + to_string(pit);
    refuse(fault, "\n  in ", statement, ", after ", at - file.first_bit, " bits of the proof", pits,
           "\n  on the board ", spell(board, game.pits), ", where the player ",
           to_move ? "" : "not ", "to move has to gain ", target);
  }
};

// Returns the report if every claim holds, and throws the first fault otherwise.
string check(const Certificate& file, double memory) {
  const Game& game = file.game;
  const Rows rows(game.pits);
  const double steps = (2.0 * Replay::row_bytes(file) + 3) * Replay::slots(file.steps);
  const double bytes = Endgames::bytes(rows, file.endgames) + rows.up_to(file.solitaire) + steps +
                       1.1 * file.bytes.size();
  const double mib = std::ceil(bytes / (1 << 20)) + 16;  // 16 for the program and its stacks.
  if (mib * (1 << 20) > memory) refuse("checking this needs --memory ", mib, 'M');

  Replay replay{file};
  std::ostringstream words, verified;
  words << "Replayed " << file.steps << " steps under the rules " << game.rules
        << ".\nFor the player to move in " << file.position << ":\n";
  for (const auto [pit, lower, upper] : file.claims) {
    // A claim on the position itself is one on a move that changes nothing and earns another.
    Move move = pit ? game.play(file.board, pit - 1) : Move{file.board, 0, 0, true};
    int own = file.stores[0] + move.stored, other = file.stores[1];
    if (pit && game.over(move.next())) {
      own += game.leftovers(move.mine, move.theirs);
      other += game.leftovers(move.theirs, move.mine);
      move.mine = move.theirs = {};
    }
    const string name = pit ? "the value of pit " + to_string(pit) : "the value";
    replay.statement = "the lower bound on " + name;
    replay.show(move.next(), move.again, lower - (own - other));
    replay.statement = "the upper bound on " + name;
    replay.show(move.next(), !move.again, -upper - (other - own));

    words << "  " << name << " is "
          << (lower == upper ? "exactly " : "from " + to_string(lower) + " to ") << upper << '\n';
    verified << "verified " << game.rules << ' ' << spell(move.next(), game.pits) << '/';
    if (move.again) verified << own << ',' << other << ' ' << lower << ' ' << upper << '\n';
    if (!move.again) verified << other << ',' << own << ' ' << -upper << ' ' << -lower << '\n';
  }
  if (replay.steps < file.steps) refuse("the proof has ", replay.steps, " steps, not ", file.steps);
  const std::uint64_t left = file.end_bit - replay.at;
  if (left >= 8 || file.bits(replay.at, left) != 0) refuse("bits are left after the last claim");
  std::uint64_t hash = kFnvBasis;
  for (auto i = file.bytes.begin(); i != file.bytes.end() - 8; ++i) hash = (hash ^ *i) * kFnvPrime;
  if (hash != file.bits(file.end_bit + 64, 64)) refuse("the hash shows that the file was altered");
  return words.str() + verified.str();
}

// The bytes in a size such as 500M or 1.5GiB, or 0 if it is none. The cap keeps every index small.
double parse_size(const string& text) {
  const std::regex form("([0-9.]+) ?([KMGT]?)(i?B)?", std::regex::icase);
  std::smatch parts;
  if (!std::regex_match(text, parts, form)) return 0;
  const int power = parts[2].length() ? 1 + string("KMGT").find(std::toupper(*parts[2].first)) : 0;
  return std::min(std::ldexp(std::strtod(text.c_str(), nullptr), 10 * power), double(SIZE_MAX / 4));
}

constexpr const char* kUsage = R"(usage: kalah-check [--memory SIZE] FILE
Replays the proof in a Kalah certificate. FILE may be - for standard input. SIZE is the most
memory to use, such as 500M (default 18G). If every claim holds, the output ends with a line
"verified RULES POSITION LOWER UPPER" for each. Exit status: 0 then, 1 if not, 2 on bad usage.
)";

int main(int argc, char** argv) try {
  std::vector<string> args(argv + 1, argv + argc);
  if (args.size() == 1 && (args[0] == "--help" || args[0] == "-h")) return std::cout << kUsage, 0;
  string size = "18G";
  if (const auto flag = std::ranges::find(args, "--memory"); args.end() - flag >= 2) {
    size = flag[1];
    args.erase(flag, flag + 2);
  }
  const double memory = parse_size(size);
  if (memory == 0) return std::cerr << "kalah-check: '" << size << "' is no size\n" << kUsage, 2;
  if (args.size() != 1 || (args[0][0] == '-' && args[0] != "-")) return std::cerr << kUsage, 2;
  std::ios::sync_with_stdio(false);
  std::ifstream file;
  if (args[0] != "-") file.open(args[0], std::ios::binary);
  if (!file) refuse("cannot open ", args[0]);
  std::cout << check({args[0] == "-" ? std::cin : file, memory}, memory) << std::flush;
  if (!std::cout) refuse("cannot write the verdict");
} catch (const std::bad_alloc&) {
  return std::cerr << "kalah-check: not confirmed: this machine has too little memory\n", 1;
} catch (const std::exception& fault) {
  return std::cerr << "kalah-check: not confirmed: " << fault.what() << '\n', 1;
}
