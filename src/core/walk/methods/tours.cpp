// Ratio with tours: the simple walk on the graph with a super-node contracted to one vertex.
//
// A return represents the whole super-node, and is recorded at the members in round-robin order.
// The steps are then an ordinary weighted walk, whose batches give a standard error however few
// tours have ended.

#include "core/walk/estimators/ratio_estimator.h"
#include "core/walk/method.h"
#include "core/walk/methods/super_node.h"

namespace netsounder {
namespace {

class TourWalk {
 public:
  TourWalk(const WalkSettings& settings, int /*walker*/, Random random)
      : sampler_(settings, random),
        super_node_(settings, sampler_.random()),
        jumps_(settings.jumps) {}

  const Vertex* start_walk() { return super_node_.get_next_query(); }

  template <class Sink>
  const Vertex* advance_walk(Vertex v, Neighbours list, Sink& sink) {
    if (!is_touring_) {
      super_node_.add_list(v, list);
      sink.emit_event(TraceEvent::make_member(v));
      return query_super_node();
    }
    if (__builtin_expect(!super_node_.contains_vertex(v), 1)) {
      sink.record_visit(v, list.degree, sampler_.compute_visit_weight(list));
      return sampler_.draw_transition(list);
    }
    sink.record_visit(super_node_[member_index_].vertex, super_node_[member_index_].degree,
                      return_weight_);
    if (++member_index_ == super_node_.size()) member_index_ = 0;
    return start_tour();
  }

  template <class Sink>
  const Vertex* handle_unavailable(Vertex /*v*/, Vertex last, Sink& /*sink*/) {
    if (is_touring_) return sampler_.request_vertex(last);
    super_node_.skip_member();
    return query_super_node();
  }

 private:
  const Vertex* query_super_node() {
    if (!super_node_.is_complete()) return start_walk();
    contract_super_node();
    return start_tour();
  }

  void contract_super_node() {
    size_t entries = 0;
    for (int index = 0; index < super_node_.size(); ++index) entries += super_node_[index].degree;
    exits_.resize(entries);
    auto next = exits_.begin();
    for (int index = 0; index < super_node_.size(); ++index) {
      for (const Vertex v : super_node_[index].list()) {
        *next = v;
        next += super_node_.contains_vertex(v) ? 0 : 1;
      }
    }
    exits_.erase(next, exits_.end());
    stationary_weight_ = static_cast<double>(exits_.size()) + jumps_ * super_node_.size();
    // A super-node with no outgoing edges or jumps contains every reachable vertex.
    if (stationary_weight_ == 0) exits_.push_back(super_node_[0].vertex);
    return_weight_ = stationary_weight_ > 0 ? super_node_.size() / stationary_weight_ : 1;
    is_touring_ = true;
  }

  const Vertex* start_tour() {
    const auto exits = static_cast<int>(exits_.size());
    if (jumps_ > 0 && sampler_.random().draw_uniform() * stationary_weight_ >= exits)
      return sampler_.draw_uniform_vertex();
    return sampler_.draw_neighbour({exits_.data(), exits});
  }

  TransitionSampler sampler_;
  SuperNode super_node_;
  double jumps_;
  bool is_touring_ = false;
  std::vector<Vertex> exits_;  // The outer endpoint of each edge that leaves the super-node.
  double stationary_weight_ = 0;
  double return_weight_ = 0;
  int member_index_ = 0;
};

}  // namespace

Method make_tours_method() { return make_method<TourWalk, RatioEstimator>({TraceEvent::kMember}); }

}  // namespace netsounder
