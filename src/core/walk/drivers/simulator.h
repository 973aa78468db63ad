#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "core/job.h"
#include "core/random.h"
#include "core/walk/drivers/budget.h"
#include "core/walk/drivers/simulation.h"
#include "core/walk/estimators/means.h"

namespace netsounder {

// Interleaves a block of replicates, so that the memory latency of one overlaps the work of the
// others.
template <class Walk, class Estimator>
class Simulator {
 public:
  // Crawls with large super-nodes would evict a small graph from the cache.
  static int count_lanes(const Simulation& simulation) {
    constexpr int kSmallGraphEntries = 1 << 21;
    const bool has_cache_pressure =
        simulation.settings.super_size > 100 && simulation.graph.degree_sum() < kSmallGraphEntries;
    return has_cache_pressure ? kMaskBits / 2 : kMaskBits;
  }

  Simulator(const Simulation& simulation, std::vector<Estimate>& results, Job& job)
      : simulation_(simulation), results_(results), job_(job) {}

  void run_block(int block) {
    const int lanes = count_lanes(simulation_);
    const int first = block * lanes;
    const int count = std::min(lanes, simulation_.replicates - first);
    std::vector<Lane*> active(count);
    // Lanes are replaced one by one, so that each reuses the memory of its predecessor.
    for (int lane = 0; lane < count; ++lane) {
      job_.report_progress(0);  // Drawing a large super-node is slow.
      active[lane] = &lanes_[lane].emplace(simulation_, first + lane);
    }
    if (simulation_.unit == Unit::kSteps) {
      run_to_step_budgets(active);
    } else {
      run_to_query_budgets(active);
    }
  }

 private:
  static constexpr int64_t kSweepsPerReport = 1 << 12;

  static constexpr int kMaskBits = 32;

  // Every query is a step, except those for a super-node or for the walkers' starts.
  static int64_t compute_min_steps(const Simulation& simulation) {
    if (simulation.unit == Unit::kSteps) return simulation.budgets[0];
    return std::min(
        simulation.budgets[0] - simulation.settings.super_size - simulation.settings.inner_walkers,
        kMinStallSteps);
  }

  struct Lane {
    Lane(const Simulation& simulation, int index)
        : walk(simulation.settings, 0, Random(simulation.seed, simulation.first_stream + index)),
          request(walk.start_walk()),
          budget(simulation.budgets[0]),
          estimator(simulation.means, simulation.settings, compute_min_steps(simulation)),
          replicate(index) {}

    Walk walk;
    VertexRequest<Walk> request;
    Vertex vertex = 0;
    uint32_t bit = 0;  // This lane's bit in `queried_by_`.
    int64_t budget;    // The next budget at which to store estimates; 0 after the last.
    int64_t queries = 0;
    Estimator estimator;
    int replicate;
    int budget_index = 0;
  };

  // A lane takes at most one step per sweep, so no budget is checked until the smallest number of
  // remaining steps has elapsed.
  void run_to_step_budgets(std::vector<Lane*>& active) {
    while (!active.empty()) {
      int64_t sweeps = kSweepsPerReport;
      for (const Lane* lane : active) {
        sweeps = std::min(sweeps, lane->budget - lane->estimator.steps());
      }
      if (fits_in_cache()) {
        run_cached_sweeps(active, sweeps);
      } else {
        run_sweeps(active, sweeps);
      }
      for (Lane* lane : active) store_due_estimates(*lane, false);
      remove_finished_lanes(active);
    }
  }

  [[gnu::flatten, gnu::noinline]] void run_sweeps(const std::vector<Lane*>& active,
                                                  int64_t sweeps) {
    const Graph graph = simulation_.graph;
    const Means means = simulation_.means;
    for (; sweeps > 0; --sweeps) {
      for (Lane* lane : active) prefetch_lane(graph, means, *lane);
      for (Lane* lane : active) advance_lane(graph, *lane);
    }
  }

  [[gnu::flatten, gnu::noinline]] void run_cached_sweeps(const std::vector<Lane*>& active,
                                                         int64_t sweeps) {
    const Graph graph = simulation_.graph;
    for (; sweeps > 0; --sweeps) {
      for (Lane* lane : active) {
        const Vertex v = *lane->request;
        lane->request = lane->walk.advance_walk(v, graph.neighbours(v), lane->estimator);
      }
    }
  }

  static void advance_lane(const Graph& graph, Lane& lane) {
    lane.request =
        lane.walk.advance_walk(lane.vertex, graph.neighbours(lane.vertex), lane.estimator);
    prefetch(lane.request);
  }

  [[gnu::flatten, gnu::noinline]] void run_to_query_budgets(std::vector<Lane*>& active) {
    constexpr int kSweepsPerRemoval = 16;
    const Graph graph = simulation_.graph;
    const Means means = simulation_.means;
    assign_bits(active);
    uint32_t* const queried_by = queried_by_.data();
    for (int64_t sweeps = 1; !active.empty(); ++sweeps) {
      for (Lane* lane : active) {
        prefetch_lane(graph, means, *lane);
        __builtin_prefetch(&queried_by[lane->vertex]);
      }
      for (Lane* lane : active) {
        const bool is_unqueried = (queried_by[lane->vertex] & lane->bit) == 0;
        if (__builtin_expect(lane->queries >= lane->budget || sweeps > kMinStallSteps, 0)) {
          store_due_estimates(*lane, is_unqueried);
          if (lane->budget == 0) continue;
        }
        lane->queries += is_unqueried ? 1 : 0;
        queried_by[lane->vertex] |= lane->bit;
        advance_lane(graph, *lane);
      }
      if (sweeps % kSweepsPerRemoval == 0) remove_finished_lanes(active);
    }
  }

  // Clearing `queried_by_` takes time proportional to the graph size, so it is deferred until all
  // bits are used.
  void assign_bits(const std::vector<Lane*>& active) {
    if (bits_used_ + static_cast<int>(active.size()) > kMaskBits) {
      queried_by_.assign(simulation_.graph.size(), 0);
      bits_used_ = 0;
    }
    for (Lane* lane : active) lane->bit = uint32_t{1} << bits_used_++;
  }

  bool fits_in_cache() const {
    constexpr double kCacheBytes = 1 << 18;
    return 4.0 * simulation_.graph.degree_sum() +
               8.0 * simulation_.means.width * simulation_.graph.size() <
           kCacheBytes;
  }

  static void prefetch_lane(const Graph& graph, const Means& means, Lane& lane) {
    const Vertex v = *lane.request;
    lane.vertex = v;
    graph.prefetch(v);
    __builtin_prefetch(means.get_values(v));
  }

  void store_due_estimates(Lane& lane, bool is_unqueried) {
    while (lane.budget > 0 && is_budget_spent(simulation_.unit, lane.budget, lane.estimator.steps(),
                                              lane.queries, is_unqueried)) {
      store_estimates(lane);
    }
  }

  [[gnu::noinline]] void store_estimates(Lane& lane) {
    simulation_.store_estimates(lane.estimator, lane.budget_index, lane.replicate, results_);
    const bool has_next_budget = ++lane.budget_index < simulation_.budgets.size();
    lane.budget = has_next_budget ? simulation_.budgets[lane.budget_index] : 0;
  }

  void remove_finished_lanes(std::vector<Lane*>& active) {
    const auto is_finished = [](const Lane* lane) { return lane->budget == 0; };
    const auto end = std::remove_if(active.begin(), active.end(), is_finished);
    job_.report_progress(static_cast<double>(active.end() - end) / simulation_.replicates);
    active.erase(end, active.end());
  }

  const Simulation& simulation_;
  std::vector<Estimate>& results_;
  Job& job_;
  std::vector<std::optional<Lane>> lanes_ =
      std::vector<std::optional<Lane>>(count_lanes(simulation_));
  std::vector<uint32_t> queried_by_;  // For each vertex, one bit per lane.
  int bits_used_ = kMaskBits;
};

}  // namespace netsounder
