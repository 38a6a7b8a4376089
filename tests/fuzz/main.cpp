// With libFuzzer, fuzzes the target that $KALAH_FUZZ_TARGET names. Without, gives every target the
// files in the folders that it is passed, so that each fault once found stays tested.
#include <cstdlib>
#include <iostream>

#include "fuzz/targets.hpp"
#include "support/files.hpp"

#ifdef KALAH_LIBFUZZER

namespace {
fuzz::Target chosen = nullptr;
}

/// Lists the targets if none is named.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("KALAH_FUZZ_TARGET");
  if (!name || !fuzz::targets().contains(name)) {
    for (const auto& known : fuzz::targets()) std::cout << known.first << '\n';
    std::exit(name ? 2 : 0);
  }
  chosen = fuzz::targets().at(name);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  chosen({data, size});
  return 0;
}

#else

int main(int argc, char** argv) try {
  int inputs = 0;
  for (int i = 1; i < argc; ++i) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(argv[i])) {
      if (!file.is_regular_file()) continue;
      std::cout << file.path().string() << '\n' << std::flush;
      const std::string input = support::read_file(file);
      for (const auto& target : fuzz::targets()) target.second(input);
      ++inputs;
    }
  }
  return inputs > 0 ? 0 : 1;
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}

#endif
