#pragma once

#include <vector>

#include "core/span.h"

namespace netsounder {

// Gile's successive-sampling weights, which sum to `population`. `population` must be at least the
// sample size.
//
// Sampling without replacement in proportion to degree is equivalent to ordering people by
// independent exponential times whose rates are their degrees. By time t, a person of degree d is
// then sampled with probability 1 - exp(-d t). At the fixed point of Gile's iteration the inverse
// probabilities sum to `population`, which determines t.
std::vector<double> compute_successive_weights(Span<double> degree, double population);

// The influence values of sum(terms), with the finite-population correction: for independent
// respondents, their squares sum to its variance. A weight of 0 denotes an unknown degree.
std::vector<double> compute_successive_influences(Span<double> degree, Span<double> weights,
                                                  Span<double> terms);

}  // namespace netsounder
