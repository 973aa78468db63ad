// Metropolis-Hastings: the simple walk's moves, thinned to a uniform stationary distribution.

#include "core/walk/estimators/ratio_estimator.h"
#include "core/walk/method.h"
#include "core/walk/methods/metropolis.h"

namespace netsounder {
namespace {

class MetropolisWalk {
 public:
  MetropolisWalk(const WalkSettings& settings, int walker, Random random)
      : sampler_(settings, random), start_(*sampler_.draw_start(settings, walker)) {}

  const Vertex* start_walk() { return &start_; }

  template <class Sink>
  const Vertex* advance_walk(Vertex proposed, Neighbours list, Sink& sink) {
    const Vertex* next = chain_.take_step(proposed, list, sampler_);
    sink.record_visit(chain_.vertex(), chain_.list().degree, 1);
    return next;
  }

  template <class Sink>
  const Vertex* handle_unavailable(Vertex /*v*/, Vertex /*last*/, Sink& sink) {
    return advance_walk(chain_.vertex(), chain_.list(), sink);
  }

 private:
  TransitionSampler sampler_;
  Vertex start_;
  MetropolisChain chain_;
};

// The chain seldom reaches the leaves of a high-degree vertex, and then stays there for many steps.
// A crawl without such a sojourn has both a wrong mean and an underestimated variance, so the
// variance includes one extra batch.
struct MetropolisEstimator : RatioEstimator {
  using RatioEstimator::RatioEstimator;

  Estimate compute_estimate(int mean) const { return RatioEstimator::compute_estimate(mean, 1); }
};

}  // namespace

Method make_mh_method() { return make_method<MetropolisWalk, MetropolisEstimator>(); }

}  // namespace netsounder
