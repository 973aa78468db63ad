#pragma once

#include <type_traits>
#include <vector>

#include "core/job.h"
#include "core/random.h"
#include "core/walk/drivers/graph_profiles.h"
#include "core/walk/drivers/simulation.h"

namespace netsounder {

// Runs replicates one at a time. Used for budgets in requests, and for crawls that keep a table of
// all observed vertices, since several such tables would not fit in the cache.
template <class Walk, class Estimator>
class SerialSimulator {
 public:
  static int count_lanes(const Simulation& /*simulation*/) { return 1; }

  SerialSimulator(const Simulation& simulation, std::vector<Estimate>& results, Job& job)
      : simulation_(simulation),
        results_(results),
        job_(job),
        meter_(simulation.graph, simulation.limits, simulation.settings.uses_profiles) {}

  [[gnu::flatten]] void run_block(int replicate) {
    constexpr int64_t kProgressInterval = 1 << 12;
    const bool in_requests = simulation_.unit == Unit::kRequests;
    GraphProfiles profiles(simulation_.graph);
    if (in_requests) profiles.entry_cost = meter_.compute_entry_cost();
    meter_.reset_counts();
    WalkSettings settings = simulation_.settings;
    settings.profiles = &profiles;
    Random random(simulation_.seed, simulation_.first_stream + replicate);
    Walk walk(settings, 0, random);
    Random draws(random.draw_bits(), 0);
    Estimator estimator(simulation_.means, settings, 0);
    queried_by_.resize(simulation_.graph.size(), -1);
    CostCounter cost_counter(simulation_.unit, settings.draw_cost);
    VertexRequest<Walk> request = walk.start_walk();
    for (int64_t budget_index = 0, moves = 1; budget_index < simulation_.budgets.size(); ++moves) {
      if (moves % kProgressInterval == 0) job_.report_progress(0);
      const Vertex v = *request;
      const bool is_draw = v == DrawRequester::kDrawRequest;
      const bool is_unqueried = is_draw || queried_by_[v] != replicate;
      double cost = 0;
      if (in_requests && is_unqueried)
        cost = is_draw ? settings.draw_cost : meter_.count_requests(v);
      const int64_t budget = simulation_.budgets[budget_index];
      if (in_requests
              ? meter_.requests() + cost > static_cast<double>(budget) ||
                    is_stalled(estimator.steps(), cost_counter.queries())
              : cost_counter.should_stop(budget, estimator.steps(), is_unqueried, is_draw)) {
        simulation_.store_estimates(estimator, budget_index++, replicate, results_);
        continue;
      }
      meter_.add_requests(cost);
      if (is_draw) {
        cost_counter.charge_draw();
        if constexpr (std::is_base_of_v<DrawRequester, Walk>) {
          request = walk.accept_draw(draws.draw_below(simulation_.graph.size()));
        }
      } else {
        if (is_unqueried) cost_counter.charge_query();
        if (is_unqueried && in_requests) meter_.count_query(v);
        queried_by_[v] = replicate;
        request = walk.advance_walk(v, simulation_.graph.neighbours(v), estimator);
      }
    }
    job_.report_progress(1.0 / simulation_.replicates);
  }

 private:
  const Simulation& simulation_;
  std::vector<Estimate>& results_;
  Job& job_;
  RequestMeter meter_;
  std::vector<int> queried_by_;  // For each vertex, the last replicate to query it.
};

}  // namespace netsounder
