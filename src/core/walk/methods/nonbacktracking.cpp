// The non-backtracking walk (Lee, Xu and Eun 2012). Its stationary distribution is uniform over the
// directed edges, so the weights are those of the simple walk. A jump discards the previous edge,
// which preserves that distribution.

#include "core/walk/estimators/ratio_estimator.h"
#include "core/walk/method.h"
#include "core/walk/methods/transition_sampler.h"

namespace netsounder {
namespace {

class NonBacktrackingWalk {
 public:
  NonBacktrackingWalk(const WalkSettings& settings, int walker, Random random)
      : sampler_(settings, random), start_(*sampler_.draw_start(settings, walker)) {}

  NonBacktrackingMove start_walk() { return &start_; }

  template <class Sink>
  NonBacktrackingMove advance_walk(Vertex v, Neighbours list, Sink& sink) {
    const double weight = sampler_.compute_visit_weight(list);
    const NonBacktrackingMove next = draw_next_vertex(v, list);
    sink.record_visit(v, list.degree, weight);
    return next;
  }

  template <class Sink>
  NonBacktrackingMove handle_unavailable(Vertex v, Vertex last, Sink& /*sink*/) {
    previous_ = v;
    return sampler_.request_vertex(last);
  }

 private:
  static constexpr Vertex kNoVertex = -1;

  NonBacktrackingMove draw_next_vertex(Vertex v, Neighbours list) {
    if (sampler_.should_jump(list)) {
      previous_ = kNoVertex;
      return sampler_.draw_uniform_vertex();
    }
    const Vertex previous = previous_;
    previous_ = v;
    if (__builtin_expect(previous == kNoVertex, 0)) return sampler_.draw_neighbour(list);
    return sampler_.draw_nonbacktracking(list, previous);
  }

  TransitionSampler sampler_;
  Vertex start_;
  Vertex previous_ = kNoVertex;
};

}  // namespace

Method make_nonbacktracking_method() { return make_method<NonBacktrackingWalk, RatioEstimator>(); }

}  // namespace netsounder
