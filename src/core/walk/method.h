#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/walk/drivers/crawler.h"
#include "core/walk/drivers/serial_simulator.h"
#include "core/walk/drivers/simulator.h"
#include "core/walk/estimators/round_weights.h"

namespace netsounder {

// A walk and its estimator, bound to the drivers.
struct Method {
  std::unique_ptr<Crawler> (*make_crawler)(WalkSettings settings, uint64_t seed);
  std::vector<Estimate> (*compute_estimates)(const Record& record, const WalkSettings& settings,
                                             const Means& means, int64_t steps, Job& job);
  std::vector<Estimate> (*simulate_replicates)(const Simulation& simulation, Job& job);
  // Each queried vertex's weight in the estimates, up to a factor.
  std::vector<double> (*compute_vertex_weights)(const Record& record, const WalkSettings& settings,
                                                Job& job);
  // The kinds of event that a record may contain.
  std::vector<TraceEvent::Kind> event_kinds;
  // Null except for a crawl in rounds, which can also estimate totals.
  Composite (*compute_composite)(const Record& record, const WalkSettings& settings, Job& job);
};

inline std::vector<double> sum_visit_weights(const Record& record, const WalkSettings& settings,
                                             Job& /*job*/) {
  std::vector<double> totals(record.degrees.size());
  for (int64_t step = settings.burn_in * settings.walkers; step < record.vertices.size(); ++step) {
    totals[record.get_vertex(step)] += record.weights[step];
  }
  return totals;
}

template <class Worker>
std::vector<Estimate> run_simulation(const Simulation& simulation, Job& job) {
  std::vector<Estimate> results(simulation.budgets.size() * simulation.means.count() *
                                simulation.replicates);
  std::vector<Worker> workers;
  workers.reserve(job.threads());
  for (int worker = 0; worker < job.threads(); ++worker)
    workers.emplace_back(simulation, results, job);
  job.run((simulation.replicates - 1) / Worker::count_lanes(simulation) + 1,
          [&workers](int64_t block, int worker) {
            workers[worker].run_block(static_cast<int>(block));
          });
  return results;
}

template <class Walk, class Estimator, class Worker = Simulator<Walk, Estimator>>
Method make_method(std::vector<TraceEvent::Kind> event_kinds = {}) {
  Method method{};
  method.event_kinds = std::move(event_kinds);
  method.compute_vertex_weights = sum_visit_weights;
  method.make_crawler = [](WalkSettings settings, uint64_t seed) -> std::unique_ptr<Crawler> {
    return std::make_unique<WalkCrawler<Walk>>(std::move(settings), seed);
  };
  method.compute_estimates = [](const Record& record, const WalkSettings& settings,
                                const Means& means, int64_t steps, Job& job) {
    Estimator estimator(means, settings, steps);
    replay_record(record, settings, steps, estimator, job);
    std::vector<Estimate> estimates;
    for (int mean = 0; mean < means.count(); ++mean) {
      estimates.push_back(estimator.compute_estimate(mean));
      job.report_progress(0);
    }
    return estimates;
  };
  method.simulate_replicates = [](const Simulation& simulation, Job& job) {
    if (simulation.unit == Unit::kRequests)
      return run_simulation<SerialSimulator<Walk, Estimator>>(simulation, job);
    return run_simulation<Worker>(simulation, job);
  };
  return method;
}

// A crawl in rounds, whose estimator has compute_composite().
template <class Walk, class Estimator>
Method make_round_method(std::vector<TraceEvent::Kind> event_kinds) {
  Method method =
      make_method<Walk, Estimator, SerialSimulator<Walk, Estimator>>(std::move(event_kinds));
  method.compute_composite = replay_composite<Estimator>;
  method.compute_vertex_weights = [](const Record& record, const WalkSettings& settings, Job& job) {
    return compute_round_vertex_weights(record, settings,
                                        replay_composite<Estimator>(record, settings, job), job);
  };
  return method;
}

Method make_rds_method();
Method make_mh_method();
Method make_nonbacktracking_method();
Method make_tours_method();
Method make_frontier_method();
Method make_rl_method();
Method make_stratified_method();
Method make_draws_method();

inline Method find_method(const std::string& name) {
  if (name == "rds") return make_rds_method();
  if (name == "nonbacktracking") return make_nonbacktracking_method();
  if (name == "tours") return make_tours_method();
  if (name == "frontier") return make_frontier_method();
  if (name == "mh") return make_mh_method();
  if (name == "stratified") return make_stratified_method();
  if (name == "draws") return make_draws_method();
  if (name == "rl") return make_rl_method();
  throw std::invalid_argument("Unknown walk method: " + name);
}

}  // namespace netsounder
