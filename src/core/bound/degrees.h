#pragma once

#include "core/job.h"
#include "core/span.h"

namespace netsounder {

// An upper confidence bound, at level eta, on the total number of mistakes, from the number
// `observed` and the number at each surveyed vertex. vignette("survey-proofs") has the proof.
int64_t compute_degree_bound(int64_t n, Span<int> degrees, int64_t observed, double log_eta,
                             Job& job);

}  // namespace netsounder
