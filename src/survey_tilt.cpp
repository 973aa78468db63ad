#include "core/survey/tilt/tilt.h"
#include "r_job.h"
#include "survey_convert.h"

using namespace netsounder;

namespace {

TieRule as_tie_rule(const std::string& ties) {
  if (ties == "directed") return TieRule::kDirected;
  return ties == "mutual" ? TieRule::kMutual : TieRule::kEither;
}

// `reports` has the observed nominations, or each observed tie in both directions.
NetworkStatistics compute_observed_statistics(const Rcpp::List& known, Job& job) {
  constexpr int kProgressInterval = 1 << 10;
  const Graph reports = as_graph(known["reports"]);
  std::vector<Span<int>> labels;
  for (SEXP codes : Rcpp::List(known["labels"])) labels.push_back(as_int_span(codes));
  NetworkStatistics statistics(reports.size(), as_tie_rule(known["ties"]), labels);
  for (Vertex u = 0; u < reports.size(); ++u) {
    if (u % kProgressInterval == 0) job.report_progress(0);
    for (const Vertex v : reports.neighbours(u)) {
      const bool is_reciprocated = reports.neighbours(v).contains(u);
      if (is_reciprocated && v < u) continue;
      statistics.propose_change(u, v, 0, is_reciprocated ? kBoth : kForward);
      statistics.commit_change();
    }
  }
  return statistics;
}

// The free pairs of one draw: its `rows` of the pool.
std::vector<FreePair> extract_free_pairs(const std::vector<Span<int>>& columns,
                                         Span<double> probabilities, Span<int> rows) {
  const int64_t count = columns[0].size();
  std::vector<FreePair> pairs;
  pairs.reserve(rows.size());
  for (const int row : rows) {
    const auto get_probability = [&](int state) {
      return static_cast<float>(probabilities[row - 1 + state * count]);
    };
    pairs.push_back({columns[0][row - 1] - 1,
                     columns[1][row - 1] - 1,
                     static_cast<Arcs>(columns[2][row - 1]),
                     {get_probability(0), get_probability(1), get_probability(2)}});
  }
  return pairs;
}

}  // namespace

// `pool` has the columns `from`, `to` and `observed_state`, and the matrix `probabilities`. Each of
// `goals` has the `rows` of `pool` that its draw may change. Returns the states of these rows for
// each goal.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_draw_tilted(const Rcpp::List& known, const Rcpp::List& pool, const Rcpp::List& goals,
                           int threads, double seed) {
  RJob job("Drawing networks", threads);
  NetworkStatistics statistics = compute_observed_statistics(known, job);
  const std::vector<Span<int>> columns{as_int_span(pool["from"]), as_int_span(pool["to"]),
                                       as_int_span(pool["observed_state"])};
  const Span<double> probabilities = as_double_span(pool["probabilities"]);
  std::vector<TiltTarget> targets;
  std::vector<Span<int>> rows;
  for (const Rcpp::List target : goals) {
    targets.push_back({as_double_span(target["targets"]), as_double_span(target["errors"]),
                       as_double_span(target["sender_effects"]),
                       as_double_span(target["receiver_effects"]),
                       as_double_span(target["outdegrees"]), known["limit"], known["sweeps"]});
    rows.push_back(as_int_span(target["rows"]));
  }
  std::vector<std::vector<Arcs>> states(targets.size());
  job.run(goals.size(), [&](int64_t draw, int /*worker*/) {
    const std::vector<FreePair> pairs = extract_free_pairs(columns, probabilities, rows[draw]);
    const Random random(static_cast<uint64_t>(seed), draw);
    states[draw] = draw_tilted_states(
        targets.size() == 1 ? std::move(statistics) : NetworkStatistics(statistics), pairs,
        targets[draw], random, job);
    job.report_progress(1 / static_cast<double>(targets.size()));
  });
  Rcpp::List result(states.size());
  std::transform(states.begin(), states.end(), result.begin(),
                 [](const std::vector<Arcs>& draw_states) {
                   return Rcpp::IntegerVector(draw_states.begin(), draw_states.end());
                 });
  return result;
}
