#include <algorithm>

#include "core/survey/ensemble/embedding.h"

namespace netsounder {

Embedding fit_labelled_blocks(const SurveyView& view, Span<int> labels, Job& job) {
  constexpr int kMaxDimensions = 32;
  int groups = 1;
  for (int w = 0; w < view.respondent_count(); ++w) {
    groups = std::max(groups, labels[view.respondent(w)] + 1);
  }
  Eigen::ArrayXf members = Eigen::ArrayXf::Constant(groups, 0.1F);
  Eigen::ArrayXf reports = Eigen::ArrayXf::Constant(groups, 0.5F);
  Eigen::ArrayXXf ties = Eigen::ArrayXXf::Zero(groups, groups);
  for (int w = 0; w < view.respondent_count(); ++w) {
    const int group = labels[view.respondent(w)];
    if (group < 0) continue;
    members[group] += 1;
    reports[group] += static_cast<float>(view.nominees(w).degree);
    for (const int other : view.nominators(view.respondent(w))) {
      if (labels[view.respondent(other)] >= 0) ties(labels[view.respondent(other)], group) += 1;
    }
  }
  // Lift is the ratio of observed ties to those expected from degrees alone. It is shrunk towards
  // one value within groups and another between groups.
  const Eigen::MatrixXf proportions = (reports / reports.sum()).matrix();
  const Eigen::ArrayXXf expected =
      (ties.sum() + 1) * (proportions * proportions.transpose()).array();
  const float within = ties.matrix().trace();
  const float expected_within = expected.matrix().trace();
  Eigen::ArrayXXf prior_lift = Eigen::ArrayXXf::Constant(
      groups, groups, (ties.sum() - within + 1) / (expected.sum() - expected_within + 1));
  prior_lift.matrix().diagonal().setConstant((within + 1) / (expected_within + 1));
  const Eigen::ArrayXXf lift = (ties + 1) / (expected + prior_lift.inverse());
  const Eigen::ArrayXXf log_nomination_rates =
      lift.log().colwise() - (lift.matrix() * proportions).array().col(0).log();

  const Eigen::ArrayXf log_prior = members.log();
  Eigen::MatrixXf membership(groups, view.size());
  Eigen::ArrayXf posterior(groups);
  for (Vertex v = 0; v < view.size(); ++v) {
    if (v % 4096 == 0) job.report_progress(0);
    posterior = log_prior;
    for (const int w : view.nominators(v)) {
      if (labels[view.respondent(w)] >= 0)
        posterior += log_nomination_rates.col(labels[view.respondent(w)]);
    }
    // The floor keeps later products from becoming subnormal numbers, which are slow.
    posterior = (posterior - posterior.maxCoeff()).max(-20.0F).exp();
    membership.col(v) = posterior / posterior.sum();
  }
  return Embedding::factor_form(membership, lift.matrix(), kMaxDimensions);
}

}  // namespace netsounder
