#pragma once

#include <vector>

#include "core/walk/drivers/trace.h"
#include "core/walk/estimators/rounds.h"

namespace netsounder {

template <class Estimator>
Composite replay_composite(const Record& record, const WalkSettings& settings, Job& job) {
  const Means degrees{record.degrees.begin(), 1, {}, {}};
  Estimator estimator(degrees, settings, 0);
  replay_record(record, settings, record.vertices.size(), estimator, job);
  return estimator.compute_composite();
}

// Each vertex's weight in the estimates.
std::vector<double> compute_round_vertex_weights(const Record& record, const WalkSettings& settings,
                                                 const Composite& composite, Job& job);

// The concatenated vertex weights from each of `groups` groups of rounds, then from the initial
// phase, and then from the uniform draws. The groups' errors are uncorrelated, and net of the
// calibration.
std::vector<double> compute_group_weights(const Record& record, const WalkSettings& settings,
                                          const Composite& composite, int groups, Job& job);

}  // namespace netsounder
