#include "core/bound/hypergeometric.h"

namespace netsounder {
namespace {

// From this argument on, Stirling's series below is accurate to double precision.
constexpr double kStirlingThreshold = 64;

// log(x!) minus Stirling's formula.
double compute_stirling_remainder(double x) {
  const double square = x * x;
  return (1.0 / 12 - (1.0 / 360 - 1.0 / (1260 * square)) / square) / x;
}

double compute_log_complement(double count, double total) {
  return 2 * count < total ? std::log1p(-count / total) : std::log((total - count) / total);
}

// log(x!) - x log(x) + x.
double compute_factorial_remainder(int64_t count) {
  constexpr double kTwoPi = 6.283185307179586;
  const auto x = static_cast<double>(count);
  if (count == 0) return 0;
  if (x < kStirlingThreshold) return std::log(std::tgamma(x + 1) / std::pow(x, x)) + x;
  return std::log(kTwoPi * x) / 2 + compute_stirling_remainder(x);
}

// The term that one cell of a two-by-two table, with the margins `row` and `column`, subtracts from
// the table's log probability.
double compute_cell_term(int64_t count, int64_t row, int64_t column, int64_t n) {
  const auto excess = static_cast<double>(count * n - row * column);
  const double log_ratio = count == 0 ? 0 : std::log1p(excess / static_cast<double>(row * column));
  return static_cast<double>(count) * log_ratio - excess / static_cast<double>(n) +
         compute_factorial_remainder(count);
}

}  // namespace

// The ratio is (n - x)! (n - m)! / (n! (n - x - m)!). Differences of lgamma() would lose ten digits
// at n = 1e9, so Stirling's formula is arranged with its large terms already cancelled.
double compute_log_miss_probability(SurveySize size, int64_t target_count) {
  if (target_count == 0 || size.m == 0) return 0;
  if (target_count + size.m > size.n) return kLogZero;
  const auto x = static_cast<double>(target_count);
  const auto m = static_cast<double>(size.m);
  auto n = static_cast<double>(size.n);
  double shift = 0;
  while (n - x - m < kStirlingThreshold) {
    n += 1;
    shift -= std::log1p(x * m / (n * (n - x - m)));
  }
  const double remaining = n - x - m;
  const double leading = (remaining + 0.5) * std::log1p(x * m / (n * remaining)) +
                         x * compute_log_complement(m, n) + m * compute_log_complement(x, n);
  const double correction =
      (compute_stirling_remainder(n - x) - compute_stirling_remainder(n)) +
      (compute_stirling_remainder(n - m) - compute_stirling_remainder(remaining));
  return shift + leading + correction;
}

double compute_log_hit_probability(SurveySize size, int64_t target_count, int64_t hits) {
  const auto [n, m] = size;
  if (hits == 0) return compute_log_miss_probability(size, target_count);
  return compute_factorial_remainder(m) + compute_factorial_remainder(n - m) +
         compute_factorial_remainder(target_count) + compute_factorial_remainder(n - target_count) -
         compute_factorial_remainder(n) - compute_cell_term(hits, m, target_count, n) -
         compute_cell_term(m - hits, m, n - target_count, n) -
         compute_cell_term(target_count - hits, n - m, target_count, n) -
         compute_cell_term(n - m - target_count + hits, n - m, n - target_count, n);
}

}  // namespace netsounder
