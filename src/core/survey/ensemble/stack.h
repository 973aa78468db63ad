#pragma once

#include <Eigen/Core>
#include <cmath>
#include <vector>

#include "core/job.h"
#include "core/random.h"
#include "core/span.h"

namespace netsounder {

constexpr int kNetworkCount = 3;

inline double compute_logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

// Training pairs whose tie status is known, as a case-control sample.
struct Examples {
  int width = 0;
  std::vector<float> features;  // Each pair's features are contiguous.
  std::vector<char> tied;
  std::vector<float> offsets;  // The log ratio of the pair's sampling rates if tied and if not.
  std::vector<float> weights;  // The pair's sampling weight.
  std::vector<int> sources;    // The index of its held-out respondent, in their random order.

  int get_inner_fold(int row) const { return sources[row] % kNetworkCount; }
  int size() const { return static_cast<int>(tied.size()); }
};

// Maps features to the log odds of a tie, as the mean of small neural networks on the log features.
// Each network is trained without one inner fold of the held-out respondents, which then validates
// it.
struct Stack {
  static constexpr int kUnitsPerNetwork = 16;  // The first is linear.
  static constexpr int kUnits = kNetworkCount * kUnitsPerNetwork;
  using Units = Eigen::Array<float, kUnits, 1>;

  // One column per feature, then the units' biases, then their output weights.
  Eigen::Matrix<float, kUnits, Eigen::Dynamic> weights;

  Units biases() const { return weights.col(weights.cols() - 2); }

  // Adds to `units` the contributions of `logs`, the logarithms of every `step`-th feature from
  // `first`.
  EIGEN_ALWAYS_INLINE void add_inputs(Units& units, int first, int step, Span<float> logs) const {
    // One network's units fit in registers.
    for (int unit = 0; unit < kUnits; unit += kUnitsPerNetwork) {
      Eigen::Array<float, kUnitsPerNetwork, 1> sums = units.segment<kUnitsPerNetwork>(unit);
      for (int i = 0; i < logs.size(); ++i) {
        sums += weights.col(first + i * step).segment<kUnitsPerNetwork>(unit).array() * logs[i];
      }
      units.segment<kUnitsPerNetwork>(unit) = sums;
    }
  }

  // Each unit's term in its network's log odds, once it has its bias and all the features.
  EIGEN_ALWAYS_INLINE Units compute_output_terms(const Units& units) const {
    static const Units kFloors = Units::NullaryExpr([](Eigen::Index unit) {
      return unit % kUnitsPerNetwork == 0 ? -std::numeric_limits<float>::infinity() : 0.0F;
    });
    return units.max(kFloors) * weights.col(weights.cols() - 1).array();
  }

  static Stack create_constant(int width, double probability);
  static Stack train_networks(const Examples& examples, uint64_t seed, Job& job);
};

}  // namespace netsounder
