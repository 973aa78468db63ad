#pragma once

#include <vector>

#include "core/walk/estimators/initial_phase_estimator.h"
#include "core/walk/estimators/rounds.h"

namespace netsounder {

// The estimator of a stratified crawl (stratified.cpp), which is specific to this package. It has
// three components: the weighted mean of the initial phase, the calibrated mean of the rounds
// (rounds.h), and the unweighted mean of any uniform draws. The numerator and denominator of a mean
// are each a weighted sum of the three, with weights that depend on no variable: see
// compute_composite().
//
// With `uses_profiles` it counts the listed vertices too, and otherwise only the queried vertices.
//
// A constant that is called tuned has no derivation. It was chosen by simulation on the six
// networks and the hard suite of bench/README.md, and ?walk_stratified states it.
class StratifiedEstimator {
 public:
  StratifiedEstimator(const Means& means, const WalkSettings& settings, int64_t min_steps);

  int64_t steps() const { return steps_; }
  void record_visit(Vertex v, int degree, double weight);
  void emit_event(TraceEvent event);

  // A negative denominator index requests the total of the numerator variable.
  Estimate compute_estimate(int mean);

  const Composite& compute_composite();

 private:
  void add_value(Vertex v, double weight);
  void add_exact_vertex(Vertex v);
  double get_value(Vertex v, int variable) const;
  void record_query(TraceEvent event);
  void begin_round(TraceEvent event);
  void calibrate_rounds();
  double estimate_unreached_proportion() const;
  double bound_unreached_proportion() const;
  double compute_composite_mean(int variable) const;
  double compute_wilson_n(int mean) const;
  Estimate estimate_initial_error(int mean, double value) const;
  Estimate estimate_draw_error(int mean, double value) const;

  const Means* means_;
  const WalkSettings* settings_;
  InitialPhaseEstimator initial_phase_;
  int64_t steps_ = 0;
  int64_t pending_steps_ = 0;  // Steps of the round in progress.
  int listed_count_ = 1;
  double queries_ = 0;  // Queries of available vertices.
  double initial_queries_ = 0;
  double step_weight_ = 0;
  std::vector<Vertex> exact_vertices_;  // The vertices that are counted exactly.
  std::vector<double> exact_sums_;
  std::vector<Vertex> uniform_draws_;
  std::vector<double> draw_sums_;
  // For the initial phase: the number of observed vertices after each query, and the weighted sums
  // of a capture-recapture estimate of the size. See record_query().
  std::vector<int> observed_counts_;
  double marked_ = 0;
  double recaptures_ = 0;
  std::vector<Round> rounds_;
  RoundTotals totals_;
  Composite composite_;
  Estimate reached_;  // The rounds' estimate of the size, without the control kSize.
  // The weight of each component's sums in a composite mean over all vertices.
  double initial_scale_ = 0;
  double round_scale_ = 0;
  double draw_scale_ = 0;
  int64_t composite_step_ = -1;
};

}  // namespace netsounder
