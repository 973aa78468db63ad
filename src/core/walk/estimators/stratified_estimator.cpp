#include "core/walk/estimators/stratified_estimator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "core/walk/estimators/independent_terms.h"

namespace netsounder {
namespace {

// Whether the rounds' estimate `reached` of the size is well below the known `population`.
bool is_size_short(const Estimate& reached, double population) {
  constexpr double kMinReached = 0.9;  // Tuned.
  return reached.value + reached.std_error < kMinReached * population;
}

}  // namespace

StratifiedEstimator::StratifiedEstimator(const Means& means, const WalkSettings& settings,
                                         int64_t /*min_steps*/)
    : means_(&means),
      settings_(&settings),
      initial_phase_(means, settings.inner_walkers, settings.burn_in),
      exact_sums_(means.width + 1),
      draw_sums_(means.width + 1),
      totals_(means) {}

void StratifiedEstimator::add_value(Vertex v, double weight) {
  if (rounds_.empty()) return initial_phase_.add_value(v, weight);
  add_values(totals_.get_row(rounds_.size() - 1), *means_, v, weight);
}

void StratifiedEstimator::add_exact_vertex(Vertex v) {
  if (v == TraceEvent::kUnavailable) return;
  exact_vertices_.push_back(v);
  add_values(exact_sums_.data(), *means_, v, 1);
}

double StratifiedEstimator::get_value(Vertex v, int variable) const {
  return variable == 0 ? 1 : means_->get_values(v)[variable - 1];
}

void StratifiedEstimator::record_visit(Vertex v, int /*degree*/, double weight) {
  ++steps_;
  step_weight_ = weight;
  if (weight == 0) return;
  if (!settings_->uses_profiles) add_value(v, weight);
  if (rounds_.empty()) return initial_phase_.end_step();
  ++pending_steps_;
}

void StratifiedEstimator::emit_event(TraceEvent event) {
  const bool uses_profiles = settings_->uses_profiles;
  switch (event.kind) {
    case TraceEvent::kExpectedVisit:
      if (uses_profiles) add_value(event.vertex, event.weight());
      return;
    case TraceEvent::kExact:
      if (uses_profiles) add_exact_vertex(event.vertex);
      return;
    case TraceEvent::kControl:
      // The other controls predict the error of the sum over B, which is exact with profiles.
      if (uses_profiles && event.index() != kTourEnds) return;
      rounds_.back().controls[event.index()] = composite_.draw_weights.back() * event.value();
      return;
    case TraceEvent::kQueried:
      return record_query(event);
    case TraceEvent::kDraw:
      return begin_round(event);
    case TraceEvent::kUniformDraw:
      if (event.vertex != TraceEvent::kUnavailable) uniform_draws_.push_back(event.vertex);
      return add_values(draw_sums_.data(), *means_, event.vertex, 1);
    case TraceEvent::kInitialPhase:
      initial_phase_ = InitialPhaseEstimator(*means_, event.walkers(), event.burn_in());
      marked_ = recaptures_ = 0;
      return;
    default:
      return;
  }
}

void StratifiedEstimator::record_query(TraceEvent event) {
  if (!settings_->uses_profiles) add_exact_vertex(event.vertex);
  if (event.vertex != TraceEvent::kUnavailable) ++queries_;
  listed_count_ = event.listed_count();
  pending_steps_ = 0;
  if (!rounds_.empty()) return;
  // Capture-recapture: the vertices in the first half of the fetched lists are marked, and a newly
  // queried vertex is a recapture if it is one of them. Both sums use the walk's step weights, and
  // their ratio estimates the size.
  const auto early_list_count = static_cast<int>(observed_counts_.size() / 2);
  if (early_list_count > 0 && event.discovery_index() > 0) {
    marked_ += step_weight_ * observed_counts_[early_list_count - 1];
    recaptures_ += event.discovery_index() <= early_list_count ? step_weight_ : 0;
  }
  observed_counts_.push_back(static_cast<int>(queries_) + listed_count_);
}

void StratifiedEstimator::begin_round(TraceEvent event) {
  if (rounds_.empty()) initial_queries_ = queries_;
  composite_.draw_weights.push_back(event.sampling_weight());
  pending_steps_ = 1;
  totals_.begin_round(exact_sums_);
  // The planned weight is sqrt(|A|) / |B|. A draw's weight is about |B|, so the division gives all
  // draws similar weights. The root favours later rounds, whose tours are shorter.
  rounds_.push_back({std::sqrt(queries_) / event.listed_count(), {}});
  if (settings_->uses_profiles) return;
  rounds_.back().controls[kDrawWeight] = event.sampling_weight() - event.listed_count();
  add_value(event.vertex, event.sampling_weight());
}

// The link estimate weights the initial phase and the rounds in proportion to their queries. Only
// the rounds use the listed vertices, so a query of the initial phase counts as
// kInitialEfficiency sqrt(1 - s) of a later one, where s is the observed proportion of the
// vertices. A crawl saved by 0.1.0 stores no weights, so changing these or the rounds' changes its
// estimates.
//
// The link estimate and the mean of the k uniform draws are then weighted in inverse proportion to
// their mean squared errors. In units of one vertex's variance, that of the draws is 1 / k, and
// that of the link estimate is assumed to be kUnreachedVariance m^2, where m is the proportion of
// the vertices that the links did not reach.
const Composite& StratifiedEstimator::compute_composite() {
  // All tuned.
  constexpr double kInitialEfficiency = 0.85;
  constexpr double kMaxObserved = 0.95;
  constexpr double kUnreachedVariance = 0.05;
  if (std::exchange(composite_step_, steps_) == steps_) return composite_;
  // With draws, the network may have other connected components.
  const bool is_complete = settings_->draw_cost == 0 || queries_ == settings_->population;
  composite_.exact = listed_count_ == 0 && is_complete;
  if (composite_.exact) return composite_;
  double initial_weight = 1;
  if (!rounds_.empty()) {
    calibrate_rounds();
    const double observed = std::min(kMaxObserved, (listed_count_ + queries_) / composite_.size);
    const double effective_queries =
        kInitialEfficiency * std::sqrt(1 - observed) *
        std::min(initial_queries_, static_cast<double>(initial_phase_.steps())) *
        initial_phase_.compute_retained_fraction();
    initial_weight = effective_queries / (effective_queries + queries_ - initial_queries_ +
                                          static_cast<double>(pending_steps_));
  }
  const double link_variance = kUnreachedVariance * std::pow(estimate_unreached_proportion(), 2);
  const auto count = static_cast<double>(uniform_draws_.size());
  const bool has_link_estimate = !rounds_.empty() || initial_phase_.compute_retained_fraction() > 0;
  composite_.uniform_weight =
      count == 0 ? 0 : (has_link_estimate ? link_variance / (link_variance + 1 / count) : 1);
  composite_.initial_weight = initial_weight * (1 - composite_.uniform_weight);
  const auto divide = [](double weight, double size) { return size > 0 ? weight / size : 0; };
  initial_scale_ = divide(composite_.initial_weight, initial_phase_.get_sum(0));
  round_scale_ = divide((1 - initial_weight) * (1 - composite_.uniform_weight), composite_.size);
  draw_scale_ = divide(composite_.uniform_weight, count);
  return composite_;
}

// A known size is an additional control, unless the rounds describe only a part of the network. A
// crawl by links alone never uses this control, so that its estimate is the same whether or not the
// size is known.
void StratifiedEstimator::calibrate_rounds() {
  const double population = settings_->population;
  composite_.rounds = Calibration(rounds_);
  composite_.size = totals_.combine_rounds(composite_.rounds, 0);
  if (population == 0) return;
  reached_ = {composite_.size, 0, 2};
  set_std_error(reached_, totals_.compute_total_errors(composite_.rounds, 0));
  const bool has_only_links = !settings_->uses_profiles && settings_->draw_cost == 0;
  if (has_only_links || is_size_short(reached_, population)) return;
  std::vector<Round> rounds_with_size = rounds_;
  for (size_t t = 0; t < rounds_with_size.size(); ++t)
    rounds_with_size[t].controls[kSize] = totals_.get_total(t, 0) - population;
  composite_.rounds = Calibration(rounds_with_size);
  composite_.size = totals_.combine_rounds(composite_.rounds, 0);
}

// From the rounds' size estimate or, before the first round, from capture-recapture.
double StratifiedEstimator::estimate_unreached_proportion() const {
  // A few recaptures can result from staying in one community, even in a huge network. So a
  // capture-recapture estimate far above the observed count is not evidence of a finite size.
  constexpr double kMaxSizeRatio = 10;  // Tuned.
  if (settings_->population == 0) return kDefaultUnreached;
  const double observed = listed_count_ + queries_;
  double size = listed_count_ == 0 ? observed : reached_.value;
  if (listed_count_ > 0 && rounds_.empty())
    size = marked_ < kMaxSizeRatio * observed * recaptures_ ? marked_ / recaptures_ : HUGE_VAL;
  return std::max(0.0, 1 - std::max(size, observed) / settings_->population);
}

// Links evidently missed a part if the known size exceeds the upper 99% limit of the reached size,
// which is log-normal as in estimate_size(). That test has little power where a bottleneck makes
// the rounds variable, so is_size_short() also suffices. The result is then the upper limit of the
// unreached proportion, at two standard errors, and otherwise 0.
double StratifiedEstimator::bound_unreached_proportion() const {
  constexpr double kQuantile = 2.576;
  if (reached_.status != Estimate::kOk || !uniform_draws_.empty()) return 0;
  const double population = settings_->population;
  const double observed = listed_count_ + queries_;
  const double error = reached_.std_error;
  // The first two terms of Fisher's expansion of the t quantile.
  const double critical =
      kQuantile * (1 + (kQuantile * kQuantile + 1) / (4 * reached_.degrees_of_freedom));
  const double unobserved = std::max(reached_.value - observed, error);
  const double log_error = std::sqrt(std::log1p(std::pow(error / unobserved, 2)));
  const bool is_evident = observed + unobserved * std::exp(critical * log_error) < population ||
                          is_size_short(reached_, population);
  return is_evident ? 1 - std::max(observed, reached_.value - 2 * error) / population : 0;
}

double StratifiedEstimator::compute_composite_mean(int variable) const {
  return initial_scale_ * initial_phase_.get_sum(variable) + draw_scale_ * draw_sums_[variable] +
         round_scale_ * totals_.combine_rounds(composite_.rounds, variable);
}

// For finding a class among the vertices that are not counted exactly, a round counts as one
// uniform draw, and a step of the initial phase as the inverse of its degree.
//
// A class with few observed members may also be a community that was missed undetected. Its
// proportion is at most f: the estimated unreached proportion plus two standard errors, or Wilson's
// 95% limit from the draws if that is less. With c the observed count of the rarer class, the odds
// of f (1 - c / kSufficientCount)^2 are added to z^2 / n, the odds of that limit at sample size n.
double StratifiedEstimator::compute_wilson_n(int mean) const {
  constexpr double kSufficientCount = 30;  // Tuned on the classes of bench/rare-classes.R.
  constexpr double kSquaredQuantile = 1.96 * 1.96;
  const int denominator = means_->get_mean_denominator(mean);
  const double population = settings_->population;
  const double domain = compute_composite_mean(denominator);
  const double draw_n = domain * static_cast<double>(uniform_draws_.size());
  const double link_n =
      (initial_phase_.get_sum(denominator) + domain * static_cast<double>(rounds_.size())) /
      compute_unobserved_proportion(exact_sums_[0], population > 0 ? population : composite_.size);
  double unreached = uniform_draws_.empty() ? 0 : 1;
  if (reached_.status == Estimate::kOk && bound_unreached_proportion() == 0) {
    unreached = std::min(estimate_unreached_proportion() + 2 * reached_.std_error / reached_.value,
                         1 - (listed_count_ + queries_) / population);
  }
  unreached = std::min(unreached, kSquaredQuantile / (kSquaredQuantile + draw_n));
  std::optional<double> first_value;
  std::array<double, 2> counts{};
  for (const Vertex v : exact_vertices_) {
    if (get_value(v, denominator) == 0) continue;
    const double value = get_value(v, means_->numerator[mean]);
    if (!first_value) first_value = value;
    ++counts[value == *first_value ? 0 : 1];
    if (std::min(counts[0], counts[1]) >= kSufficientCount) break;
  }
  unreached *= std::pow(1 - std::min(counts[0], counts[1]) / kSufficientCount, 2);
  return 1 / (1 / (link_n + draw_n) + unreached / (kSquaredQuantile * (1 - unreached)));
}

// The initial phase's contribution to the error of the composite mean of y - `value` x, for the
// ratio of y to x. The phase is biased by its start, so the error is at least that contribution.
Estimate StratifiedEstimator::estimate_initial_error(int mean, double value) const {
  const double weight = initial_phase_.get_sum(means_->get_mean_denominator(mean));
  const double residual = initial_phase_.get_sum(means_->numerator[mean]) - value * weight;
  Estimate error = initial_phase_.compute_estimate(mean);
  if (error.status != Estimate::kOk) error = {0, 0, 2};
  error.std_error = initial_scale_ * std::max(weight * error.std_error, std::abs(residual));
  return error;
}

// As estimate_initial_error(), for the uniform draws, which are a simple random sample. It includes
// the bias of the link estimate, assumed to be kUnreachedBias m of the draws' standard deviations.
Estimate StratifiedEstimator::estimate_draw_error(int mean, double value) const {
  constexpr double kUnreachedBias = 0.7;  // Tuned.
  const auto count = static_cast<double>(uniform_draws_.size());
  if (count < 2) return {0, 0, 2};
  std::vector<double> residuals;
  for (const Vertex v : uniform_draws_) {
    residuals.push_back(get_value(v, means_->numerator[mean]) -
                        value * get_value(v, means_->get_mean_denominator(mean)));
  }
  const double std_dev = compute_norm(residuals) / std::sqrt(count - 1);
  const double weight = composite_.uniform_weight;
  const double bias = (1 - weight) * kUnreachedBias * estimate_unreached_proportion();
  return {0, std_dev * std::hypot(weight / std::sqrt(count), bias), std::max(count - 1, 2.0)};
}

// A mean is the ratio of two composite means, and the errors of its three components are treated as
// independent. A total is the mean times the rounds' size estimate, and has the errors of both.
Estimate StratifiedEstimator::compute_estimate(int mean) {
  constexpr size_t kMinRoundsForTotal = 30;
  const int numerator = means_->numerator[mean];
  const int denominator = means_->get_mean_denominator(mean);
  const bool is_total = means_->denominator[mean] < 0;
  if (compute_composite().exact) {
    Estimate exact = make_exact_estimate(exact_sums_, numerator, means_->denominator[mean]);
    if (settings_->population > 0) exact.unreached = estimate_unreached_proportion();
    return exact;
  }
  const double domain = compute_composite_mean(denominator);
  if (domain == 0 || (is_total && rounds_.size() < kMinRoundsForTotal)) return {};
  Estimate result;
  result.value = compute_composite_mean(numerator) / domain;
  result.wilson_n = compute_wilson_n(mean);
  result.unreached = bound_unreached_proportion();
  if (rounds_.empty() && uniform_draws_.size() < 2 &&
      initial_phase_.compute_estimate(mean).status == Estimate::kTooShort) {
    return result;
  }

  std::vector<double> terms = totals_.compute_ratio_errors(
      composite_.rounds, numerator, denominator, result.value, round_scale_ / domain);
  if (is_total) {
    const std::vector<double> errors = totals_.compute_total_errors(composite_.rounds, 0);
    for (size_t t = 0; t < terms.size(); ++t)
      terms[t] += result.value * errors[t] / composite_.size;
  }
  result.std_error = 0;
  result.degrees_of_freedom = 2;
  set_std_error(result, std::move(terms));
  for (Estimate error :
       {estimate_initial_error(mean, result.value), estimate_draw_error(mean, result.value)}) {
    error.std_error /= domain;
    combine_errors(result, Estimate(result), error);
  }
  if (result.status != Estimate::kOk)
    result.std_error = result.degrees_of_freedom = Estimate::kUnknown;
  if (is_total) {
    result.value *= composite_.size;
    result.std_error *= composite_.size;
  }
  return result;
}

}  // namespace netsounder
