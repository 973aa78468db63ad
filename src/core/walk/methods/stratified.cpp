// The stratified crawl, which is specific to this package. The vertices are in three strata: A,
// queried; B, listed but not queried; and C, unobserved. After an initial phase of walking
// (initial_walkers.h), each round freezes the strata and draws a vertex b from B with probability
// p. From each of b's neighbours in C, with probability q, it starts a tour: a non-backtracking
// walk that ends on leaving C. With d the degree, the round estimates the total of any variable f
// by
//
//   Y = sum of f over A + f(b) / p + (sum of f(v) / d(v) over the tours' visits) / (p q).
//
// If one tour began along every edge into C, each v in C would be visited d(v) times on average. So
// Y is unbiased, given the past. vignette("random-walks") has the proof, and allocation.h chooses p
// and q.
//
// With profiles, a list also gives the values and degrees of its entries. The sum over B is then
// exact, and each step counts the mean of f(u) / d(u) over the vertices u that it could move to,
// instead of the value at the vertex that it moves to.
//
// An unexpanded vertex is visited, with its follower count as its degree, but the walk then returns
// to the previous vertex.
//
// A constant that is called tuned, here and in the files that this one includes, has no derivation.
// It was chosen by simulation on the six networks and the hard suite of bench/README.md.

#include <algorithm>
#include <utility>

#include "core/walk/estimators/stratified_estimator.h"
#include "core/walk/method.h"
#include "core/walk/methods/allocation.h"
#include "core/walk/methods/draw_schedule.h"
#include "core/walk/methods/initial_walkers.h"
#include "core/walk/methods/strata_state.h"
#include "core/walk/methods/transition_sampler.h"

namespace netsounder {
namespace {

class StratifiedWalk : public DrawRequester, private StrataState {
 public:
  StratifiedWalk(const WalkSettings& settings, int /*walker*/, Random random)
      : StrataState(settings),
        sampler_(settings, random),
        schedule_(settings),
        initial_walkers_(settings) {}

  const Vertex* start_walk() { return request_next_seed(); }

  const Vertex* accept_draw(Vertex v) { return sampler_.request_vertex(v); }

  template <class Sink>
  const Vertex* advance_walk(Vertex v, Neighbours list, Sink& sink) {
    strata_.register_vertices(v);
    strata_.register_vertices(list);
    if (is_drawing_) return process_uniform_draw(v, list, sink);
    if (list.degree == 0 && is_walking()) return visit_dead_end(v, sink);
    if (stage_ == Stage::kInitialPhase) return take_initial_step(v, list, sink);
    if (stage_ == Stage::kTouring) return take_tour_step(v, list, sink);
    sink.record_visit(v, list.degree, 0);
    if (stage_ == Stage::kSeeding) return process_seed(v, list, sink);
    if (stage_ == Stage::kDrawn) return begin_round(v, list, sink);
    if (stage_ == Stage::kExhausted) return request_next_round(sink);
    round_queries_.emplace_back(v, list);
    return start_next_tour(sink);
  }

  template <class Sink>
  const Vertex* handle_unavailable(Vertex v, Vertex /*last*/, Sink& sink) {
    strata_.register_vertices(v);
    if (is_drawing_) return sampler_.request_vertex(kDrawRequest);
    has_unavailable_ = true;
    if (stage_ == Stage::kSeeding) return process_seed(v, {}, sink, false);
    if (stage_ == Stage::kDrawn) return begin_round(TraceEvent::kUnavailable, {}, sink);
    return stage_ == Stage::kInitialPhase ? reverse_initial_walker(v, sink) : reverse_tour(v, sink);
  }

 private:
  static constexpr Vertex kNoVertex = -1;

  // The role of the requested vertex. kEnding: the observed vertex at which a tour ended.
  // kExhausted: any queried vertex, since no listed vertex remains to be drawn.
  enum class Stage { kSeeding, kInitialPhase, kDrawn, kTouring, kEnding, kExhausted };

  // A tour that will start from `origin` and visit `first` next. Its weight is 1 / (p q).
  struct PendingTour {
    Vertex origin;
    Vertex first;
    double weight;
  };

  bool is_walking() const {
    return stage_ == Stage::kInitialPhase || stage_ == Stage::kTouring || stage_ == Stage::kEnding;
  }

  // Visits a vertex with an empty list: it is unexpanded, or its list is private.
  template <class Sink>
  const Vertex* visit_dead_end(Vertex v, Sink& sink) {
    has_unavailable_ = has_unavailable_ || !has_profiles() || !is_unexpanded(v);
    const double weight = is_in_population(v) ? 1 / get_clamped_degree(v) : 0;
    if (stage_ != Stage::kInitialPhase) {
      sink.record_visit(v, 0, stage_ == Stage::kTouring ? tour_weight_ * weight : 0);
      return reverse_tour(v, sink);
    }
    sink.record_visit(v, 0, weight);
    const Vertex* previous_vertex = reverse_initial_walker(v, sink);
    if (weight == 0) return previous_vertex;
    initial_walkers_.switch_walker();
    return initial_walkers_.next_vertex();
  }

  template <class Sink>
  const Vertex* reverse_initial_walker(Vertex v, Sink& sink) {
    record_query(v, {}, sink, is_in_population(v));
    if (has_profiles()) emit_expected_visit(initial_walkers_.previous(), 1, sink);
    initial_walkers_.reverse_step(v);
    return initial_walkers_.next_vertex();
  }

  template <class Sink>
  const Vertex* reverse_tour(Vertex v, Sink& sink) {
    round_queries_.emplace_back(v, Neighbours{});
    const Vertex previous_vertex = std::exchange(previous_, v);
    stage_ = Stage::kTouring;
    if (previous_vertex == tour_origin_) return start_next_tour(sink);
    if (has_profiles()) emit_expected_visit(previous_vertex, tour_weight_, sink);
    return sampler_.request_vertex(previous_vertex);
  }

  const Vertex* request_next_seed() {
    is_drawing_ = settings_->starts.empty() && settings_->draw_cost > 0;
    return is_drawing_ ? sampler_.request_vertex(kDrawRequest)
                       : sampler_.draw_start(*settings_, seed_count_);
  }

  template <class Sink>
  const Vertex* process_seed(Vertex v, Neighbours list, Sink& sink, bool is_available = true) {
    ++seed_count_;
    record_query(v, list, sink, is_available);
    if (list.degree > 0) initial_walkers_.add_start(v, list);
    if (is_available) last_seed_ = v;
    if (seed_count_ < settings_->seeds) return request_next_seed();
    initial_walkers_.sort_starts();
    return begin_initial_phase(sink);
  }

  template <class Sink>
  const Vertex* begin_initial_phase(Sink& sink) {
    initial_walkers_.assign_starts(sampler_);
    sink.emit_event(TraceEvent::make_initial_phase(std::max(initial_walkers_.count(), 1),
                                                   initial_walkers_.burn_in()));
    stage_ = Stage::kInitialPhase;
    return initial_walkers_.count() == 0 ? begin_rounds(sink) : initial_walkers_.next_vertex();
  }

  // One step of the initial phase.
  template <class Sink>
  const Vertex* take_initial_step(Vertex v, Neighbours list, Sink& sink) {
    const double inverse_degree = 1.0 / list.degree;
    if (has_profiles()) {
      for (const Vertex w : list) emit_expected_visit(w, inverse_degree, sink);
      emit_unexpanded_visits(v, inverse_degree, true, sink);
      correct_profile_degree(v, list, 1, sink);
    }
    sink.record_visit(v, list.degree, inverse_degree);
    allocation_.count_initial_visit(inverse_degree);
    initial_walkers_.take_step(v, list, sampler_);
    if (!strata_.is_queried(v)) {
      const int early_overlap =
          record_query(v, list, sink, true, (strata_.queried_count() + 1) / 2);
      initial_walkers_.count_query(early_overlap * inverse_degree, strata_.queried_count());
    }
    if (initial_walkers_.is_phase_complete(strata_.queried_count()) || listed_count() == 0) {
      return begin_rounds(sink);
    }
    if (initial_walkers_.is_trapped()) {
      if (initial_walkers_.is_last_walker()) return begin_rounds(sink);
      initial_walkers_.invalidate_position();
      return begin_initial_phase(sink);
    }
    initial_walkers_.switch_walker();
    return resume_initial_phase();
  }

  const Vertex* resume_initial_phase() {
    is_drawing_ = schedule_.is_due(strata_);
    return is_drawing_ ? sampler_.request_vertex(kDrawRequest) : initial_walkers_.next_vertex();
  }

  template <class Sink>
  const Vertex* process_uniform_draw(Vertex v, Neighbours list, Sink& sink) {
    is_drawing_ = false;
    schedule_.count_draw();
    sink.record_visit(v, list.degree, 0);
    sink.emit_event(TraceEvent::make_uniform_draw(
        v, strata_.queried_count() + strata_.listed_count(), !strata_.is_unobserved(v)));
    if (stage_ == Stage::kSeeding) return process_seed(v, list, sink);
    record_query(v, list, sink);
    return stage_ == Stage::kInitialPhase ? resume_initial_phase() : request_next_round(sink);
  }

  template <class Sink>
  const Vertex* begin_rounds(Sink& sink) {
    allocation_.begin_rounds();
    return request_next_round(sink);
  }

  template <class Sink>
  const Vertex* request_next_round(Sink& sink) {
    add_deferred_lists(sink);
    const bool is_exhausted = strata_.listed_count() == 0;
    stage_ = is_exhausted ? Stage::kExhausted : Stage::kDrawn;
    const bool can_draw =
        settings_->draw_cost > 0 && strata_.queried_count() != settings_->population;
    is_drawing_ = can_draw && (is_exhausted || schedule_.is_due(strata_));
    if (is_drawing_) return sampler_.request_vertex(kDrawRequest);
    if (is_exhausted) return sampler_.request_vertex(last_seed_);
    const SizeMeasure size_measure(strata_, *settings_, entry_count_);
    const double total = strata_.sum_size_measures(size_measure);
    drawn_ = strata_.draw_vertex(size_measure, total, sampler_.random());
    draw_weight_ = total / size_measure(strata_.get_level(drawn_));
    return &drawn_;
  }

  template <class Sink>
  const Vertex* begin_round(Vertex v, Neighbours list, Sink& sink) {
    const Strata::Auxiliaries values = strata_.get_auxiliaries(drawn_);
    const Strata::Auxiliaries& totals = strata_.totals();
    sink.emit_event(TraceEvent::make_draw(v, strata_.listed_count(), draw_weight_));
    // Each control is b's value minus the mean over B, so it has mean 0 once it is divided by p.
    sink.emit_event(TraceEvent::make_control(
        kLogListings, values.log_listings - totals.log_listings / totals.listed));
    sink.emit_event(TraceEvent::make_control(
        kListedOnce, values.listed_once - totals.listed_once / totals.listed));
    round_queries_.assign(1, {drawn_, list});
    schedule_.begin_round(strata_);
    pending_tours_.clear();
    excess_end_weight_ = 0;
    if (has_profiles()) emit_unexpanded_visits(drawn_, draw_weight_, false, sink);
    plan_tours(list, sink);
    for (const auto& [origin, deferred_list] : deferred_lists_) {
      plan_tours_from(origin, deferred_list);
    }
    return start_next_tour(sink);
  }

  // Chooses the tours from b: a uniform sample of its `count` unobserved neighbours, whose size is
  // `expected` after stochastic rounding. So q = expected / count.
  template <class Sink>
  void plan_tours(Neighbours list, Sink& sink) {
    exits_.resize(list.degree + 1);
    int count = 0;
    for (const Vertex w : list) {
      exits_[count] = w;
      count += strata_.is_unobserved(w) ? 1 : 0;
    }
    if (count == 0) return;
    if (has_profiles()) {
      for (int i = 0; i < count; ++i) emit_expected_visit(exits_[i], draw_weight_, sink);
    }
    const double expected = allocation_.compute_expected_tours(
        count, draw_weight_, strata_.listed_count(), has_profiles());
    const int tours =
        std::min(count, static_cast<int>(expected + sampler_.random().draw_uniform()));
    const double weight = draw_weight_ * count / expected;
    excess_end_weight_ += weight * (expected - tours);
    for (int tour = 0; tour < tours; ++tour) {
      std::swap(exits_[sampler_.random().draw_below(count)], exits_[count - 1]);
      pending_tours_.push_back({drawn_, exits_[--count], weight});
    }
  }

  // The entries of a deferred list (strata_state.h) stay in C. So in every round, tours also start
  // from the list's vertex `origin`, on average 1 / weight of them along each edge.
  void plan_tours_from(Vertex origin, Neighbours list) {
    const double weight = allocation_.compute_balanced_weight(strata_.listed_count());
    const double expected = list.degree / weight;
    const auto candidate_count = static_cast<int>(expected + sampler_.random().draw_uniform());
    for (int candidate = 0; candidate < candidate_count; ++candidate) {
      const Vertex first = *sampler_.draw_neighbour(list);
      if (strata_.is_unobserved(first)) pending_tours_.push_back({origin, first, weight});
    }
  }

  template <class Sink>
  const Vertex* start_next_tour(Sink& sink) {
    if (!pending_tours_.empty()) {
      const PendingTour tour = pending_tours_.back();
      pending_tours_.pop_back();
      previous_ = tour_origin_ = tour.origin;
      tour_weight_ = tour.weight;
      stage_ = Stage::kTouring;
      sink.emit_event(TraceEvent::make_tour_start(tour.origin));
      return sampler_.request_vertex(tour.first);
    }
    sink.emit_event(TraceEvent::make_control(kTourEnds, excess_end_weight_ / draw_weight_));
    for (const auto& [v, list] : round_queries_)
      record_query(v, list, sink, list.degree > 0 || is_in_population(v));
    return request_next_round(sink);
  }

  // One step of a tour, which then ends with probability `terminal_count` / `onward_count`.
  template <class Sink>
  const Vertex* take_tour_step(Vertex v, Neighbours list, Sink& sink) {
    const int onward_count = std::max(list.degree - 1, 1);
    int terminal_count = strata_.is_unobserved(previous_) ? 0 : -1;
    for (const Vertex w : list) terminal_count += strata_.is_unobserved(w) ? 0 : 1;
    if (has_profiles()) {
      correct_profile_degree(v, list, tour_weight_, sink);
      for (const Vertex w : list) {
        if (!strata_.is_unobserved(w) || (w == previous_ && list.degree > 1)) continue;
        emit_expected_visit(w, tour_weight_ / onward_count, sink);
      }
      emit_unexpanded_visits(v, tour_weight_ / list.degree, false, sink);
    }
    sink.record_visit(v, list.degree, tour_weight_ / list.degree);
    round_queries_.emplace_back(v, list);
    schedule_.count_unobserved(tour_weight_ / list.degree);
    allocation_.count_tour_visit(list.degree, strata_.queried_count());

    const Vertex* next = &*sampler_.draw_nonbacktracking(list, previous_);
    const bool is_last_step = !strata_.is_unobserved(*next);
    if (list.degree > 1)
      excess_end_weight_ += tour_weight_ * ((is_last_step ? 1 : 0) -
                                            static_cast<double>(terminal_count) / onward_count);
    previous_ = v;
    if (!is_last_step) return next;
    if (!has_unavailable_ && !is_unexpanded(*next)) return start_next_tour(sink);
    stage_ = Stage::kEnding;
    return next;
  }

  TransitionSampler sampler_;
  DrawSchedule schedule_;
  InitialWalkers initial_walkers_;
  TourAllocation allocation_;
  Stage stage_ = Stage::kSeeding;
  bool is_drawing_ = false;  // Whether the next vertex is a uniform draw.
  Vertex last_seed_ = 0;
  // No tour starts from an unavailable or unexpanded vertex, so no tour may end at one. Once the
  // crawl has found such a vertex that its profile does not identify, a tour must query its last
  // vertex to confirm that it has ended.
  bool has_unavailable_ = false;

  // The current round.
  Vertex drawn_ = kNoVertex;
  double draw_weight_ = 0;  // 1 / p.
  std::vector<Vertex> exits_;
  std::vector<PendingTour> pending_tours_;
  std::vector<AdjacencyRow>
      round_queries_;  // The vertices it has queried, which join A when it ends.
  Vertex tour_origin_ = kNoVertex;
  double tour_weight_ = 0;
  // The weight of the tours that ended or were never started, minus its expectation. It has mean 0,
  // and is high in a round that happened to visit too little of C.
  double excess_end_weight_ = 0;
  Vertex previous_ = kNoVertex;
};

}  // namespace

Method make_stratified_method() {
  return make_round_method<StratifiedWalk, StratifiedEstimator>(
      {TraceEvent::kQueried, TraceEvent::kDraw, TraceEvent::kControl, TraceEvent::kInitialPhase,
       TraceEvent::kExact, TraceEvent::kExpectedVisit, TraceEvent::kUniformDraw,
       TraceEvent::kTourStart});
}

}  // namespace netsounder
