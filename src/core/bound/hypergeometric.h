#pragma once

#include "core/bound/counts.h"

namespace netsounder {

// log(C(n - target_count, m) / C(n, m)): the log probability that the survey contains none of
// `target_count` specified vertices.
double compute_log_miss_probability(SurveySize size, int64_t target_count);

// The log probability that the survey contains exactly `hits` of them. `hits` must be feasible.
double compute_log_hit_probability(SurveySize size, int64_t target_count, int64_t hits);

}  // namespace netsounder
