#include "eval/network.hpp"

namespace kalah::internal {

namespace {

using namespace std::string_view_literals;

struct Weights {
  std::string_view game;
  std::string_view low;
  std::string_view high;
};
// The build writes an entry for each file in weights/.
constexpr Weights kBuiltIn[] = {
#include "weights.inc"
};

template <typename Net>
std::shared_ptr<const Net> built_in(Rules trained_on, int pits) {
  const std::string game =
      std::string(Net::kPrefix) + std::string(name(trained_on)) + "-" + std::to_string(pits);
  for (const Weights& weights : kBuiltIn) {
    if (weights.game != game) continue;
    const auto network = std::make_shared<Net>();
    std::size_t word = 0;
    for (const std::span<char> part : used_parts(*network, definition(trained_on), pits)) {
      for (std::size_t i = 0; i < part.size(); i += 2, ++word) {
        if (word >= weights.low.size()) continue;
        part[i] = weights.low[word];
        part[i + 1] = weights.high[word];
      }
    }
    if (word == weights.low.size()) return network;
  }
  return nullptr;
}

}  // namespace

std::shared_ptr<const Network> trained_network(Rules rules, int pits) {
  return built_in<Network>(preset_of(rules), pits);
}

std::shared_ptr<const WideNetwork> trained_wide_network(Rules rules, int pits) {
  return built_in<WideNetwork>(
      definition(rules).captures_facing_pit() ? Rules::Standard : preset_of(rules), pits);
}

}  // namespace kalah::internal
