#include "core/survey/ensemble/stack.h"

#include <algorithm>
#include <cmath>

namespace netsounder {
namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;
using Eigen::MatrixXf;

constexpr int kBatch = 128;
constexpr int kSteps = 1500;
constexpr float kLearningRate = 0.02F;
constexpr double kPenalty = 20;  // The precision of a normal prior on the weights.
constexpr int kUnitsPerNetwork = Stack::kUnitsPerNetwork;

// Standardised logarithms, with a last row of ones for the biases.
struct Inputs {
  explicit Inputs(const Examples& examples) {
    const ArrayXXf logs =
        Eigen::Map<const ArrayXXf>(examples.features.data(), examples.width, examples.size()).log();
    centre = logs.cast<double>().rowwise().mean().cast<float>();
    const ArrayXf std_dev = (logs.colwise() - centre).square().rowwise().mean().sqrt();
    scale = (std_dev > 1e-4F).select(std_dev.max(0.3F).inverse(), 0.0F);
    values.setOnes(examples.width + 1, examples.size());
    values.topRows(examples.width) = (logs.colwise() - centre).colwise() * scale;
  }

  ArrayXf centre;
  ArrayXf scale;
  MatrixXf values;
};

// One network, in the layout of Stack::weights, trained by Adam (Kingma and Ba 2015).
class Trainer {
 public:
  Trainer(const Examples& examples, const Inputs& inputs, Random random)
      : examples_(examples), inputs_(inputs.values), random_(random), width_(examples.width + 1) {
    weights_.resize(kUnitsPerNetwork, width_ + 1);
    const double initial_range = 2 / std::sqrt(width_);
    std::generate_n(weights_.data(), weights_.size(), [&] {
      return static_cast<float>(initial_range * (random_.draw_uniform() - 0.5));
    });
    weights_.row(0).setZero();
    weights_(0, width_) = 1;
    gradient_ = first_moment_ = second_moment_ = MatrixXf::Zero(kUnitsPerNetwork, width_ + 1);
  }

  const MatrixXf& train_network(const std::vector<int>& rows, Job& job) {
    double ties = 1;
    double offset = 0;
    for (const int row : rows) {
      ties += examples_.tied[row];
      offset += examples_.offsets[row];
    }
    const auto count = static_cast<double>(rows.size() + 1);
    weights_(0, width_ - 1) =
        static_cast<float>(std::log(ties / (count - ties + 1)) - offset / count);
    const auto penalty = static_cast<float>(kPenalty / count);
    for (int step = 1; step <= kSteps; ++step) {
      if (step % 256 == 0) job.report_progress(0);
      compute_gradient(rows);
      gradient_.bottomRows(kUnitsPerNetwork - 1) +=
          penalty * weights_.bottomRows(kUnitsPerNetwork - 1);
      gradient_.row(0).head(width_ - 1) += penalty * weights_.row(0).head(width_ - 1);
      gradient_(0, width_) = 0;
      first_moment_ += 0.1F * (gradient_ - first_moment_);
      second_moment_ +=
          std::max(0.01F, 1 / static_cast<float>(step)) * (gradient_.cwiseAbs2() - second_moment_);
      const float rate = kLearningRate * (1 - static_cast<float>(step - 1) / kSteps);
      weights_.array() -= rate * first_moment_.array() / (second_moment_.array().sqrt() + 1e-6F);
      // Dead units would decay into subnormal numbers, which are slow.
      weights_ = (weights_.array().abs() < 1e-8F).select(1e-8F, weights_);
    }
    return weights_;
  }

 private:
  void compute_gradient(const std::vector<int>& rows) {
    batch_.resize(width_, kBatch);
    Eigen::Array<float, 1, kBatch> offsets;
    Eigen::Array<float, 1, kBatch> tied;
    for (int i = 0; i < kBatch; ++i) {
      const int row = rows[random_.draw_below(static_cast<int>(rows.size()))];
      batch_.col(i) = inputs_.col(row);
      offsets[i] = examples_.offsets[row];
      tied[i] = examples_.tied[row];
    }
    units_.noalias() = weights_.leftCols(width_) * batch_;
    units_.bottomRows(kUnitsPerNetwork - 1) =
        units_.bottomRows(kUnitsPerNetwork - 1).cwiseMax(0.0F);
    const Eigen::Array<float, 1, kBatch> log_odds =
        (weights_.col(width_).transpose() * units_).array() + offsets;
    const Eigen::Matrix<float, 1, kBatch> errors =
        ((1 + (-log_odds).min(30.0F).exp()).inverse() - tied) / kBatch;
    gradient_.col(width_).noalias() = units_ * errors.transpose();
    // The gradient passes through every unit that the ReLU did not set to zero.
    units_ = (units_.array().abs() * 1e30F).min(1.0F) * (weights_.col(width_) * errors).array();
    gradient_.leftCols(width_).noalias() = units_ * batch_.transpose();
  }

  const Examples& examples_;
  const MatrixXf& inputs_;
  Random random_;
  int width_;
  MatrixXf weights_, gradient_, first_moment_, second_moment_, batch_, units_;
};

}  // namespace

Stack Stack::create_constant(int width, double probability) {
  Stack stack;
  stack.weights.setZero(kUnits, width + 2);
  for (int unit = 0; unit < kUnits; unit += kUnitsPerNetwork) {
    stack.weights(unit, width) = static_cast<float>(std::log(probability / (1 - probability)));
    stack.weights(unit, width + 1) = 1;
  }
  return stack;
}

Stack Stack::train_networks(const Examples& examples, uint64_t seed, Job& job) {
  const Inputs inputs(examples);
  const int width = examples.width;
  Stack stack;
  stack.weights.resize(kUnits, width + 2);
  job.run(kNetworkCount, [&](int64_t inner_fold, int /*worker*/) {
    std::vector<int> rows;
    for (int row = 0; row < examples.size(); ++row) {
      if (examples.get_inner_fold(row) != inner_fold) rows.push_back(row);
    }
    MatrixXf weights = Trainer(examples, inputs, Random(seed, inner_fold)).train_network(rows, job);
    // Fold the standardisation into the weights.
    weights.leftCols(width) *= inputs.scale.matrix().asDiagonal();
    weights.col(width) -= weights.leftCols(width) * inputs.centre.matrix();
    stack.weights.middleRows(inner_fold * kUnitsPerNetwork, kUnitsPerNetwork) = weights;
  });
  return stack;
}

}  // namespace netsounder
