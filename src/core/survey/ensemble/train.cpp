#include "core/survey/ensemble/train.h"

#include <algorithm>
#include <cmath>

#include "core/survey/ensemble/partner_sampler.h"

namespace netsounder {
namespace {

constexpr int kFolds = 7;
constexpr double kDrawsPerTie = 6;
constexpr double kTargetTieCount = 30000;
constexpr int kMinRespondents = 2 * kNetworkCount;

struct FoldPlan {
  std::vector<int> order;  // A random permutation of the respondents.
  int folds;
  int folds_used;
  double tie_fraction;  // The fraction of a fold's ties that become examples.
};

FoldPlan plan_folds(const SurveyView& full_view, Random random) {
  FoldPlan plan;
  plan.order = draw_permutation(full_view.respondent_count(), random);
  plan.folds = std::min(kFolds, full_view.respondent_count());
  const double ties_per_fold = static_cast<double>(full_view.report_count()) / plan.folds;
  plan.folds_used =
      static_cast<int>(std::min<double>(plan.folds, std::ceil(kTargetTieCount / ties_per_fold)));
  plan.tie_fraction = std::min(1.0, kTargetTieCount / ties_per_fold);
  return plan;
}

Examples build_fold_examples(const Features& full_features, const Graph& missing,
                             const FoldPlan& plan, int fold, Random random, Job& job) {
  std::vector<Vertex> fitting;
  std::vector<Vertex> held_out;
  for (int w = 0; w < full_features.view().respondent_count(); ++w) {
    (plan.order[w] % plan.folds == fold ? held_out : fitting)
        .push_back(full_features.view().respondent(w));
  }
  const Graph& observed = full_features.view().observed();
  const SurveyView view(observed, fitting);
  const Features features =
      Features::fit_features(view, full_features.view(), full_features.covariates(), random, job);
  const PartnerSampler partners(view, kDrawsPerTie * plan.tie_fraction);
  Paths::Traversal traversal(features.paths());

  Examples examples;
  examples.width = features.count();
  std::vector<Vertex> drawn;
  for (const Vertex u : held_out) {
    job.report_progress(0);
    traversal.set_origin(u);
    const auto add_example = [&](Vertex v, bool tied) {
      const Paths::Counts paths = traversal.count_paths_to(v);
      const double intensity = partners.compute_intensity(u, v, paths[Paths::kAllocation]);
      examples.features.resize(examples.features.size() + examples.width);
      features.write_features(u, v, paths, &*(examples.features.end() - examples.width));
      examples.tied.push_back(static_cast<char>(tied));
      examples.offsets.push_back(static_cast<float>(std::log(plan.tie_fraction / intensity)));
      examples.weights.push_back(static_cast<float>(1 / (tied ? plan.tie_fraction : intensity)));
      examples.sources.push_back(plan.order[full_features.view().rank(u)]);
    };
    const Neighbours true_neighbours = observed.neighbours(u);
    for (const Vertex v : true_neighbours) {
      if (!view.is_respondent(v) && random.draw_uniform() < plan.tie_fraction) add_example(v, true);
    }
    drawn.clear();
    partners.draw_partners(u, random, drawn);
    for (const Vertex v : drawn) {
      if (!true_neighbours.contains(v) && !missing.neighbours(u).contains(v)) add_example(v, false);
    }
  }
  return examples;
}

}  // namespace

Stack train_stack(const Features& full_features, const Graph& missing, uint64_t seed,
                  Validation& validation, Job& job) {
  const SurveyView& view = full_features.view();
  Random seeds(seed, 1);
  Examples examples;
  if (view.respondent_count() >= kMinRespondents && view.report_count() > 0) {
    const FoldPlan plan = plan_folds(view, Random(seeds.draw_bits(), 0));
    std::vector<Examples> examples_by_fold(plan.folds_used);
    job.run(plan.folds_used, [&, fold_seed = seeds.draw_bits()](int64_t fold, int /*worker*/) {
      examples_by_fold[fold] = build_fold_examples(
          full_features, missing, plan, static_cast<int>(fold), Random(fold_seed, fold), job);
      job.report_progress(0.6 / plan.folds_used);
    });
    examples = concatenate_examples(examples_by_fold);
  }
  if (!has_enough_examples(examples)) {
    const double observed_cells =
        static_cast<double>(view.respondent_count()) * (view.size() - 1) - missing.degree_sum();
    return Stack::create_constant(
        full_features.count(),
        (static_cast<double>(view.report_count()) + 0.5) / (observed_cells + 1));
  }
  Stack stack = Stack::train_networks(examples, seeds.draw_bits(), job);
  validation = compute_validation(examples, stack, [](const Eigen::ArrayXf& features) {
    return std::pair<double, double>(
        features[Features::kAllocation],
        features[Features::kLowerDegree] * features[Features::kHigherDegree]);
  });
  return stack;
}

}  // namespace netsounder
