#pragma once

#include "core/bound/counts.h"
#include "core/job.h"

// The bounds of Hanneke and Xing (2009) on log F, for observed < total.
namespace netsounder {

// The exact log F, for observed == 0 or m == 1 (Lemma 2).
double compute_log_tail_exact(SurveySize size, int64_t total, int64_t observed);

double compute_log_tail_theorem2(SurveySize size, int64_t total, int64_t observed);

// The range of log probabilities within which the caller needs the tightest bound.
struct ExactRange {
  double low;
  double high;
};

// Theorem 3, with n - i + 1 vertices in its i-th factor. Outside `exact_range` the result may be a
// looser bound on the same side of the range, which avoids computing most of the m factors.
double compute_log_tail_theorem3(SurveySize size, int64_t total, int64_t observed,
                                 ExactRange exact_range, Job& job);

// Corollary 1: T_max when no mistake is observed, capped at the number of unobserved pairs.
int64_t compute_corollary1_bound(SurveySize size, double log_eta);

}  // namespace netsounder
