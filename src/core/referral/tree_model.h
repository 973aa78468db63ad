#pragma once

#include <vector>

#include "core/span.h"

// The model of dependence in a recruitment forest. Values k > 0 links apart in one tree have the
// correlation s * decay^k, and values in different trees are independent. It is exact if a value is
// independent noise plus one eigenfunction of a reversible recruitment chain, whose eigenvalue is
// `decay`. A few uneven trees hardly determine (s, decay), so the posterior is averaged over.
//
// `parent` is the index of each respondent's recruiter, who precedes the respondent, or is negative
// for a seed.

namespace netsounder {

// An inflation is the variance of a sum of centred terms, divided by the sum of their squares.
struct TreeFit {
  // The error of the sum has a t distribution with this squared scale and degrees of freedom.
  double posterior;
  double degrees_of_freedom;
  double prior;  // The geometric mean under the prior.
};

// Fits the model to the `terms` of the respondents with `in_domain` nonzero, of whom there must be
// at least 2. If those terms are constant, the posterior is the prior. Takes linear time.
TreeFit fit_tree_model(Span<int> parent, Span<double> terms, Span<int> in_domain);

// Let Z be a standard normal shock at a seed, and decay * Z[recruiter] + sqrt(1 - decay^2) times a
// new shock at a recruit. Two Z in one tree then have the correlation decay^distance. Returns the
// coefficient of each shock in sum x[i] Z[i].
std::vector<double> compute_shock_coefficients(Span<int> parent, std::vector<double> x,
                                               double decay);

}  // namespace netsounder
