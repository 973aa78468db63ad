#include "core/bound/betting.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/bound/invert.h"
#include "core/random.h"

namespace netsounder {
namespace {

// Tuning constants. They scale the stakes, so they affect a bound's tightness and never its level.
// bench/certificates-precision.R measures their effect.

// The maximum fraction of the capital that one bet may lose.
constexpr double kMaxLossFraction = 0.97;

// The running variance is initialised with kPriorVertices pseudo-observations. They have precision
// kPriorPrecision, and the variance of a real load is kPriorVariance times the squared load.
constexpr double kPriorVertices = 3;
constexpr double kPriorPrecision = 0.7;
constexpr double kPriorVariance = 0.08;

// With strata the stakes are fixed in advance, so the capital is averaged over these values of the
// ratio of a real load's variance to the squared load.
constexpr std::array<double, 3> kVarianceGrid{0.03, 0.08, 0.2};

// A product of many factors. It takes a logarithm only when it nears overflow or underflow.
class Capital {
 public:
  void multiply_by(double factor) {
    constexpr double kRescaleThreshold = 1e100;
    product_ *= factor;
    if (product_ < kRescaleThreshold && product_ > 1 / kRescaleThreshold) return;
    logarithm_ += std::log(product_);
    product_ = 1;
  }
  double compute_log() const { return logarithm_ + std::log(product_); }

 private:
  double product_ = 1;
  double logarithm_ = 0;
};

// Whether the mean of `compute_capital(i)` over i in [0, count) exceeds 1 / eta.
template <class ComputeCapital>
bool has_rejecting_capital(size_t count, double log_eta, Job& job,
                           const ComputeCapital& compute_capital) {
  double mean = 0;
  for (size_t i = 0; i < count; ++i) {
    job.report_progress(0);
    mean += std::exp(compute_capital(i).compute_log() + compute_rejection_level(log_eta)) /
            static_cast<double>(count);
  }
  return mean > 1;
}

// The stake on one of the `remaining` vertices, when `planned` of `n` are drawn:
//   sqrt(2 log(1 / eta) / (variance I)) / remaining.
// An error D in the total shifts a bet's mean by D / remaining. To second order, the stake that
// maximises the growth of the log capital is then D / (remaining variance), and the total growth is
// D^2 I / (2 variance). I is the sum of 1 / remaining^2 over the bets, approximated by an integral.
// D is chosen to make the total growth log(1 / eta).
double compute_stake(double variance, double remaining, double n, double planned, double log_eta) {
  const double information = 1 / (n - planned + 0.5) - 1 / (n + 0.5);
  return std::sqrt(-2 * log_eta / (variance * information)) / remaining;
}

// For each vertex, an estimate of the variance of real_load - precision * load: the sum of squared
// residuals over the sum of squared loads, times the mean squared load. It uses only the earlier
// vertices, as a valid stake requires.
std::vector<double> estimate_running_variances(const LoadSummary& summary,
                                               const std::vector<Load>& order) {
  const double mean_square = summary.sum_of_squares / summary.count;
  Load cumulative{kPriorVertices * summary.total / summary.count,
                  kPriorPrecision * kPriorVertices * summary.total / summary.count};
  double sum_of_squares = kPriorVertices * mean_square;
  double squared_residuals = kPriorVariance * sum_of_squares;
  std::vector<double> variances;
  for (const auto& [load, real_load] : order) {
    variances.push_back(squared_residuals / sum_of_squares * mean_square);
    squared_residuals += std::pow(real_load - load * cumulative.real_load / cumulative.load, 2);
    sum_of_squares += load * load;
    cumulative = {cumulative.load + load, cumulative.real_load + real_load};
  }
  return variances;
}

// The stakes of Theorem F. Each uses the variance of the earlier counts in `order`.
std::vector<double> compute_edge_stakes(double n, Span<int> order, double planned, double log_eta) {
  double sum = 0;
  double squared_residuals = 1;
  std::vector<double> stakes;
  for (const int edges : order) {
    const auto previous_count = static_cast<double>(stakes.size());
    stakes.push_back(compute_stake(squared_residuals / (previous_count + 1), n - previous_count, n,
                                   planned, log_eta));
    squared_residuals += std::pow(edges - sum / std::max(previous_count, 1.0), 2);
    sum += edges;
  }
  return stakes;
}

double sum_real_loads(const std::vector<Load>& sample) {
  return std::accumulate(sample.begin(), sample.end(), 0.0,
                         [](double sum, const Load& vertex) { return sum + vertex.real_load; });
}

// A sum of fractional loads may differ from an integer by a rounding error, in either direction.
constexpr double kRoundingTolerance = 1e-6;

}  // namespace

// Under the hypothesis `total`, the `real_proportion` of the unobserved load is known, and the next
// vertex multiplies the capital by 1 + stake (real_load - real_proportion load). This is the bet
// for sampling without replacement of Waudby-Smith and Ramdas (2024), with unequal loads. Each
// stake is chosen to gain `log_capital_needed` in the remaining bets (Voracek and Orabona 2025).
// Rejection is then not monotone in the total, so a grid of totals is tested in increasing order.
double bound_real_load_sequential(const LoadSummary& summary, const std::vector<Load>& order,
                                  double log_eta, Job& job) {
  constexpr int64_t kMaxTests = 1000;
  const std::vector<double> variances = estimate_running_variances(summary, order);
  const auto is_rejected = [&](int64_t total) {
    double log_capital_needed = -compute_rejection_level(log_eta);
    Load unobserved{summary.total, static_cast<double>(total)};
    for (size_t i = 0; i < order.size() && log_capital_needed > 0; ++i) {
      const auto& [load, real_load] = order[i];
      const double remaining = summary.count - static_cast<double>(i);
      const double real_proportion =
          std::max(unobserved.real_load, kRoundingTolerance) / std::max(unobserved.load, load);
      const double stake =
          compute_stake(variances[i], remaining, remaining, static_cast<double>(order.size() - i),
                        -log_capital_needed);
      log_capital_needed -=
          std::log1p(std::min(stake, kMaxLossFraction / (real_proportion * summary.max_load)) *
                     (real_load - real_proportion * load));
      unobserved = {unobserved.load - load, unobserved.real_load - real_load};
    }
    return log_capital_needed <= 0;
  };
  const int64_t max_total = std::llround(summary.total);
  const int64_t step = max_total / kMaxTests + 1;
  auto min_total = static_cast<int64_t>(std::ceil(sum_real_loads(order) - kRoundingTolerance));
  for (int64_t total = (min_total + step - 1) / step * step;
       total < max_total && is_rejected(total); total += step) {
    job.report_progress(0);
    min_total = total + 1;
  }
  return static_cast<double>(min_total);
}

// The capital is the product of 1 + stake w (real_load - real_proportion load) over the sample,
// where w is the stratum's size over its sample size. By Maclaurin's inequality its mean is at
// most 1. The stake is sqrt(2 log(1 / eta) / V), for an assumed variance V of the weighted sum.
double bound_real_load_stratified(const std::vector<LoadSummary>& summaries,
                                  const std::vector<std::vector<Load>>& samples, double log_eta,
                                  Job& job) {
  std::vector<double> weights(summaries.size());
  LoadSummary weighted;
  double observed = 0;
  for (size_t s = 0; s < summaries.size(); ++s) {
    if (samples[s].empty()) continue;
    weights[s] = summaries[s].count / static_cast<double>(samples[s].size());
    weighted.total += summaries[s].total;
    weighted.sum_of_squares += weights[s] * summaries[s].sum_of_squares;
    weighted.max_load = std::max(weighted.max_load, weights[s] * summaries[s].max_load);
    observed += sum_real_loads(samples[s]);
  }
  if (weighted.total == 0) return 0;
  // The real loads of the sampled strata need not sum to an integer, so each hypothesis is that
  // their sum is at most `total`.
  const auto is_accepted = [&](int64_t total) {
    const double real_proportion =
        std::max(static_cast<double>(total), kRoundingTolerance) / weighted.total;
    return !has_rejecting_capital(kVarianceGrid.size(), log_eta, job, [&](size_t grid_index) {
      const double variance = kVarianceGrid[grid_index] * weighted.sum_of_squares;
      const double stake = std::min(std::sqrt(-2 * log_eta / variance),
                                    kMaxLossFraction / (real_proportion * weighted.max_load));
      Capital capital;
      for (size_t s = 0; s < samples.size(); ++s) {
        for (const auto& [load, real_load] : samples[s]) {
          capital.multiply_by(1 + stake * weights[s] * (real_load - real_proportion * load));
        }
      }
      return capital;
    });
  };
  const auto min_total = static_cast<int64_t>(std::ceil(observed - kRoundingTolerance));
  const auto max_total = static_cast<int64_t>(std::ceil(weighted.total - kRoundingTolerance));
  return static_cast<double>(bisect_first_true(min_total, max_total, is_accepted));
}

// The `unobserved_count` edges lie among the `remaining` vertices, so the next vertex has 2
// unobserved_count / remaining new edges on average, and at most remaining - 1. It multiplies the
// capital by 1 + stake (mean - new edges), which increases with the total. So bisection finds the
// bound.
int64_t bound_edge_count(int64_t n, const std::vector<Span<int>>& orders, int64_t planned,
                         int64_t min_total, int64_t max_total, double log_eta, Job& job) {
  std::vector<std::vector<double>> stakes;
  stakes.reserve(orders.size());
  for (const Span<int> order : orders) {
    stakes.push_back(
        compute_edge_stakes(static_cast<double>(n), order, static_cast<double>(planned), log_eta));
  }
  return find_max_accepted_total(min_total, max_total, [&](int64_t total) {
    return has_rejecting_capital(orders.size(), log_eta, job, [&](size_t order_index) {
      Capital capital;
      int64_t unobserved_count = total;
      for (int64_t i = 0; i < orders[order_index].size(); ++i) {
        const auto remaining = static_cast<double>(n - i);
        const double mean = 2 * static_cast<double>(unobserved_count) / remaining;
        const double max_loss = std::max(remaining - 1 - mean, kRoundingTolerance);
        capital.multiply_by(1 + std::min(stakes[order_index][i], kMaxLossFraction / max_loss) *
                                    (mean - orders[order_index][i]));
        unobserved_count -= orders[order_index][i];
      }
      return capital;
    });
  });
}

std::vector<int> draw_uniform_order(Span<int> sampled, Span<int> sizes, uint64_t seed, int stream) {
  Random random(seed, stream);
  std::vector<std::vector<int>> queues(sizes.size());
  for (const int index : draw_permutation(static_cast<int>(sampled.size()), random)) {
    queues[sampled[index]].push_back(index);
  }
  if (sizes.size() == 1) return queues[0];
  std::vector<int> remaining;  // Each vertex's stratum.
  for (int s = 0; s < sizes.size(); ++s) remaining.insert(remaining.end(), sizes[s], s);
  std::vector<int> order;
  while (!remaining.empty()) {
    int& stratum = remaining[random.draw_below(static_cast<int>(remaining.size()))];
    if (queues[stratum].empty()) break;
    order.push_back(queues[stratum].back());
    queues[stratum].pop_back();
    stratum = remaining.back();
    remaining.pop_back();
  }
  return order;
}

}  // namespace netsounder
