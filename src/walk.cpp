#include "core/walk/drivers/record_checks.h"
#include "core/walk/method.h"
#include "r_job.h"
#include "walk_convert.h"

using namespace netsounder;

namespace {

Method get_method(const Rcpp::List& settings) { return find_method(settings["method"]); }

std::unique_ptr<Crawler> start_crawl(const Rcpp::List& settings, double seed) {
  return get_method(settings).make_crawler(as_settings(settings), static_cast<uint64_t>(seed));
}

Record as_record(const Rcpp::List& trace, const std::vector<TimedEvent>& events, SEXP degrees,
                 const Rcpp::List& settings) {
  const Record record{as_int_span(get_field(trace, "vertex")),
                      as_double_span(get_field(trace, "weight")), events, as_double_span(degrees)};
  require_valid(has_valid_steps(record) && has_valid_events(record, as_settings(settings),
                                                            get_method(settings).event_kinds),
                "crawl", "trace");
  return record;
}

// Validates that each variable has `vertex_count` values, and that the variable indices are in
// range.
Means as_checked_means(const Rcpp::List& means, int64_t vertex_count, const Method& method) {
  const Means result = as_means(means);
  const auto are_valid_variables = [&result](Span<int> variables, int min_index) {
    return std::all_of(variables.begin(), variables.end(), [&](int variable) {
      return variable >= min_index && variable <= result.width;
    });
  };
  require_valid(
      result.width > 0 && Rf_xlength(get_field(means, "values")) == result.width * vertex_count &&
          result.denominator.size() == result.count() && are_valid_variables(result.numerator, 0) &&
          are_valid_variables(result.denominator, method.compute_composite != nullptr ? -1 : 0),
      "crawl", "vertices");
  return result;
}

}  // namespace

// NULL if the crawl needs more uniform draws than `draws` contains.
// [[Rcpp::export(rng = false)]]
SEXP cpp_run_crawl(const Rcpp::List& index, const Rcpp::List& settings, const std::string& unit,
                   int budget, double seed, const Rcpp::IntegerVector& draws) {
  RJob job("Crawling");
  const std::unique_ptr<Crawler> crawler = start_crawl(settings, seed);
  for (const Vertex v : as_zero_based(draws)) crawler->add_draw(v);
  const int steps = as_unit(unit) == Unit::kSteps ? budget : 0;
  Rcpp::IntegerVector vertices = Rcpp::no_init(steps);
  Rcpp::NumericVector weights = Rcpp::no_init(steps);
  if (steps > 0) crawler->set_step_buffers(vertices.begin(), weights.begin());
  if (with_corruption_handler(
          [&] { return crawler->run_crawl(as_graph(index), as_unit(unit), budget, job); })) {
    return R_NilValue;
  }
  Rcpp::List crawl = wrap_crawl(*crawler);
  if (steps > 0) {
    crawl["vertex"] = vertices;
    crawl["weight"] = weights;
  }
  return crawl;
}

// The estimates after each of `steps`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_estimate_from_crawl(const Rcpp::List& trace, const Rcpp::NumericVector& degrees,
                                   const Rcpp::List& settings, const Rcpp::List& means,
                                   const Rcpp::IntegerVector& steps) {
  RJob job("Estimating");
  const std::vector<TimedEvent> events = as_events(get_field(trace, "events"));
  const Record record = as_record(trace, events, degrees, settings);
  const Means ratios = as_checked_means(means, degrees.size(), get_method(settings));
  std::vector<Estimate> estimates;
  for (const int step : steps) {
    require_valid(step >= 0 && step <= record.vertices.size(), "crawl", "steps");
    const std::vector<Estimate> step_estimates = with_corruption_handler([&] {
      return get_method(settings).compute_estimates(record, as_settings(settings), ratios, step,
                                                    job);
    });
    estimates.insert(estimates.end(), step_estimates.begin(), step_estimates.end());
    job.report_progress(1.0 / static_cast<double>(steps.size()));
  }
  return wrap_estimates(estimates);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_compute_vertex_weights(const Rcpp::List& trace,
                                               const Rcpp::NumericVector& degrees,
                                               const Rcpp::List& settings) {
  const std::vector<TimedEvent> events = as_events(get_field(trace, "events"));
  RJob job("Weighting");
  return with_corruption_handler([&] {
    return get_method(settings).compute_vertex_weights(as_record(trace, events, degrees, settings),
                                                       as_settings(settings), job);
  });
}

// The component weights of a crawl in rounds, and the result of compute_group_weights().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_compute_composite(const Rcpp::List& trace, const Rcpp::NumericVector& degrees,
                                 const Rcpp::List& settings, int groups) {
  const std::vector<TimedEvent> events = as_events(get_field(trace, "events"));
  const Record record = as_record(trace, events, degrees, settings);
  const Method method = get_method(settings);
  require_valid(method.compute_composite != nullptr, "crawl", "settings");
  RJob job("Weighting");
  return with_corruption_handler([&] {
    using Rcpp::Named;
    const Composite composite = method.compute_composite(record, as_settings(settings), job);
    return Rcpp::List::create(
        Named("initial_weight") = composite.initial_weight,
        Named("uniform_weight") = composite.uniform_weight, Named("size") = composite.size,
        Named("weights") = composite.rounds.weights(),
        Named("draw_weights") = composite.draw_weights,
        Named("parts") =
            compute_group_weights(record, as_settings(settings), composite, groups, job));
  });
}

// `index` must be fully validated: the simulator does not check the lists that it reads.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_simulate_crawls(const Rcpp::List& index, const Rcpp::List& settings,
                               const Rcpp::List& means, const Rcpp::List& design) {
  RJob job(design["label"], design["threads"]);
  const Span<int> supplied_budgets = as_int_span(design["budgets"]);
  const std::vector<int64_t> budgets(supplied_budgets.begin(), supplied_budgets.end());
  const Means core_means = as_means(means);
  const WalkSettings core_settings = as_settings(settings);
  const ServiceLimits limits{design["page"], design["batch"]};
  const Simulation simulation{
      as_graph(index), core_means,
      core_settings,   as_unit(design["unit"]),
      budgets,         static_cast<uint64_t>(Rcpp::as<double>(design["seed"])),
      design["reps"],  design["first"],
      limits};
  return wrap_estimates(get_method(settings).simulate_replicates(simulation, job));
}
