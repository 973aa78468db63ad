// The equal-weighted cosine estimator of a long-run variance (Mueller 2007; Lazarus, Lewis, Stock
// and Watson 2018). For the residuals e_b of B batches, the projections
//
//   L_j = sum over b of sqrt(2) cos(pi j (b + 1/2) / B) e_b
//
// on the lowest-frequency cosines are nearly independent, each with the variance of the sum. So the
// mean of the first k squares gives a t statistic with k degrees of freedom. The rule for k is
// specific to this package: k decreases as the autocorrelation of the residuals increases.

#include "core/walk/estimators/long_run.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <vector>

namespace netsounder {
namespace {

constexpr double kPi = 3.14159265358979323846;
constexpr int kMinCosines = 2;
constexpr int kMaxCosines = kMaxBatches / 2;

struct Basis {
  std::once_flag built;
  std::vector<std::array<double, kMaxCosines>> cosines;  // Batch by batch.
  std::array<double, kMaxCosines> versine{};             // 1 - cos of each frequency.
};

const Basis& get_basis(int batches) {
  static std::array<Basis, kMaxBatches + 1> bases;
  Basis& basis = bases[batches];
  std::call_once(basis.built, [&basis, batches] {
    basis.cosines.resize(batches);
    for (int j = 0; j < kMaxCosines; ++j) {
      const double frequency = kPi * (j + 1) / batches;
      basis.versine[j] = 1 - std::cos(frequency);
      for (int b = 0; b < batches; ++b) {
        basis.cosines[b][j] = std::sqrt(2.0) * std::cos(frequency * (b + 0.5));
      }
    }
  });
  return basis;
}

// The lag-one autocorrelation r, plus (1 + 3 r) / B for its small-sample bias.
double estimate_autocorrelation(Span<double> residuals) {
  constexpr double kMaxAutocorrelation = 0.95;
  double squares = residuals[0] * residuals[0];
  double products = 0;
  for (int64_t b = 1; b < residuals.size(); ++b) {
    squares += residuals[b] * residuals[b];
    products += residuals[b] * residuals[b - 1];
  }
  const double raw = products / squares;
  return std::clamp(raw + (1 + 3 * raw) / static_cast<double>(residuals.size()), 0.0,
                    kMaxAutocorrelation);
}

// A variance that is dominated by a few large residuals has about that many degrees of freedom. The
// effective count is 1.5 sum(e^2)^2 / sum(e^4), which is about B / 2 for normal residuals.
double count_effective_batches(Span<double> residuals) {
  double squares = 0;
  double fourth_powers = 0;
  for (const double residual : residuals) {
    squares += residual * residual;
    fourth_powers += residual * residual * residual * residual;
  }
  return 1.5 * squares * squares / fourth_powers;
}

std::array<double, kMaxCosines> project_residuals(Span<double> residuals) {
  const Basis& basis = get_basis(static_cast<int>(residuals.size()));
  std::array<double, kMaxCosines> projections{};
  for (int64_t b = 0; b < residuals.size(); ++b) {
    for (int j = 0; j < kMaxCosines; ++j) projections[j] += basis.cosines[b][j] * residuals[b];
  }
  return projections;
}

}  // namespace

// A short walk cannot resolve its lowest frequencies, so the number of cosines grows as steps^(2/3)
// (Lazarus, Lewis, Stock and Watson 2018).
double compute_max_cosines(int64_t steps) {
  constexpr double kRate = 0.2;
  const double root = std::cbrt(static_cast<double>(steps));
  return std::max<double>(kMinCosines, kRate * root * root);
}

LongRunVariance estimate_long_run_variance(Span<double> residuals, int64_t steps) {
  constexpr double kMinPower = 0.8;
  const auto batches = static_cast<int>(residuals.size());
  const Basis& basis = get_basis(batches);
  const std::array<double, kMaxCosines> projections = project_residuals(residuals);

  // For an autoregression with coefficient rho, the spectrum at frequency w relative to that at 0
  // is 1 / (1 + 2 rho (1 - cos w) / (1 - rho)^2). Use the cosines whose relative power is at least
  // kMinPower, and divide by the sum of their relative powers instead of their number.
  const double rho = estimate_autocorrelation(residuals);
  const double decay = 2 * rho / ((1 - rho) * (1 - rho));
  double squares = 0;
  double power = 0;
  int cosine_count = 0;
  const double max_count =
      std::min({batches / 2.0, compute_max_cosines(steps), count_effective_batches(residuals)});
  for (; cosine_count < std::max<double>(kMinCosines, std::floor(max_count)); ++cosine_count) {
    const double relative_power = 1 / (1 + decay * basis.versine[cosine_count]);
    if (relative_power < kMinPower && cosine_count >= kMinCosines) break;
    squares += projections[cosine_count] * projections[cosine_count];
    power += relative_power;
  }
  return {squares / power, cosine_count};
}

LongRunVariance estimate_independent_variance(Span<double> residuals) {
  const auto batches = static_cast<int>(residuals.size());
  const int max_count = std::min(batches - 1, kMaxCosines);
  double squares = 0;
  for (const double residual : residuals) squares += residual * residual;
  const auto effective_count = static_cast<int>(std::lround(count_effective_batches(residuals)));
  return {squares * batches / (batches - 1), std::min(max_count, effective_count)};
}

}  // namespace netsounder
