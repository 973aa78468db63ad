#pragma once

#include <vector>

#include "core/survey/ensemble/stack.h"
#include "core/survey/likely_pair.h"
#include "core/survey/nominations/reports.h"

namespace netsounder {

// A fitted model's predictions of nominations, as if the nominators had not responded. Results do
// not depend on the number of threads.
class NominationPredictor {
 public:
  // If `exhaustive`, every cell of a row is scored. Otherwise the near cells, those within a path
  // of two nominations, are scored, with a sample of the far cells.
  NominationPredictor(const Reports& reports, const Stack& stack, bool exhaustive, Job& job)
      : reports_(reports), stack_(stack), exhaustive_(exhaustive), job_(job) {}

  std::vector<double> score_pairs(Span<Vertex> from, Span<Vertex> to) const;

  // The `count` likeliest cells of `rows` with probability at least `threshold`, likeliest first.
  std::vector<LikelyPair> find_top_pairs(Span<Vertex> rows, int64_t count, double threshold) const;

  // Draws `sets` sets of independent nominations, ordered by row and possibly repeated.
  std::vector<std::vector<Tie>> draw_ties(Span<Vertex> rows, int sets, uint64_t seed) const;

 private:
  class Worker;

  template <class Visit>
  void for_each_row(Span<Vertex> rows, const Visit& visit) const;

  const Reports& reports_;
  const Stack& stack_;
  bool exhaustive_;
  Job& job_;
};

}  // namespace netsounder
