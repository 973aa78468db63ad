#pragma once

#include <vector>

#include "core/walk/drivers/budget.h"
#include "core/walk/drivers/request_meter.h"
#include "core/walk/estimators/means.h"
#include "core/walk/settings.h"

namespace netsounder {

struct Simulation {
  // `results` is ordered by mean, then budget, then replicate.
  template <class Estimator>
  void store_estimates(Estimator& estimator, int64_t budget_index, int replicate,
                       std::vector<Estimate>& results) const {
    for (int mean = 0; mean < means.count(); ++mean) {
      results[(mean * budgets.size() + budget_index) * replicates + replicate] =
          estimator.compute_estimate(mean);
    }
  }

  Graph graph;
  const Means& means;
  const WalkSettings& settings;
  Unit unit;
  Span<int64_t> budgets;  // Increasing.
  uint64_t seed;
  int replicates;
  int first_stream;  // The random stream of the first replicate of this call.
  ServiceLimits limits;
};

}  // namespace netsounder
