// Solves one start under two rules at once, each with a solver of its own.
#include <future>
#include <iostream>
#include <kalah/kalah.hpp>

int main() try {
  const auto solve = [](kalah::Rules rules) {
    kalah::Solver solver({.rules = rules, .threads = 1, .memory = 256 << 20});
    return solver.solve(kalah::Position::start(4, 3), {.seconds = 60});
  };
  auto standard = std::async(std::launch::async, solve, kalah::Rules::Standard);
  auto no_capture = std::async(std::launch::async, solve, kalah::Rules::NoCapture);

  for (const kalah::Result& result : {standard.get(), no_capture.get()}) {
    if (!result.bounds.exact()) return 3;
    std::cout << kalah::name(result.rules) << ": " << result.bounds.lower << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
