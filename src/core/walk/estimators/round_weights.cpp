#include "core/walk/estimators/round_weights.h"

#include <algorithm>
#include <numeric>

namespace netsounder {
namespace {

// Replays a crawl to express its estimate as a weighted sum over the vertices. A vertex's weight
// from the rounds is sum(w_t y_t), where w_t is the weight of round t and y_t is the vertex's
// weight in that round: 1 once the vertex is counted exactly, and before that its weight from a
// draw or a tour.
struct WeightAccumulator {
  WeightAccumulator(const Record& record, const WalkSettings& settings, const Composite& composite,
                    std::vector<double> weights)
      : draw_weights(composite.draw_weights),
        round_weights(std::move(weights)),
        uses_profiles(settings.uses_profiles),
        burn_in(settings.burn_in),
        from_initial_phase(record.degrees.size()) {}

  void record_visit(Vertex v, int /*degree*/, double weight) {
    if (!uses_profiles) add_weight(v, weight);
    if (weight > 0 && round_count == 0) ++steps;
  }

  void emit_event(TraceEvent event) {
    if (event.kind == TraceEvent::kInitialPhase) {
      std::fill(from_initial_phase.begin(), from_initial_phase.end(), 0.0);
      steps = 0;
      burn_in = event.burn_in();
    } else if (event.kind == TraceEvent::kDraw) {
      remaining_weight -= round_weights[round_count++];
      if (!uses_profiles) add_weight(event.vertex, draw_weights[round_count - 1]);
    } else if (event.vertex == TraceEvent::kUnavailable) {
      return;
    } else if (event.kind == TraceEvent::kUniformDraw) {
      ++from_uniform_draws[event.vertex];
    } else if (event.kind == TraceEvent::kExpectedVisit) {
      if (uses_profiles) add_weight(event.vertex, event.weight());
    } else if (event.kind == (uses_profiles ? TraceEvent::kExact : TraceEvent::kQueried) &&
               round_count < round_weights.size()) {
      from_rounds[event.vertex] += remaining_weight;  // Counted once in each later round.
    }
  }

  void add_weight(Vertex v, double weight) {
    if (v == TraceEvent::kUnavailable) return;
    if (round_count > 0) {
      from_rounds[v] += round_weights[round_count - 1] * weight;
    } else if (steps >= burn_in) {
      from_initial_phase[v] += weight;
    }
  }

  const std::vector<double>& draw_weights;
  std::vector<double> round_weights;
  bool uses_profiles;
  int64_t burn_in;
  std::vector<double> from_initial_phase;
  std::vector<double> from_rounds = from_initial_phase;
  std::vector<double> from_uniform_draws = from_initial_phase;
  double remaining_weight = std::accumulate(round_weights.begin(), round_weights.end(), 0.0);
  int64_t steps = 0;
  size_t round_count = 0;
};

WeightAccumulator accumulate_weights(const Record& record, const WalkSettings& settings,
                                     const Composite& composite, std::vector<double> round_weights,
                                     Job& job) {
  WeightAccumulator accumulator(record, settings, composite, std::move(round_weights));
  replay_record(record, settings, record.vertices.size(), accumulator, job);
  return accumulator;
}

void scale_weights(std::vector<double>& weights, double sum) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight = total > 0 ? weight / total * sum : 0;
}

}  // namespace

std::vector<double> compute_round_vertex_weights(const Record& record, const WalkSettings& settings,
                                                 const Composite& composite, Job& job) {
  if (composite.exact) return std::vector<double>(record.degrees.size(), 1);
  WeightAccumulator accumulator =
      accumulate_weights(record, settings, composite, composite.rounds.weights(), job);
  scale_weights(accumulator.from_initial_phase, composite.initial_weight);
  scale_weights(accumulator.from_uniform_draws, composite.uniform_weight);
  scale_weights(accumulator.from_rounds, 1 - composite.initial_weight - composite.uniform_weight);
  for (size_t v = 0; v < accumulator.from_rounds.size(); ++v) {
    // A profile degree that was too low could leave a small negative weight.
    accumulator.from_rounds[v] =
        std::max(0.0, accumulator.from_rounds[v] + accumulator.from_initial_phase[v] +
                          accumulator.from_uniform_draws[v]);
  }
  return accumulator.from_rounds;
}

std::vector<double> compute_group_weights(const Record& record, const WalkSettings& settings,
                                          const Composite& composite, int groups, Job& job) {
  if (composite.exact) return {};
  const std::vector<double>& planned = composite.rounds.planned_weights();
  std::vector<double> group_weights;
  const auto append_weights = [&group_weights](const std::vector<double>& weights) {
    group_weights.insert(group_weights.end(), weights.begin(), weights.end());
  };
  for (int group = 0; group < groups; ++group) {
    // Round t belongs to group t mod `groups`.
    std::vector<double> multipliers(planned.size());
    for (size_t t = group; t < planned.size(); t += groups) multipliers[t] = 1;
    multipliers = composite.rounds.apply_regression_transpose(multipliers);
    for (size_t t = 0; t < planned.size(); ++t) {
      multipliers[t] *=
          planned[t] * (1 - composite.initial_weight - composite.uniform_weight) / composite.size;
    }
    append_weights(accumulate_weights(record, settings, composite, multipliers, job).from_rounds);
  }
  WeightAccumulator accumulator = accumulate_weights(record, settings, composite, planned, job);
  scale_weights(accumulator.from_initial_phase, composite.initial_weight);
  scale_weights(accumulator.from_uniform_draws, composite.uniform_weight);
  append_weights(accumulator.from_initial_phase);
  append_weights(accumulator.from_uniform_draws);
  return group_weights;
}

}  // namespace netsounder
