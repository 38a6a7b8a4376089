// What an engine keeps from one request to the next, and how its memory is shared out.
#pragma once

#include "platform/resources.hpp"
#include "solve/engine.hpp"
#include "solve/growth.hpp"
#include "solve/method.hpp"

namespace kalah::internal {

class Workspace {
 public:
  Workspace(Settings settings, Tuning tuning);

  /// These are made if need be. Those of other board sizes may be dropped to make room.
  Knowledge& knowledge(int pits) { return board_size(pits).knowledge; }
  Growth& growth(int pits) { return board_size(pits).growth; }
  const Knowledge* last_used() const { return last_used_ ? &last_used_->knowledge : nullptr; }

  /// Writes a new table to the cache. Only a cancellation stops that: it was dearer to build.
  void save(Knowledge& knowledge, const Budget& budget);
  /// About how long save() would take.
  double save_seconds(const Knowledge& knowledge) const;
  /// Marks tables to be dropped before the next request, when nothing refers to them any more.
  void distrust(const Knowledge& knowledge) { distrusted_ = knowledge.pits; }
  void drop_distrusted();

  /// Memory that a request keeps from the tables, beside what any request around it keeps. When the
  /// loan goes, so does all that the request has asked for.
  class Loan {
   public:
    explicit Loan(Workspace& lender)
        : lender_(lender),
          outer_bytes_(lender.lent_bytes_),
          outer_keeps_(lender.keeps_whole_proof) {}
    Loan(const Loan&) = delete;
    ~Loan() {
      lender_.lent_bytes_ = outer_bytes_;
      lender_.keeps_whole_proof = outer_keeps_;
    }

    /// False, and nothing changes, if that would leave the tables nothing.
    bool resize(double bytes);

   private:
    Workspace& lender_;
    double outer_bytes_;
    bool outer_keeps_;
  };
  /// What the tables of one board size may take.
  double bytes_for(const Knowledge& knowledge) const;
  std::size_t lookahead_bytes() const;
  void notice(const std::string& message) const;

  const Settings settings;
  const Tuning tuning;
  const Resources resources;
  const Method& method = Method::of(settings.rules);
  Oracle oracle;
  std::filesystem::path book;      ///< What the oracle reads, if that is a file.
  bool keeps_whole_proof = false;  ///< The request in hand will read its proof off the tables.
  std::uint64_t most_nodes = UINT64_MAX;  ///< For each request that has all the threads.

 private:
  struct BoardSize {
    BoardSize(Workspace& owner, int pits)
        : knowledge(owner.settings, owner.tuning, pits, owner.resources.threads,
                    owner.resources.table_bytes),
          growth(owner, knowledge) {}
    Knowledge knowledge;
    Growth growth;
  };
  BoardSize& board_size(int pits);

  std::map<int, BoardSize> by_pits_;
  BoardSize* last_used_ = nullptr;
  double lent_bytes_ = 0;
  int distrusted_ = 0;
  bool cache_unwritable_ = false;
};

}  // namespace kalah::internal
