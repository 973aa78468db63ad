#include "core/survey/ensemble/validation.h"

namespace netsounder {

Examples concatenate_examples(const std::vector<Examples>& examples_by_fold) {
  Examples result;
  const auto append_values = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  for (const Examples& fold_examples : examples_by_fold) {
    result.width = fold_examples.width;
    append_values(result.features, fold_examples.features);
    append_values(result.tied, fold_examples.tied);
    append_values(result.offsets, fold_examples.offsets);
    append_values(result.weights, fold_examples.weights);
    append_values(result.sources, fold_examples.sources);
  }
  return result;
}

bool has_enough_examples(const Examples& examples) {
  constexpr int kMinExamplesPerClass = 30;
  Eigen::Array<int, kNetworkCount, 2> counts = Eigen::Array<int, kNetworkCount, 2>::Zero();
  for (int row = 0; row < examples.size(); ++row)
    ++counts(examples.get_inner_fold(row), examples.tied[row]);
  return (counts.colwise().sum() >= kMinExamplesPerClass).all() &&
         (counts.colwise().sum() > counts.colwise().maxCoeff()).all();
}

Validation compute_validation(const Examples& examples, const Stack& stack, Baselines baselines) {
  Validation validation;
  Eigen::ArrayXf features;
  for (int row = 0; row < examples.size(); ++row) {
    features = Eigen::Map<const Eigen::ArrayXf>(
        &examples.features[static_cast<size_t>(row) * examples.width], examples.width);
    validation.source.push_back(examples.sources[row]);
    validation.tied.push_back(examples.tied[row]);
    validation.weight.push_back(examples.weights[row]);
    const auto [allocation, degrees] = baselines(features);
    validation.allocation.push_back(allocation);
    validation.degrees.push_back(degrees);
    const int first = examples.get_inner_fold(row) * Stack::kUnitsPerNetwork;
    features = features.log();
    Stack::Units units = stack.biases();
    stack.add_inputs(units, 0, 1, {features.data(), features.size()});
    validation.probability.push_back(compute_logistic(
        stack.compute_output_terms(units).segment<Stack::kUnitsPerNetwork>(first).sum()));
  }
  return validation;
}

}  // namespace netsounder
