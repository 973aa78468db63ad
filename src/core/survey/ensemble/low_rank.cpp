#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "core/survey/ensemble/embedding.h"

namespace netsounder {
namespace {

using Eigen::MatrixXf;
using Decomposition = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>;

// `basis` D^-1/4 B, where B has the respondents' rows and D their degrees. One column per vertex.
MatrixXf project_basis(const SurveyView& view, const MatrixXf& basis,
                       const Eigen::VectorXf& weights) {
  const MatrixXf weighted = basis * weights.asDiagonal();
  MatrixXf x = MatrixXf::Zero(basis.rows(), view.size());
  for (Vertex v = 0; v < view.size(); ++v) {
    for (const int w : view.nominators(v)) x.col(v) += weighted.col(w);
  }
  return x;
}

// For each respondent, the sum of the columns of `x` over its nominees.
MatrixXf sum_over_nominees(const SurveyView& view, const MatrixXf& x) {
  MatrixXf sums = MatrixXf::Zero(x.rows(), view.respondent_count());
  for (int w = 0; w < view.respondent_count(); ++w) {
    for (const Vertex v : view.nominees(w)) sums.col(w) += x.col(v);
  }
  return sums;
}

// (x x' + ridge * I)^power, restricted to the column space of `x`.
MatrixXf compute_gram_power(const MatrixXf& x, double power, double ridge = 0) {
  const Eigen::MatrixXd x_double = x.cast<double>();
  const Decomposition gram(x_double * x_double.transpose());
  const Eigen::ArrayXd values = gram.eigenvalues();
  const Eigen::VectorXd powers =
      (values > 1e-10 * values.maxCoeff()).select((values + ridge).pow(power), 0.0);
  return (gram.eigenvectors() * powers.asDiagonal() * gram.eigenvectors().transpose())
      .cast<float>();
}

}  // namespace

Embedding Embedding::factor_form(const MatrixXf& x, const MatrixXf& form, int rank) {
  const Decomposition decomposition(form.cast<double>());
  const Eigen::VectorXf values = decomposition.eigenvalues().cast<float>();
  std::vector<int> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&values](int a, int b) { return std::abs(values[a]) > std::abs(values[b]); });
  order.resize(std::min<size_t>(order.size(), rank));
  MatrixXf rotation(order.size(), x.rows());
  Eigen::VectorXf signs(order.size());
  for (int row = 0; row < rotation.rows(); ++row) {
    const float value = values[order[row]];
    rotation.row(row) =
        std::sqrt(std::abs(value)) * decomposition.eigenvectors().col(order[row]).cast<float>();
    signs[row] = value < 0 ? -1 : 1;
  }
  return {SharedArray<float>::take_ownership(MatrixXf(rotation * x)),
          SharedArray<float>::take_ownership(std::move(signs))};
}

Embedding fit_low_rank(const SurveyView& view, int rank, Random& random, Job& job) {
  constexpr int kIterations = 5;
  const int count = view.respondent_count();
  Eigen::VectorXf weights(count);
  for (int w = 0; w < count; ++w)
    weights[w] = static_cast<float>(std::pow(view.nominees(w).degree + 1, -0.25));
  MatrixXf basis(rank, count);
  std::generate_n(basis.data(), basis.size(),
                  [&random] { return static_cast<float>(random.draw_uniform() - 0.5); });
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    job.report_progress(0);
    basis = sum_over_nominees(view, project_basis(view, basis, weights)) * weights.asDiagonal();
    basis = compute_gram_power(basis, -0.5) * basis;
  }
  MatrixXf x = project_basis(view, basis, weights);
  x = compute_gram_power(x, -0.5) * x;

  // Least squares of the respondents' rows on x(w)' form x(v), with a ridge for weak directions.
  MatrixXf respondent_points(rank, count);
  for (int w = 0; w < count; ++w) respondent_points.col(w) = x.col(view.respondent(w));
  const MatrixXf form = compute_gram_power(respondent_points, -1, 0.1 * view.sampling_fraction()) *
                        respondent_points * sum_over_nominees(view, x).transpose();
  return Embedding::factor_form(x, (form + form.transpose()) / 2, rank);
}

}  // namespace netsounder
