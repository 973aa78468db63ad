#include "walk_convert.h"

namespace netsounder {
namespace {

template <class Vector, class Item, class Field>
Vector make_column(const std::vector<Item>& items, Field get_field) {
  Vector values = Rcpp::no_init(items.size());
  std::transform(items.begin(), items.end(), values.begin(), get_field);
  return values;
}

}  // namespace

using Rcpp::IntegerVector;
using Rcpp::Named;
using Rcpp::NumericVector;

WalkSettings as_settings(const Rcpp::List& settings) {
  WalkSettings result;
  result.id_bound = settings["id_bound"];
  result.population = settings["population"];
  result.jumps = settings["jumps"];
  result.starts = as_zero_based(settings["starts"]);
  result.walkers = settings["walkers"];
  result.burn_in = Rcpp::as<int>(settings["burn_in"]);
  result.inner_walkers = settings["inner_walkers"];
  result.seeds = settings["seeds"];
  result.super_size = settings["super_size"];
  result.draw_cost = settings["draw_cost"];
  result.uses_profiles = settings["uses_profiles"];
  result.degree_target = settings["degree_target"];
  const std::string normaliser = settings["normaliser"];
  if (normaliser == "first") result.normaliser = Normaliser::kFirst;
  if (normaliser == "min") result.normaliser = Normaliser::kMin;
  result.schedule = as_double_span(settings["schedule"]);
  require_valid(result.walkers > 0 && result.burn_in >= 0 && result.super_size >= 0, "crawl",
                "settings");
  return result;
}

Means as_means(const Rcpp::List& means) {
  SEXP values = get_field(means, "values");
  return {as_double_span(values).begin(), Rf_nrows(values),
          as_int_span(get_field(means, "numerator")), as_int_span(get_field(means, "denominator"))};
}

Unit as_unit(const std::string& unit) {
  if (unit == "requests") return Unit::kRequests;
  return unit == "steps" ? Unit::kSteps : Unit::kQueries;
}

std::vector<TimedEvent> as_events(const Rcpp::List& events) {
  const Span<int> step = as_int_span(get_field(events, "step"));
  const Span<int> kind = as_int_span(get_field(events, "kind"));
  const Span<int> vertex = as_int_span(get_field(events, "vertex"));
  const Span<int> from = as_int_span(get_field(events, "from"));
  const Span<int> to = as_int_span(get_field(events, "to"));
  const Span<double> value = as_double_span(get_field(events, "value"));
  for (const int64_t size : {kind.size(), vertex.size(), from.size(), to.size(), value.size()}) {
    require_valid(size == step.size(), "crawl", "trace");
  }
  std::vector<TimedEvent> result(step.size());
  for (int64_t i = 0; i < step.size(); ++i) {
    result[i] = {step[i],
                 {static_cast<TraceEvent::Kind>(kind[i]), vertex[i], from[i], to[i], value[i]}};
  }
  return result;
}

// The trace numbers the vertices from 0: the queried vertices in order, then those known only by a
// profile.
Rcpp::List wrap_crawl(const Crawler& crawler) {
  const Trace& trace = crawler.trace();
  const VertexMap& queried = crawler.queried();
  VertexMap profiled;
  const auto find_rank = [&](const TraceEvent& event) {
    const int rank = queried.find(event.vertex);
    const bool is_profile_event =
        event.kind == TraceEvent::kExact || event.kind == TraceEvent::kExpectedVisit;
    return rank == VertexMap::kAbsent && is_profile_event
               ? queried.size() + profiled.find_or_insert(event.vertex)
               : rank;
  };
  const auto make_event_column = [&trace](auto get_field) {
    return make_column<IntegerVector>(trace.events, get_field);
  };
  const Rcpp::List events = Rcpp::List::create(
      Named("step") =
          make_event_column([](const TimedEvent& timed) { return static_cast<int>(timed.step); }),
      Named("kind") = make_event_column([](const TimedEvent& timed) { return timed.event.kind; }),
      Named("vertex") = make_event_column(
          [&find_rank](const TimedEvent& timed) { return find_rank(timed.event); }),
      Named("from") = make_event_column([](const TimedEvent& timed) { return timed.event.first; }),
      Named("to") = make_event_column([](const TimedEvent& timed) { return timed.event.second; }),
      Named("value") = make_column<NumericVector>(
          trace.events, [](const TimedEvent& timed) { return timed.event.number; }));
  return Rcpp::List::create(
      Named("queried") = as_one_based(queried.keys()),
      Named("profiled") = as_one_based(profiled.keys()), Named("spent") = crawler.total_cost(),
      Named("draws") = crawler.draws_used(), Named("query_steps") = crawler.query_steps(),
      Named("vertex") = trace.vertices, Named("weight") = trace.weights, Named("events") = events);
}

Rcpp::List wrap_estimates(const std::vector<Estimate>& estimates) {
  const auto make_numeric_column = [&estimates](double Estimate::*member) {
    return make_column<NumericVector>(estimates, [member](const Estimate& estimate) {
      return std::isnan(estimate.*member) ? NA_REAL : estimate.*member;
    });
  };
  return Rcpp::List::create(Named("estimate") = make_numeric_column(&Estimate::value),
                            Named("std.error") = make_numeric_column(&Estimate::std_error),
                            Named("df") = make_numeric_column(&Estimate::degrees_of_freedom),
                            Named("wilson_n") = make_numeric_column(&Estimate::wilson_n),
                            Named("skew") = make_numeric_column(&Estimate::skew),
                            Named("unreached") = make_numeric_column(&Estimate::unreached),
                            Named("status") = make_column<IntegerVector>(
                                estimates, [](const Estimate& e) { return e.status; }));
}

}  // namespace netsounder
