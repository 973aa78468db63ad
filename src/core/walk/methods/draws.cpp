// A crawl by draws. Each round queries one new vertex v. With probability u it is uniform among the
// U unqueried vertices. Otherwise it is a listed vertex, drawn in proportion to a size measure e(v)
// that increases with its predicted degree. So its probability is
//
//   p(v) = u / U + (1 - u) e(v) / sum(e),
//
// and the sum of f over the queried vertices, plus f(v) / p(v), is unbiased for the total of any f
// (Des Raj 1956). The choice of u and e is specific to this package.

#include <algorithm>
#include <array>
#include <cmath>

#include "core/walk/estimators/draw_estimator.h"
#include "core/walk/method.h"
#include "core/walk/methods/strata.h"

namespace netsounder {
namespace {

class DrawWalk : public DrawRequester {
 public:
  DrawWalk(const WalkSettings& settings, int /*walker*/, Random random)
      : settings_(&settings), random_(random), strata_(settings) {}

  const Vertex* start_walk() { return request_next_vertex(); }

  const Vertex* accept_draw(Vertex v) {
    request_ = v;
    return &request_;
  }

  template <class Sink>
  const Vertex* advance_walk(Vertex v, Neighbours list, Sink& sink) {
    strata_.register_vertices(v);
    sink.record_visit(v, list.degree, 0);
    if (source_ == DrawSource::kUniform) record_uniform_draw(v, sink);
    if (strata_.is_queried(v))
      return source_ == DrawSource::kUniform ? request_uniform_draw() : request_next_vertex();
    if (source_ != DrawSource::kNone) emit_round_events(v, v, sink);
    ++available_count_;
    strata_.register_vertices(list);
    strata_.record_query(v);
    strata_.add_neighbours(list, 0);
    sink.emit_event(
        TraceEvent::make_queried(v, strata_.listed_count(), strata_.discovery_index(v)));
    last_vertex_ = v;
    return request_next_vertex();
  }

  // Uniform draws sample the available vertices, so a draw of an unavailable vertex is a miss and
  // is repeated.
  template <class Sink>
  const Vertex* handle_unavailable(Vertex v, Vertex /*last*/, Sink& sink) {
    strata_.register_vertices(v);
    if (source_ == DrawSource::kUniform) return request_uniform_draw();
    if (source_ == DrawSource::kListed) emit_round_events(v, TraceEvent::kUnavailable, sink);
    if (!strata_.is_queried(v)) strata_.record_query(v);
    sink.emit_event(TraceEvent::make_queried(TraceEvent::kUnavailable, strata_.listed_count(), 0));
    return request_next_vertex();
  }

 private:
  // How the requested vertex was selected. kNone: it is a start, or no vertex remains to be drawn.
  enum class DrawSource { kNone, kUniform, kListed };

  const Vertex* request_uniform_draw() { return accept_draw(kDrawRequest); }

  const Vertex* request_next_vertex() {
    source_ = DrawSource::kNone;
    if (start_index_ < settings_->starts.size())
      return accept_draw(settings_->starts[start_index_++]);
    if (available_count_ == settings_->population && available_count_ > 0)
      return accept_draw(last_vertex_);
    plan_round();
    source_ =
        random_.draw_uniform() < uniform_probability_ ? DrawSource::kUniform : DrawSource::kListed;
    if (source_ == DrawSource::kUniform) return request_uniform_draw();
    return accept_draw(strata_.draw_vertex([this](int level) { return size_measures_[level]; },
                                           total_size_measure_, random_));
  }

  // Sets u and e. A vertex's degree over the mean degree is predicted as
  //
  //   r = (its listings + kShape) / (the mean listings of the unqueried + kShape),
  //
  // the posterior mean for Poisson listings under a gamma prior. The vertex should be drawn
  // sqrt(1 + (r / kHubRatio)^2) times as often as one with r = 0, which is Neyman allocation for a
  // mixture of ordinary variables and the degree. e is the resulting excess over the probability of
  // an unlisted vertex. Some rounds always draw a listed vertex, since those draws form the sample
  // of ties.
  void plan_round() {
    // Tuned on the six networks of bench/README.md.
    constexpr double kShape = 0.3;
    constexpr double kHubRatio = 6;
    constexpr double kMinUniform = 0.5;
    constexpr double kMaxUniform = 0.85;
    constexpr double kMidLevel = 1.5;  // A level's scores are 1 to 2 times its minimum.
    const Strata::Auxiliaries& totals = strata_.totals();
    uniform_probability_ = 1;
    if (strata_.listed_count() == 0) return;
    const double size =
        settings_->population > 0 ? settings_->population : marked_ / (recaptures_ + 1);
    const double unqueried = std::max<double>(size - available_count_, strata_.listed_count());
    const double scale = 1 / ((totals.listings / unqueried + kShape) * kHubRatio);
    const double listings_per_score = totals.listings / totals.score;
    const double base = std::sqrt(1 + kShape * scale * kShape * scale);
    for (int level = strata_.min_level(); level <= strata_.max_level(); ++level) {
      const double scaled_ratio =
          (kMidLevel * Strata::get_min_score(level) * listings_per_score + kShape) * scale;
      size_measures_[level] = std::sqrt(1 + scaled_ratio * scaled_ratio) / base - 1;
    }
    total_size_measure_ =
        strata_.sum_size_measures([this](int level) { return size_measures_[level]; });
    // Uniform draws are made less often, by the square root of `draw_cost`.
    const double uniform_size = unqueried / std::sqrt(settings_->draw_cost);
    uniform_probability_ =
        std::clamp(uniform_size / (uniform_size + total_size_measure_), kMinUniform, kMaxUniform);
  }

  template <class Sink>
  void record_uniform_draw(Vertex v, Sink& sink) {
    const int observed_count = strata_.queried_count() + strata_.listed_count();
    marked_ += observed_count;
    recaptures_ += strata_.is_unobserved(v) ? 0 : 1;
    sink.emit_event(TraceEvent::make_uniform_draw(v, observed_count, !strata_.is_unobserved(v)));
  }

  // Records the terms of p(v), and each control with its total, since U may not be known until
  // later.
  template <class Sink>
  void emit_round_events(Vertex v, Vertex event_vertex, Sink& sink) {
    const Strata::Auxiliaries values = strata_.get_auxiliaries(v);
    const Strata::Auxiliaries& totals = strata_.totals();
    const double listed_probability = values.listed > 0 ? (1 - uniform_probability_) *
                                                              size_measures_[strata_.get_level(v)] /
                                                              total_size_measure_
                                                        : 0;
    sink.emit_event(TraceEvent::make_draw(event_vertex, std::max(strata_.listed_count(), 1),
                                          listed_probability));
    const auto emit_control = [&](Control index, double Strata::Auxiliaries::*member) {
      if (values.*member != 0) sink.emit_event(TraceEvent::make_control(index, values.*member));
      sink.emit_event(TraceEvent::make_total(index, totals.*member));
    };
    emit_control(kLogListings, &Strata::Auxiliaries::log_listings);
    emit_control(kIsListed, &Strata::Auxiliaries::listed);
    emit_control(kScore, &Strata::Auxiliaries::score);
    emit_control(kListings, &Strata::Auxiliaries::listings);
    sink.emit_event(TraceEvent::make_control(kUniformProbability, uniform_probability_));
  }

  const WalkSettings* settings_;
  Random random_;
  Strata strata_;
  DrawSource source_ = DrawSource::kNone;
  Vertex request_ = kDrawRequest;
  Vertex last_vertex_ = 0;
  size_t start_index_ = 0;
  double available_count_ = 0;
  // Sums over the uniform draws: the number of vertices observed before each draw, and the number
  // of draws that returned an observed vertex. They estimate the number of vertices, as in
  // draw_estimator.cpp.
  double marked_ = 0;
  double recaptures_ = 0;
  double uniform_probability_ = 1;
  std::array<double, Strata::kLevels> size_measures_{};
  double total_size_measure_ = 0;
};

}  // namespace

Method make_draws_method() {
  return make_round_method<DrawWalk, DrawEstimator>({TraceEvent::kQueried, TraceEvent::kDraw,
                                                     TraceEvent::kControl, TraceEvent::kTotal,
                                                     TraceEvent::kUniformDraw});
}

}  // namespace netsounder
