#pragma once

#include "core/bound/counts.h"

namespace netsounder {

// The most uneven distribution of a total over vertices, in units of the maximum load: `full_count`
// vertices have load 1, one has `partial_load` in [0, 1), and the others have 0.
struct ExtremalLoads {
  int64_t full_count;
  double partial_load;
};

// The log of a bound on the probability that the surveyed load is at most `observed`, for any loads
// in [0, 1] with the same total as `loads`: the minimum of E[max(h - W, 0)] / (h - observed) over
// h > observed, where W is the surveyed sum of `loads`. Takes O(sqrt(m)) steps.
double compute_log_load_tail(SurveySize size, ExtremalLoads loads, double observed);

// The maximum load of an optimal split, in the worst case over graphs with `total` edges.
double compute_max_split_load(int64_t total);

// The edge-splitting bound on log F, for `total` > 0. `observed` is at least the surveyed load.
double compute_log_tail_split(SurveySize size, int64_t total, double observed);

// The largest integer total, up to `max_total`, of loads in [0, max_load] that is not rejected.
int64_t compute_load_bound(SurveySize size, double observed, double max_load, double log_eta,
                           int64_t max_total);

}  // namespace netsounder
