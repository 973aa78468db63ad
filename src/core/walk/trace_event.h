#pragma once

#include "core/graph/graph.h"

namespace netsounder {

// An event between steps. Saved crawls store the numeric value of `kind` and the other four fields
// unchanged, so each kind has a factory function, followed by the accessors that name its fields.
struct TraceEvent {
  enum Kind : int {
    kMember,
    kTourEnd,
    kWalkerSwitch,
    kQueried,
    kDraw,
    kControl,
    kInitialPhase,
    kExact,
    kExpectedVisit,
    kUniformDraw,
    kTotal,
    kTourStart
  };

  // The `vertex` of an event whose vertex is unavailable, or that concerns no vertex.
  static constexpr Vertex kUnavailable = -1;

  // `v` joins the super-node.
  static TraceEvent make_member(Vertex v) { return {kMember, v}; }

  // A tour left the member of rank `origin`, and returned at `v`, the member of rank `arrival`.
  static TraceEvent make_tour_end(Vertex v, int origin, int arrival) {
    return {kTourEnd, v, origin, arrival};
  }
  int origin() const { return first; }
  int arrival() const { return second; }

  // The next step, to `v`, is by this `walker`.
  static TraceEvent make_walker_switch(Vertex v, int walker) { return {kWalkerSwitch, v, walker}; }
  int walker() const { return first; }

  // `v` is queried from now on, which leaves `listed_count` listed vertices. `discovery_index` is
  // the 1-based index of the first list that contained `v`.
  static TraceEvent make_queried(Vertex v, int listed_count, int discovery_index) {
    return {kQueried, v, listed_count, discovery_index};
  }
  int listed_count() const { return first; }
  int discovery_index() const { return second; }

  // A round begins at `v`, drawn from `listed_count` listed vertices. In a stratified crawl,
  // `number` is its sampling weight 1 / p. In a crawl by draws, `number` is its probability of
  // being drawn as a listed vertex, which excludes the uniform draws.
  static TraceEvent make_draw(Vertex v, int listed_count, double number) {
    return {kDraw, v, listed_count, 0, number};
  }
  double sampling_weight() const { return number; }
  double listed_probability() const { return number; }

  // A control's `value` in this round, and its total over the unqueried vertices.
  static TraceEvent make_control(int index, double value) {
    return {kControl, kUnavailable, index, 0, value};
  }
  static TraceEvent make_total(int index, double value) {
    return {kTotal, kUnavailable, index, 0, value};
  }
  int index() const { return first; }
  double value() const { return number; }

  // The next step begins a tour from `v`.
  static TraceEvent make_tour_start(Vertex v) { return {kTourStart, v}; }

  // The initial phase restarts with `walkers` walkers, and discards the first `burn_in` of their
  // combined steps.
  static TraceEvent make_initial_phase(int walkers, int burn_in) {
    return {kInitialPhase, kUnavailable, walkers, burn_in};
  }
  int walkers() const { return first; }
  int burn_in() const { return second; }

  // With profiles: `v` is counted exactly from now on; or `v` has this expected `weight` in the
  // next step.
  static TraceEvent make_exact(Vertex v) { return {kExact, v}; }
  static TraceEvent make_expected_visit(Vertex v, double weight) {
    return {kExpectedVisit, v, 0, 0, weight};
  }
  double weight() const { return number; }

  // A uniform draw returned `v`. It is a recapture if `v` was among the `observed_count` queried or
  // listed vertices.
  static TraceEvent make_uniform_draw(Vertex v, int observed_count, bool is_recapture) {
    return {kUniformDraw, v, observed_count, is_recapture ? 1 : 0};
  }
  int observed_count() const { return first; }
  bool is_recapture() const { return second != 0; }

  Kind kind;
  Vertex vertex;
  int first = 0;
  int second = 0;
  double number = 0;
};

}  // namespace netsounder
