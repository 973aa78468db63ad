#pragma once

#include <utility>
#include <vector>

#include "core/survey/ensemble/stack.h"

namespace netsounder {

// The held-out pairs, each scored by the network that was not trained on its respondent.
struct Validation {
  std::vector<int> source;
  std::vector<int> tied;
  std::vector<double> weight;
  std::vector<double> probability;
  std::vector<double> allocation;
  std::vector<double> degrees;
};

Examples concatenate_examples(const std::vector<Examples>& examples_by_fold);

// Every network needs both tied and untied examples outside its inner fold.
bool has_enough_examples(const Examples& examples);

// The scores `allocation` and `degrees`, from a pair's features.
using Baselines = std::pair<double, double> (*)(const Eigen::ArrayXf& features);

Validation compute_validation(const Examples& examples, const Stack& stack, Baselines baselines);

}  // namespace netsounder
