// The naive solver as a program, for checking results by a second method.
#include <iostream>

#include "support/naive.hpp"

int main(int argc, char** argv) try {
  if (argc < 2) {
    std::cerr << "usage: naive RULES [POSITION...]\n"
                 "Prints each position's value. Without positions, reads one a line.\n";
    return 2;
  }
  naive::Solver solver(argv[1]);
  const auto answer = [&](const std::string& text) {
    std::cout << solver.value(naive::Position::parse(text)) << std::endl;
  };
  for (int i = 2; i < argc; ++i) answer(argv[i]);
  for (std::string text; argc == 2 && std::cin >> text;) answer(text);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "naive: " << error.what() << '\n';
  return 2;
}
