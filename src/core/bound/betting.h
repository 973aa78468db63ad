#pragma once

#include <cstdint>
#include <vector>

#include "core/job.h"
#include "core/span.h"

// Confidence bounds from betting tests. Each bet multiplies the capital by a positive factor that
// has mean 1 under the hypothesis, so the capital reaches 1 / eta with probability at most eta.
// vignette("survey-proofs") has the proofs.

namespace netsounder {

// A vertex's known `load`, and its `real_load`: the weight from real edges.
struct Load {
  double load;
  double real_load;
};

// Summary statistics of the known loads of one stratum, without the vertices of load 0.
struct LoadSummary {
  double count = 0;
  double total = 0;
  double sum_of_squares = 0;
  double max_load = 0;
};

// A lower confidence bound on the integer sum of the real loads, from a uniform sample without
// replacement, in the `order` drawn (Theorem D).
double bound_real_load_sequential(const LoadSummary& summary, const std::vector<Load>& order,
                                  double log_eta, Job& job);

// A lower confidence bound on the same sum, from a uniform sample of each stratum (Theorem E).
double bound_real_load_stratified(const std::vector<LoadSummary>& summaries,
                                  const std::vector<std::vector<Load>>& samples, double log_eta,
                                  Job& job);

// An upper confidence bound, in [min_total, max_total], on the number of edges of a graph of `n`
// vertices (Theorem F). Each of `orders` has, for each vertex of a uniform sample, the number of
// edges first observed at that vertex. The stakes are scaled for `planned` vertices.
int64_t bound_edge_count(int64_t n, const std::vector<Span<int>>& orders, int64_t planned,
                         int64_t min_total, int64_t max_total, double log_eta, Job& job);

// A random order of a stratified sample, distributed as a prefix of a uniform permutation of the
// population. `sampled` has each sampled vertex's stratum, and the result has indices into it. Each
// step picks a stratum with probability proportional to its remaining size, and takes one of its
// sampled vertices. The order ends when the picked stratum has no sampled vertex left.
std::vector<int> draw_uniform_order(Span<int> sampled, Span<int> sizes, uint64_t seed, int stream);

}  // namespace netsounder
