#pragma once

#include "core/bound/counts.h"
#include "core/job.h"

namespace netsounder {

// In the order of `bound_methods` in R. kExact requires observed == 0 or m == 1. kCorollary1
// requires observed == 0, and has no tail bound.
enum class BoundMethod : uint8_t { kBest, kSplit, kTheorem2, kTheorem3, kExact, kCorollary1 };

// The log of a bound on F: the maximum probability, over all graphs of `total` mistakes, that the
// survey observes at most `observed` of them.
double compute_log_tail(BoundMethod method, SurveySize size, int64_t total, int64_t observed,
                        Job& job);

// T_max: the largest total for which at most `observed` mistakes are observed with probability at
// least eta.
int64_t compute_mistake_bound(BoundMethod method, SurveySize size, int64_t observed, double log_eta,
                              Job& job);

// A survey size m that bounds the unobserved mistakes by `tolerance` while m - 1 does not, if the
// proportion `mistake_rate` of the observed pairs are mistakes.
int64_t find_survey_size(BoundMethod method, int64_t n, int64_t tolerance, double mistake_rate,
                         double log_eta, Job& job);

}  // namespace netsounder
