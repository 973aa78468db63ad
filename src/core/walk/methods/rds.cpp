// Respondent-driven sampling: the simple walk, reweighted by its stationary distribution.

#include "core/walk/estimators/ratio_estimator.h"
#include "core/walk/method.h"
#include "core/walk/methods/transition_sampler.h"

namespace netsounder {
namespace {

class SimpleWalk {
 public:
  SimpleWalk(const WalkSettings& settings, int walker, Random random)
      : sampler_(settings, random), start_(*sampler_.draw_start(settings, walker)) {}

  const Vertex* start_walk() { return &start_; }

  template <class Sink>
  const Vertex* advance_walk(Vertex v, Neighbours list, Sink& sink) {
    const double weight = sampler_.compute_visit_weight(list);
    const Vertex* next = sampler_.draw_transition(list);
    sink.record_visit(v, list.degree, weight);
    return next;
  }

  template <class Sink>
  const Vertex* handle_unavailable(Vertex /*v*/, Vertex last, Sink& /*sink*/) {
    return sampler_.request_vertex(last);
  }

 private:
  TransitionSampler sampler_;
  Vertex start_;
};

}  // namespace

Method make_rds_method() { return make_method<SimpleWalk, RatioEstimator>(); }

}  // namespace netsounder
