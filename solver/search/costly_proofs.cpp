#include "search/costly_proofs.hpp"

#include "game/values.hpp"

namespace kalah::internal {

void CostlyProofs::record(const Proof& proof) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_[proof.position];
  entry = {joined(entry.bounds, proof.bounds, proof.position), std::max(entry.work, proof.work)};
  while (entries_.size() > capacity_) {
    least_work_ = least_work_ + least_work_ / 2;
    std::erase_if(entries_, [&](const auto& item) { return !wants(item.second.work); });
  }
}

void CostlyProofs::clear() {
  const std::lock_guard lock(mutex_);
  entries_.clear();
  least_work_ = kUsualLeastWork;
}

Bounds CostlyProofs::find(const Position& position) const {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(position);
  return found == entries_.end() ? Bounds{} : found->second.bounds;
}

std::vector<Proof> CostlyProofs::costliest(std::size_t most) const {
  std::vector<Proof> proofs;
  {
    const std::lock_guard lock(mutex_);
    proofs.reserve(entries_.size());
    for (const auto& [position, entry] : entries_) {
      proofs.push_back({position, entry.bounds, entry.work});
    }
  }
  std::stable_sort(proofs.begin(), proofs.end(),
                   [](const Proof& a, const Proof& b) { return a.work > b.work; });
  proofs.resize(std::min(most, proofs.size()));
  return proofs;
}

}  // namespace kalah::internal
