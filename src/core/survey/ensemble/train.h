#pragma once

#include "core/survey/ensemble/features.h"
#include "core/survey/ensemble/validation.h"

namespace netsounder {

// Trains the stack by treating one fold of the respondents at a time as unsurveyed. With too few
// ties for training, every pair gets the observed density, and `validation` stays empty. `missing`
// cells are never used as examples.
Stack train_stack(const Features& full_features, const Graph& missing, uint64_t seed,
                  Validation& validation, Job& job);

}  // namespace netsounder
