// Frontier sampling (Ribeiro and Towsley 2010): at each step one of several walkers moves, chosen
// in proportion to its degree. This is equivalent to independent continuous-time walks, observed in
// the order of their moves.

#include <algorithm>
#include <array>
#include <cmath>

#include "core/walk/estimators/ratio_estimator.h"
#include "core/walk/method.h"
#include "core/walk/methods/transition_sampler.h"

namespace netsounder {
namespace {

// Draws an index in proportion to its weight. Each node of a binary tree stores the sum of its
// children.
class SumTree {
 public:
  explicit SumTree(int size) {
    while (leaves_ < static_cast<size_t>(size)) leaves_ *= 2;
    sums_.resize(2 * leaves_);
  }

  void set_weight(int index, double weight) {
    size_t node = leaves_ + index;
    for (sums_[node] = weight; node > 1; node /= 2) sums_[node / 2] = weight += sums_[node ^ 1];
  }

  int draw_index(Random& random) const {
    double remainder = random.draw_uniform() * sums_[1];
    size_t node = 1;
    while (node < leaves_) {
      const double left_sum = sums_[2 * node];
      const auto is_right = static_cast<size_t>(remainder >= left_sum);
      remainder -= left_sum * static_cast<double>(is_right);
      node = 2 * node + is_right;
    }
    return static_cast<int>(node - leaves_);
  }

 private:
  size_t leaves_ = 1;
  std::vector<double> sums_;
};

class FrontierWalk {
 public:
  FrontierWalk(const WalkSettings& settings, int /*walker*/, Random random)
      : sampler_(settings, random), settings_(&settings), walker_weights_(settings.inner_walkers) {}

  const Vertex* start_walk() {
    return sampler_.draw_start(*settings_, static_cast<int>(lists_.size()));
  }

  template <class Sink>
  const Vertex* advance_walk(Vertex v, Neighbours list, Sink& sink) {
    const int size = settings_->inner_walkers;
    if (const auto started_count = static_cast<int>(lists_.size()); started_count < size) {
      walker_index_ = started_count;
      lists_.push_back(list);
      vertices_.push_back(v);
    } else {
      lists_[walker_index_] = list;
      vertices_[walker_index_] = v;
      sink.emit_event(TraceEvent::make_walker_switch(v, walker_index_));
      sink.record_visit(v, list.degree, sampler_.compute_visit_weight(list));
    }
    walker_weights_.set_weight(walker_index_, sampler_.get_stationary_weight(list));
    if (static_cast<int>(lists_.size()) < size) return start_walk();
    // Rounding error can give an index past the last walker.
    walker_index_ = std::min(walker_weights_.draw_index(sampler_.random()), size - 1);
    return sampler_.draw_transition(lists_[walker_index_]);
  }

  template <class Sink>
  const Vertex* handle_unavailable(Vertex /*v*/, Vertex /*last*/, Sink& /*sink*/) {
    return sampler_.request_vertex(vertices_[walker_index_]);
  }

 private:
  TransitionSampler sampler_;
  const WalkSettings* settings_;
  SumTree walker_weights_;
  std::vector<Neighbours> lists_;
  std::vector<Vertex> vertices_;
  int walker_index_ = 0;
};

// A walker that stays in one community biases every part of the crawl equally, so batches of
// consecutive steps would miss its error. The batches are therefore the walkers.
class FrontierEstimator {
 public:
  FrontierEstimator(const Means& means, const WalkSettings& settings, int64_t min_steps)
      : ratio_estimator_(means, settings, min_steps),
        means_(&means),
        settings_(&settings),
        batches_(std::min(settings.inner_walkers, kMaxBatches)),
        sums_(static_cast<size_t>(means.width + 1) * batches_) {}

  int64_t steps() const { return ratio_estimator_.steps(); }

  void emit_event(TraceEvent event) { batch_ = event.walker() % kMaxBatches; }

  void record_visit(Vertex v, int degree, double weight) {
    ratio_estimator_.record_visit(v, degree, weight);
    if (steps() <= settings_->burn_in) return;
    sums_[get_offset(batch_, 0)] += weight;
    const double* values = means_->get_values(v);
    for (int variable = 1; variable <= means_->width; ++variable) {
      sums_[get_offset(batch_, variable)] += weight * values[variable - 1];
    }
  }

  Estimate compute_estimate(int mean) const {
    const Estimate long_run = ratio_estimator_.compute_estimate(mean);
    if (long_run.status != Estimate::kOk) return long_run;
    std::array<double, kMaxBatches> totals{};
    std::array<double, kMaxBatches> weights{};
    for (int b = 0; b < batches_; ++b) {
      totals[b] = sums_[get_offset(b, means_->numerator[mean])];
      weights[b] = sums_[get_offset(b, means_->denominator[mean])];
    }
    Estimate result = long_run;
    set_std_error(result, {totals.data(), batches_}, {weights.data(), batches_},
                  estimate_independent_variance);
    if (result.status != Estimate::kOk) result.status = Estimate::kTooShort;
    // Walkers from supplied starts have a common bias, which appears only as a drift over time.
    if (!settings_->starts.empty() && long_run.std_error > result.std_error) {
      result.std_error = long_run.std_error;
      result.degrees_of_freedom = std::min(result.degrees_of_freedom, long_run.degrees_of_freedom);
    }
    return result;
  }

 private:
  size_t get_offset(int batch, int variable) const {
    return static_cast<size_t>(batch) * (means_->width + 1) + variable;
  }

  RatioEstimator ratio_estimator_;
  const Means* means_;
  const WalkSettings* settings_;
  int batches_;
  int batch_ = 0;
  std::vector<double> sums_;
};

}  // namespace

Method make_frontier_method() {
  return make_method<FrontierWalk, FrontierEstimator>({TraceEvent::kWalkerSwitch});
}

}  // namespace netsounder
