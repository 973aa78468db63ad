#include "core/survey/nominations/train.h"

#include <algorithm>
#include <cmath>

#include "core/survey/nominations/row.h"

namespace netsounder {
namespace {

// Tuning constants. bench/nominations.R measures the accuracy that they give.
constexpr int kFolds = 20;
constexpr double kTargetTieCount = 30000;  // Rows are held out until they have this many ties.
constexpr double kControlsPerTie = 8;      // Among the near cells, and again among the far cells.

// A case-control sample of the row of `u`: all its nominations, and each other cell at a known
// `rate`. The offset -log(rate) makes a logistic fit to the sample estimate the log odds among all
// cells (Prentice and Pyke 1979).
void add_row_examples(RowFeatures& row, const Reports& reports, Neighbours true_nominees,
                      Neighbours missing, int source, Random& random, Examples& examples) {
  const double control_count = kControlsPerTie * std::min<double>(reports.mean_outdegree(), 100);
  const double near_rate =
      std::min(1.0, control_count / static_cast<double>(row.near().size() + 1));
  const auto add_example = [&](Vertex v, bool tied) {
    const double rate = row.is_near(v) ? near_rate : control_count * row.compute_far_intensity(v);
    examples.features.resize(examples.features.size() + examples.width);
    row.write_features(v, &*(examples.features.end() - examples.width));
    examples.tied.push_back(static_cast<char>(tied));
    examples.offsets.push_back(static_cast<float>(-std::log(rate)));
    examples.weights.push_back(static_cast<float>(tied ? 1 : 1 / rate));
    examples.sources.push_back(source);
  };
  for (const Vertex v : true_nominees) add_example(v, true);
  std::vector<Vertex> controls;
  for (const Vertex v : row.near()) {
    if (random.draw_uniform() < near_rate) controls.push_back(v);
  }
  row.draw_far_vertices(control_count, random, controls);
  for (const Vertex v : controls) {
    if (!true_nominees.contains(v) && !missing.contains(v)) add_example(v, false);
  }
}

Activity compute_activity(const Validation& validation, int count) {
  Activity activity{std::vector<double>(count), std::vector<int>(count)};
  for (size_t i = 0; i < validation.source.size(); ++i) {
    activity.expected[validation.source[i]] += validation.weight[i] * validation.probability[i];
    activity.sent[validation.source[i]] += validation.tied[i];
  }
  return activity;
}

}  // namespace

NominationFit train_nominations(const Graph& sent, const Graph& missing, Span<Vertex> respondents,
                                const Covariates& covariates, uint64_t seed, Job& job) {
  Random random(seed, 0);
  const std::vector<int> order = draw_permutation(static_cast<int>(respondents.size()), random);
  const auto count = static_cast<int>(order.size());
  const double target_rows = count * kTargetTieCount / (sent.degree_sum() + 1);
  const int holdout_count = static_cast<int>(std::min<double>(count, std::ceil(target_rows)));
  const int fold_size = (count + kFolds - 1) / kFolds;
  std::vector<Examples> examples_by_fold((holdout_count + fold_size - 1) / fold_size);
  job.run(static_cast<int64_t>(examples_by_fold.size()),
          [&, fold_seed = random.draw_bits()](int64_t fold, int /*worker*/) {
            const auto is_held_out = [&](int i) {
              return order[i] < holdout_count && order[i] / fold_size == fold;
            };
            std::vector<Vertex> fitting;
            for (int i = 0; i < count; ++i) {
              if (!is_held_out(i)) fitting.push_back(respondents[i]);
            }
            const Reports reports(sent, fitting, covariates);
            RowFeatures row(reports);
            Random fold_random(fold_seed, fold);
            examples_by_fold[fold].width = row.width();
            for (int i = 0; i < count; ++i) {
              if (!is_held_out(i)) continue;
              const Vertex u = respondents[i];
              job.report_progress(0.6 / holdout_count);
              row.set_origin(u);
              add_row_examples(row, reports, sent.neighbours(u), missing.neighbours(u), order[i],
                               fold_random, examples_by_fold[fold]);
            }
          });
  const Examples examples = concatenate_examples(examples_by_fold);
  const double cells = static_cast<double>(count) * (sent.size() - 1) - missing.degree_sum();
  if (!has_enough_examples(examples)) {
    return {
        Stack::create_constant(examples.width, (sent.degree_sum() + 0.5) / (cells + 1)), {}, {}};
  }
  NominationFit fit{Stack::train_networks(examples, random.draw_bits(), job), {}, {}};
  // The baseline scores rank reciprocated nominations first.
  fit.validation = compute_validation(examples, fit.stack, [](const Eigen::ArrayXf& features) {
    constexpr double kReciprocatedWeight = 1e6;
    return std::pair(kReciprocatedWeight * features[RowFeatures::kReciprocated] +
                         features[RowFeatures::kAllocation],
                     kReciprocatedWeight * features[RowFeatures::kReciprocated] +
                         features[RowFeatures::kIndegree]);
  });
  fit.activity = compute_activity(fit.validation, holdout_count);
  return fit;
}

}  // namespace netsounder
