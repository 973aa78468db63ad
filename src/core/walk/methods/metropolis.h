#pragma once

#include <limits>

#include "core/walk/methods/transition_sampler.h"

namespace netsounder {

// The state of a Metropolis-Hastings chain with a uniform stationary distribution. The initial
// state has no vertex, and accepts any proposal.
class MetropolisChain {
 public:
  Vertex vertex() const { return vertex_; }
  Neighbours list() const { return {first_, degree_}; }

  void move_to(Vertex v, Neighbours list) {
    vertex_ = v;
    first_ = list.first;
    degree_ = list.degree;
  }

  // Both accept or reject the proposal `v`, and return the next proposal.
  const Vertex* take_step(Vertex v, Neighbours list, TransitionSampler& sampler) {
    if (!sampler.has_jumps()) return take_step_without_jumps(v, list, sampler.random());
    const bool accepted = sampler.random().draw_uniform() * sampler.get_stationary_weight(list) <=
                          sampler.get_stationary_weight(this->list());
    move_if_below(0, accepted ? 1 : 0, v, list);
    return sampler.draw_transition(this->list());
  }

  const Vertex* take_step_without_jumps(Vertex v, Neighbours list, Random& random) {
    UniformFraction draws(random.draw_bits());
    move_if_below(draws.draw_below(list.degree), degree_, v, list);
    return first_ + static_cast<uint32_t>(draws.draw_below(degree_));
  }

 private:
  // Acceptance is random, so a branch on it would be mispredicted half of the time. The empty
  // assembly statements prevent the compiler from merging the three conditional moves into one
  // branch.
  void move_if_below(int drawn, int bound, Vertex v, Neighbours list) {
    const auto select_value = [drawn, bound](auto current, auto proposed) {
      int drawn_copy = drawn;
      __asm__("" : "+r"(drawn_copy), "+r"(current), "+r"(proposed));
      auto selected = drawn_copy < bound ? proposed : current;
      __asm__("" : "+r"(selected));
      return selected;
    };
    degree_ = select_value(degree_, list.degree);
    first_ = select_value(first_, list.first);
    vertex_ = select_value(vertex_, v);
  }

  int degree_ = std::numeric_limits<int>::max();
  const Vertex* first_ = nullptr;
  Vertex vertex_ = 0;
};

}  // namespace netsounder
