#include "core/walk/estimators/calibration.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

namespace netsounder {
namespace {

using Vector = Eigen::Matrix<double, kControls, 1>;

Eigen::Map<const Vector> as_vector(const Controls& values) {
  return Eigen::Map<const Vector>(values.data());
}

}  // namespace

Calibration::Calibration(const std::vector<Round>& rounds) {
  // Relative to the planned weight. It must be positive, since tie weights divide by it.
  constexpr double kMinWeightFactor = 0.05;
  const size_t count = rounds.size();
  planned_weights_.reserve(count);
  weights_.reserve(count);
  controls_.reserve(count);
  influence_.reserve(count);
  double planned_total = 0;
  for (const Round& round : rounds) planned_total += round.planned_weight;
  Eigen::Matrix<double, kControls, kControls> gram = Vector::Zero().asDiagonal();
  Vector imbalance = Vector::Zero();
  for (const Round& round : rounds) {
    planned_weights_.push_back(round.planned_weight / planned_total);
    Controls& controls = controls_.emplace_back(round.controls);
    for (double& control : controls) control *= planned_weights_.back();
    gram += as_vector(controls) * as_vector(controls).transpose();
    imbalance += as_vector(controls);
  }
  // The ridge is equivalent to this many rounds in which the controls predict nothing. Tuned on the
  // networks of bench/README.md.
  constexpr double kRidgeRounds = 20;
  gram.diagonal() =
      gram.diagonal().array() * (1 + kRidgeRounds / static_cast<double>(count)) + 1e-12;
  const Eigen::Matrix<double, kControls, kControls> inverse = gram.ldlt().solve(gram.Identity());
  for (size_t t = 0; t < count; ++t) {
    Controls& influence = influence_.emplace_back();
    Eigen::Map<Vector>(influence.data()) = inverse * as_vector(controls_[t]);
    // No weight is negative, so an estimate stays within its variable's range.
    weights_.push_back(planned_weights_[t] *
                       std::max(kMinWeightFactor, 1 - as_vector(influence).dot(imbalance)));
  }
  // Calibration shrinks the sum of the weights. That cancels in a ratio but not in a total, so
  // normalise.
  const double calibrated_total = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  for (double& weight : weights_) weight /= calibrated_total;
}

std::vector<double> Calibration::compute_loo_residuals(std::vector<double> residuals) const {
  Vector coefficients = Vector::Zero();
  for (size_t t = 0; t < residuals.size(); ++t)
    coefficients += as_vector(influence_[t]) * residuals[t];
  for (size_t t = 0; t < residuals.size(); ++t) {
    const auto controls = as_vector(controls_[t]);
    residuals[t] =
        (residuals[t] - controls.dot(coefficients)) / (1 - controls.dot(as_vector(influence_[t])));
  }
  return residuals;
}

std::vector<double> Calibration::apply_regression_transpose(std::vector<double> multipliers) const {
  Vector imbalance = Vector::Zero();
  for (size_t t = 0; t < multipliers.size(); ++t) {
    multipliers[t] /= 1 - as_vector(controls_[t]).dot(as_vector(influence_[t]));
    imbalance += as_vector(controls_[t]) * multipliers[t];
  }
  for (size_t t = 0; t < multipliers.size(); ++t) {
    multipliers[t] -= as_vector(influence_[t]).dot(imbalance);
  }
  return multipliers;
}

}  // namespace netsounder
