#pragma once

#include <cstdint>

namespace netsounder {

// Bisection: a value in [low, high] at which `predicate` is true, and which is either `low` or
// follows a value at which it is false. `predicate(high)` is assumed to be true.
template <class Predicate>
int64_t bisect_first_true(int64_t low, int64_t high, const Predicate& predicate) {
  while (low < high) {
    const int64_t middle = low + (high - low) / 2;
    if (predicate(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

// A total is rejected when its log probability is below this level. The tolerance keeps a rounding
// error from rejecting a total whose probability is exactly eta.
inline double compute_rejection_level(double log_eta) {
  constexpr double kTolerance = 1e-11;
  return log_eta - kTolerance * (1 - log_eta);
}

// The total in [min_total, max_total] just below a rejected total. `is_rejected` need not be
// monotone if it bounds a monotone probability, because one rejected total then rejects all larger
// totals.
template <class Predicate>
int64_t find_max_accepted_total(int64_t min_total, int64_t max_total,
                                const Predicate& is_rejected) {
  return bisect_first_true(min_total + 1, max_total + 1, is_rejected) - 1;
}

}  // namespace netsounder
