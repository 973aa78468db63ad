// The reinforcement-learning method: tours out of a super-node, each from a uniform member.

#include <utility>

#include "core/walk/estimators/learning_estimator.h"
#include "core/walk/method.h"
#include "core/walk/methods/metropolis.h"
#include "core/walk/methods/super_node.h"

namespace netsounder {
namespace {

class LearningWalk {
 public:
  LearningWalk(const WalkSettings& settings, int /*walker*/, Random random)
      : degree_target_(settings.degree_target),
        sampler_(settings, random),
        super_node_(settings, sampler_.random()) {}

  const Vertex* start_walk() { return super_node_.get_next_query(); }

  template <class Sink>
  const Vertex* advance_walk(Vertex v, Neighbours list, Sink& sink) {
    const Vertex* next = nullptr;
    if (__builtin_expect(stage_ == Stage::kDefaultTours, 1)) {
      next = chain_.take_step_without_jumps(v, list, sampler_.random());
      sink.record_visit(chain_.vertex(), chain_.list().degree, 1);
    } else if (stage_ == Stage::kQueryingMembers) {
      super_node_.add_list(v, list);
      sink.emit_event(TraceEvent::make_member(v));
      return query_super_node();
    } else if (degree_target_) {
      chain_.move_to(v, list);
      next = sampler_.draw_transition(list);
      // The average over tours must weight each tour by the stationary probability of its origin.
      sink.record_visit(v, list.degree,
                        sampler_.get_stationary_weight(super_node_[origin_].list()));
    } else {
      next = chain_.take_step(v, list, sampler_);
      sink.record_visit(chain_.vertex(), chain_.list().degree, 1);
    }
    const int rank = super_node_.find_rank(chain_.vertex());
    if (rank == SuperNode::kOutside) return next;
    sink.emit_event(
        TraceEvent::make_tour_end(chain_.vertex(), super_node_.get_rank(origin_), rank));
    return start_tour();
  }

  template <class Sink>
  const Vertex* handle_unavailable(Vertex /*v*/, Vertex /*last*/, Sink& sink) {
    if (stage_ != Stage::kQueryingMembers)
      return advance_walk(chain_.vertex(), chain_.list(), sink);
    super_node_.skip_member();
    return query_super_node();
  }

 private:
  enum class Stage { kDefaultTours, kOtherTours, kQueryingMembers };

  const Vertex* query_super_node() {
    if (!super_node_.is_complete()) return start_walk();
    stage_ = degree_target_ || sampler_.has_jumps() ? Stage::kOtherTours : Stage::kDefaultTours;
    second_next_origin_ = sampler_.random().draw_below(super_node_.size());
    plan_tour();
    return start_tour();
  }

  const Vertex* start_tour() {
    origin_ = next_origin_;
    chain_.move_to(super_node_[origin_].vertex, super_node_[origin_].list());
    const Vertex* first =
        sampler_.should_jump(chain_.list()) ? sampler_.draw_uniform_vertex() : next_exit_;
    plan_tour();
    return first;
  }

  // The exit is drawn one tour ahead and the origin two tours ahead, to hide the memory latency of
  // both.
  void plan_tour() {
    UniformFraction draws(sampler_.random().draw_bits());
    next_origin_ = std::exchange(second_next_origin_, draws.draw_below(super_node_.size()));
    __builtin_prefetch(&super_node_[second_next_origin_]);
    const Neighbours list = super_node_[next_origin_].list();
    next_exit_ = list.first + draws.draw_below(list.degree);
    prefetch(next_exit_);
  }

  MetropolisChain chain_;
  Stage stage_ = Stage::kQueryingMembers;
  bool degree_target_;
  int origin_ = 0;
  int next_origin_ = 0;
  int second_next_origin_ = 0;
  const Vertex* next_exit_ = nullptr;
  TransitionSampler sampler_;
  SuperNode super_node_;
};

}  // namespace

Method make_rl_method() {
  return make_method<LearningWalk, LearningEstimator>({TraceEvent::kMember, TraceEvent::kTourEnd});
}

}  // namespace netsounder
