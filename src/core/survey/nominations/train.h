#pragma once

#include "core/survey/ensemble/validation.h"
#include "core/survey/nominations/reports.h"

namespace netsounder {

// For each held-out respondent: its `expected` number of nominations, and the number `sent`.
struct Activity {
  std::vector<double> expected;
  std::vector<int> sent;
};

struct NominationFit {
  Stack stack;
  Validation validation;
  Activity activity;
};

// Trains a model of an unobserved row by holding out the rows of one fold of respondents at a time.
// `missing` cells are never used as examples. With too few nominations for training, every cell
// gets the observed density.
NominationFit train_nominations(const Graph& sent, const Graph& missing, Span<Vertex> respondents,
                                const Covariates& covariates, uint64_t seed, Job& job);

}  // namespace netsounder
