#include "tablebase/tablebase.hpp"

#include "tablebase/generator.hpp"

namespace kalah::internal {
namespace {

constexpr FileKind kTableFile{"TABL", 2, "an endgame table", 0};

std::string table_description(const Layout& layout) {
  ByteWriter fields;
  fields.put_rules(layout.rules());
  fields.put<std::uint8_t>(layout.pits());
  fields.put<std::uint8_t>(layout.max_seeds());
  fields.put<std::uint8_t>(layout.bits());
  return std::string(fields.bytes());
}

}  // namespace

Tablebase::Tablebase(Rules rules, int pits)
    : layout_(rules, pits, 0, Layout::bits_needed(rules, 0)),
      memory_(layout_.bytes()),
      data_(memory_.data()) {}

Tablebase Tablebase::open(const std::filesystem::path& file, Seeds max_seeds) {
  auto container = std::make_unique<OpenTable>(file, kTableFile);
  ByteReader fields = container->description();
  const Rules rules = fields.get_rules();
  const int pits = fields.get<std::uint8_t>();
  const Seeds seeds = fields.get<std::uint8_t>();
  const int bits = fields.get<std::uint8_t>();
  fields.require(pits >= 1 && pits <= kMaxPits && Layout::addressable(pits, seeds) &&
                     bits >= Layout::bits_needed(rules, seeds) && bits <= 9 &&
                     Layout(rules, pits, seeds, bits).bytes() == container->payload_size(),
                 "its size does not match its description");

  Tablebase table(rules, pits);
  table.layout_ = Layout(rules, pits, std::min(seeds, max_seeds), bits);
  table.data_ = reinterpret_cast<const std::uint8_t*>(container->unchecked_payload());
  table.file_ = std::move(container);
  return table;
}

bool Tablebase::generate_file(const std::filesystem::path& file, const Layout& layout, int threads,
                              double resident_bytes, Budget& budget) {
  ContainerDraft draft(file, kTableFile.holding(layout.rules()), table_description(layout),
                       layout.bytes());
  const Pager pager(draft.mapping(), resident_bytes);
  Seeds done = 0;
  budget.progress.activity = "reading what an earlier build left";
  for (Seeds total = 1; draft.resumed() && total <= layout.max_seeds(); ++total) {
    if (!budget.keep_going(static_cast<double>(layout.end_of(total - 1)) / layout.bytes()))
      return false;
    if (draft.holds(layout.end_of(total))) done = total;
  }
  const auto clear_after = [&](Seeds total) {
    if (!draft.resumed() || total == layout.max_seeds()) return;
    const std::uint64_t first = total == 0 ? 0 : layout.end_of(total);
    std::memset(draft.payload() + first, 0, layout.end_of(total + 1) - first);
  };
  clear_after(done);
  // A total is sealed while the system's cache still has it.
  done = generate(layout, draft.payload(), done, threads, budget, [&](Seeds total) {
    draft.seal(layout.end_of(total));
    clear_after(total);
  });
  if (done < layout.max_seeds()) return false;
  draft.commit();
  return true;
}

double Tablebase::resident_bytes() const {
  return file_ && file_->pager ? file_->resident_bytes : static_cast<double>(layout_.bytes());
}

void Tablebase::limit_residence(double bytes) {
  file_->pager.emplace(file_->mapping(), bytes);
  file_->resident_bytes = bytes;
}

Layout Tablebase::extended_layout(Seeds max_seeds) const {
  return {layout_.rules(), layout_.pits(), max_seeds,
          std::max(layout_.bits(), Layout::bits_needed(layout_.rules(), max_seeds))};
}

void Tablebase::extend(Seeds max_seeds, int threads, Budget& budget) {
  if (max_seeds <= this->max_seeds()) return;
  const Layout larger = extended_layout(max_seeds);
  if (larger.bits() != layout_.bits()) {
    require_unchanged();
    *this = Tablebase(layout_.rules(), layout_.pits());
    layout_ = Layout(larger.rules(), larger.pits(), 0, larger.bits());
  }
  memory_.grow(larger.bytes());
  if (file_) {
    constexpr std::size_t kPart = 64 << 20;
    for (std::size_t at = 0; at < layout_.bytes(); at += kPart) {
      if (budget.expired()) {
        memory_ = {};
        return;
      }
      file_->stream(at, std::min<std::uint64_t>(kPart, layout_.bytes() - at), memory_.data() + at);
    }
    file_->require_unchanged();
    file_.reset();
  }
  data_ = memory_.data();
  const Seeds done = generate(larger, memory_.data(), this->max_seeds(), threads, budget);
  layout_ = Layout(larger.rules(), larger.pits(), done, larger.bits());
  memory_.release(layout_.bytes(), memory_.size() - layout_.bytes());
}

void Tablebase::save(const std::filesystem::path& file,
                     const std::function<bool()>& keep_going) const {
  write_container(file, kTableFile.holding(layout_.rules()), table_description(layout_), bytes(),
                  keep_going);
}

void Tablebase::check_file() const {
  try {
    if (file_) file_->stream(0, file_->payload_size());
  } catch (const BadFile& damage) {
    throw DamagedTable(damage.what());
  }
  require_unchanged();
}

void Tablebase::require_unchanged() const {
  if (file_) file_->require_unchanged();
}

void Tablebase::report_damage() const {
  file_->require_unchanged();
  throw DamagedTable(file_->name() + " is damaged: its data fails its checksum");
}

Margin Tablebase::value(const Position& position) const {
  return store_lead(position) +
         with_pits(layout_.pits(), [&]<int Pits>() { return probe(Board<Pits>::of(position)); });
}

}  // namespace kalah::internal
