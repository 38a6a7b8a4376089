// kalah-check confirms the claims of a certificate (docs/formats.md) by replaying its proof. It
// shares no code with the solver. To build it:  g++ -std=c++20 -O3 -fopenmp main.cpp -o kalah-check
#include <cmath>
#include <fstream>
#include <iostream>
#include <mutex>
#include <random>
#include <set>

#include "certificate.hpp"

string spell(const Board& board, int pits) {
  string text;
  for (const Row& row : {board.mine, board.theirs}) {
    for (int pit = 0; pit < pits; ++pit) text += (pit ? ',' : '/') + to_string(row[pit]);
  }
  return text.substr(1);
}

// Replays one part. All that it shares with others is constant.
struct Replay {
  const Certificate& file;
  const Floor& floor;
  const Endgames& endgames;
  Part part;
  const Game& game = file.game;
  std::uint64_t at = 0, steps = 0;
  string statement = "its lemma";  // For a fault's message: what is being shown,
  std::vector<int> path{};         // and the pits that led here.

  // The player whose gain is in question is the prover. `to_move` says whether that is the mover.
  struct Goal {
    const Board& board;
    bool to_move;
    int target;
  };

  // Returns what the part has confirmed of the header's claims, or throws.
  string run() {
    string report;
    if (part.lemma) {
      show({part.lemma->first.first, part.lemma->first.second, part.lemma->second});
    } else {
      report = show_claims();
    }
    if (steps < part.steps) refuse("the proof has ", steps, " steps, not ", part.steps);
    const std::uint64_t left = 8 * part.proof.size() - at;
    if (left >= 8 || bits(part.proof, at, left) != 0) refuse("bits are left after the last claim");
    return report;
  }

  string show_claims() {
    const string rules = game.rules + (file.pie.empty() ? "" : "+pie-" + file.pie);
    std::ostringstream words, verified;
    words << " under the rules " << rules << ".\nFor the player to move in " << file.position
          << ":\n";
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
      for (const bool first : {true, false}) {
        statement = (first ? "the lower bound on " : "the upper bound on ") + name;
        const int target = first ? lower : -upper, lead = own - other;
        if (file.pie.empty()) {
          show({move.next(), first == move.again, target - (first ? lead : -lead)});
        } else {
          show_opening({file.board, first, target}, lead);
        }
      }
      words << "  " << name << " is "
            << (lower == upper ? "exactly " : "from " + to_string(lower) + " to ") << upper << '\n';
      verified << "verified " << rules << ' ' << spell(move.next(), game.pits) << '/';
      if (move.again) verified << own << ',' << other << ' ' << lower << ' ' << upper << '\n';
      if (!move.again) verified << other << ',' << own << ' ' << -upper << ' ' << -lower << '\n';
    }
    return words.str() + verified.str();
  }

  // Returns a gain of at least the target that the prover is sure of, or throws. The four cases are
  // those of the format.
  int show(const Goal& goal) {
    const auto& [board, to_move, target] = goal;
    const int sign = to_move ? 1 : -1, total = board.total();
    if (game.over(board) || total <= file.endgames) {  // 1. Perfect play.
      const int gain = sign * (game.over(board) ? game.end_gain(board) : endgames.gain(board));
      if (gain < target) fail("perfect play gives too little", goal);
      return gain;
    }
    const int sure = floor.gain(to_move ? board.mine : board.theirs, total);  // 2. The floor.
    if (sure >= target) return sure;
    const Proven::Key key = part.proven.key(board, to_move);
    if (read(1, goal) == 0) {  // 3. An earlier step.
      const int gain = part.proven.find(key);
      if (gain == Proven::kNone) fail("no earlier step has this board", goal);
      if (gain < target) fail("the earlier step gives too little", goal);
      return gain;
    }
    if (++steps > part.steps) fail("the proof has more steps than the file says", goal);  // 4.
    if (steps % (1 << 20) == 0) progress("proof steps", steps, part.steps);
    int least = kMaxSeeds;
    follow_moves(goal, [&](const Move& move) {
      const int stored = sign * move.stored;
      const int gain = show({move.next(), goal.to_move == move.again, goal.target - stored});
      least = std::min(least, stored + gain);
    });
    part.proven.add(key, least);
    return least;
  }

  // Under the pie rule. The target is for the whole game, and `lead` is that of the opener's store.
  void show_opening(const Goal& goal, int lead) {
    follow_moves(goal, [&](Move move) {
      move.again = move.again && file.pie == "turn";
      const Board next = move.next();
      const int ahead = lead + move.stored;
      if (move.again && !game.over(next))
        return show_opening({next, goal.to_move, goal.target}, ahead);
      const bool opener = goal.to_move, swaps = !opener && read(1, goal) == 1;
      if (opener || swaps) show({next, move.again, goal.target - ahead});
      if (opener || !swaps) show({next, !move.again, goal.target + ahead});
    });
  }

  // The move that the proof chooses if the prover is to move, and otherwise all.
  template <class Follow>
  void follow_moves(const Goal& goal, const Follow& follow) {
    const int legal = goal.board.mine.size() - std::ranges::count(goal.board.mine, 0);
    const int choice = goal.to_move ? read(std::bit_width(legal - 1U), goal) : 0;
    if (choice >= legal) fail("the chosen move does not exist", goal);
    for (int pit = 0, lower = 0; pit < game.pits; ++pit) {
      if (goal.board.mine[pit] == 0 || (goal.to_move && lower++ != choice)) continue;
      path.push_back(pit + 1);
      follow(game.play(goal.board, pit));
      path.pop_back();
    }
  }

  int read(int width, const Goal& goal) {
    if ((at += width) > 8 * part.proof.size()) fail("the bits run out", goal);
    return static_cast<int>(bits(part.proof, at - width, width));
  }

  [[noreturn]] void fail(const char* fault, const Goal& goal) const {
    string pits = path.empty() ? "" : "\n  following the pits";
    for (const int pit : path) pits += ' ' + to_string(pit);
    refuse(fault, "\n  in ", statement, ", after ", at, " bits of the proof", pits,
           "\n  on the board ", spell(goal.board, game.pits), ", where the player ",
           goal.to_move ? "" : "not ", "to move has to gain ", goal.target);
  }
};

// What it takes to replay so many parts at once. Lemmas take 5 MiB for each 2^15, and 16 more are
// for the program, its stacks and the odd lemmas.
double mebibytes(const Certificate& file, int parts) {
  const double tables = Endgames::bytes(file.rows, file.endgames) + file.rows.up_to(file.solitaire);
  const double each =
      Proven::bytes(file.rows, file.board.total(), file.room) + 1.1 * file.most_bytes;
  return std::ceil((tables + parts * each) / (1 << 20)) + 5 * (file.lemmas.size() >> 15) + 16;
}

string cause(const std::exception& fault) {
  const bool no_memory = dynamic_cast<const std::bad_alloc*>(&fault) != nullptr;
  return no_memory ? "this machine has too little memory" : fault.what();
}

// The lemmas that held in runs with this journal, by their fingerprints. They are taken on trust.
struct Journal {
  std::uint64_t key = 0;  // Drawn at random, so that no certificate can be made to suit it.
  std::set<string> held;
  std::ofstream out;

  void open(const string& name) {
    const string title = "kalah-check journal, key ";
    std::random_device random;
    string first = title + to_string(std::uniform_int_distribution<std::int64_t>(2)(random));
    std::ifstream in(name);
    if (in.peek() >= 0) getline(in, first);
    if (!first.starts_with(title)) refuse(name, " is no journal of kalah-check");
    key = number(first.substr(title.size()), 2, INT64_MAX, "the journal's key");
    for (string line; getline(in, line);) held.insert(line);
    out.open(name, std::ios::app);
    if (!out) refuse("cannot write ", name);
    add(first);  // This also spoils a last line that was cut short.
  }
  void add(const string& line) {
    if (!(out << line << '\n' << std::flush)) refuse("cannot write the journal");
  }
};

// Returns the report if every part holds, and throws the first fault otherwise.
string check(std::istream& in, double memory, Journal& journal) {
  Certificate file(in, memory, journal.key);
  const auto fits = [&](int parts) { return mebibytes(file, parts) * (1 << 20) <= memory; };
  const auto require_memory = [&] {
    if (!fits(1)) refuse("checking this needs --memory ", mebibytes(file, 1), 'M');
  };
  require_memory();
  const Floor floor(file.game, file.solitaire);
  const Endgames endgames(file.game, file.endgames);

  std::mutex mutex;  // Guards the file's reading, and these:
  std::uint64_t parts = 0, steps = 0, trusted = 0;
  int running = 0;
  std::map<std::uint64_t, string> faults;
  string report;
#pragma omp parallel if (file.in_parts)
  for (std::unique_lock lock(mutex); !file.ended && faults.empty();) {
    const std::uint64_t number = parts + 1;
    try {
      if (running > 0 && !fits(running + 1)) break;  // The running threads go on without this one.
      require_memory();
      Replay replay{file, floor, endgames, file.next_part()};
      progress("parts read", ++parts);
      const string name = to_string(replay.part.fingerprint);
      if (replay.part.lemma && journal.held.contains(name)) {
        ++trusted;
        continue;
      }
      ++running, steps += replay.part.steps;
      lock.unlock();
      const string confirmed = replay.run();
      lock.lock();
      --running, report += confirmed;
      if (journal.out.is_open()) journal.add(name);
    } catch (const std::exception& fault) {
      if (!lock) lock.lock();
      faults[number] = (file.in_parts ? "part " + to_string(number) + ": " : "") + cause(fault);
    }
  }
  if (!faults.empty()) refuse(faults.begin()->second);
  string pieces = parts > 1 ? " in " + to_string(parts) + " parts" : "";
  if (trusted > 0) pieces += ", less the " + to_string(trusted) + " that the journal vouches for,";
  return "Replayed " + to_string(steps) + " steps" + pieces + report;
}

// The bytes in a size such as 500M or 1.5GiB, or 0 if it is none. The cap keeps every index small.
double parse_size(const string& text) {
  const std::regex form("([0-9.]+) ?([KMGT]?)(i?B)?", std::regex::icase);
  std::smatch parts;
  if (!std::regex_match(text, parts, form)) return 0;
  const int power = parts[2].length() ? 1 + string("KMGT").find(std::toupper(*parts[2].first)) : 0;
  return std::min(std::ldexp(std::strtod(text.c_str(), nullptr), 10 * power), double(SIZE_MAX / 4));
}

constexpr const char* kUsage = R"(usage: kalah-check [--memory SIZE] [--journal NOTES] FILE
Replays the proof in a Kalah certificate. FILE may be - for standard input. SIZE is the most
memory to use, such as 500M (default 18G). The file NOTES records the parts that hold, and a later
run takes those on trust. If every claim holds, the output ends with a line
"verified RULES POSITION LOWER UPPER" for each. Exit status: 0 then, 1 if not, 2 on bad usage.
)";

int main(int argc, char** argv) try {
  std::vector<string> args(argv + 1, argv + argc);
  if (args.size() == 1 && (args[0] == "--help" || args[0] == "-h")) return std::cout << kUsage, 0;
  const auto option = [&](const char* name, string value) {
    if (const auto flag = std::ranges::find(args, name); args.end() - flag >= 2) {
      value = flag[1];
      args.erase(flag, flag + 2);
    }
    return value;
  };
  const string size = option("--memory", "18G"), notes = option("--journal", "");
  const double memory = parse_size(size);
  if (memory == 0) return std::cerr << "kalah-check: '" << size << "' is no size\n" << kUsage, 2;
  if (args.size() != 1 || (args[0][0] == '-' && args[0] != "-")) return std::cerr << kUsage, 2;
  std::ios::sync_with_stdio(false);
  std::ifstream file;
  if (args[0] != "-") file.open(args[0], std::ios::binary);
  if (!file) refuse("cannot open ", args[0]);
  Journal journal;
  if (!notes.empty()) journal.open(notes);
  std::cout << check(args[0] == "-" ? std::cin : file, memory, journal) << std::flush;
  if (!std::cout) refuse("cannot write the verdict");
} catch (const std::exception& fault) {
  return std::cerr << "kalah-check: not confirmed: " << cause(fault) << '\n', 1;
}
