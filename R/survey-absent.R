# A class with no respondent is rarely nominated, because most ties are within a class, and a model
# would infer that its members have low degree. The within-class probabilities are therefore raised
# until each member's expected within-class degree equals that of the respondents. A nomination
# model already predicts a typical out-degree for these rows, so its probabilities of nominating
# other classes are lowered.

# The adjustment scores every pair in the class, so larger classes are not adjusted.
max_absent_class_size <- 2000

enumerate_class_cells <- function(members) {
  cells <- list(from = rep(members, each = length(members)), to = rep(members, length(members)))
  subset_pairs(cells, cells$from != cells$to)
}

# Within the class, a probability p becomes 1 - (1 - p)^power, which preserves the order of pairs.
adjust_absent_probabilities <- function(fitted_model, from, to, probability) {
  for (class in fitted_model$absent) {
    from_member <- from %in% class$members
    is_within <- from_member & to %in% class$members
    probability[from_member & !is_within] <- class$outside * probability[from_member & !is_within]
    probability[is_within] <- -expm1(class$power * log1p(-probability[is_within]))
  }
  probability
}

with_absent_classes <- function(fitted_model, view) {
  classes <- Filter(
    function(x) length(x$members) <= max_absent_class_size, find_absent_classes(view)
  )
  for (class in classes) {
    cells <- enumerate_class_cells(class$members)
    probability <- predict_cells(
      list(fitted_model = fitted_model, survey = view), cells$from, cells$to
    )$probability
    expected_ties <- estimate_within_class_degree(view, class) * length(class$members)
    compute_excess <- function(log_power) {
      sum(-expm1(exp(log_power) * log1p(-probability))) - expected_ties
    }
    if (isTRUE(compute_excess(0) < 0 && compute_excess(20) > 0)) {
      power <- exp(stats::uniroot(compute_excess, c(0, 20))$root)
      outside <- compute_outside_factor(fitted_model, view, class)
      adjustment <- list(members = class$members, power = power, outside = outside)
      fitted_model$absent <- c(fitted_model$absent, list(adjustment))
    }
  }
  fitted_model
}

# The respondents' mean within-class out-degree, scaled down if the absent `class` is smaller than
# the respondents' classes.
estimate_within_class_degree <- function(view, class) {
  codes <- class$codes
  respondent_codes <- codes[view$respondents]
  mean_classmates <- mean(tabulate(codes)[respondent_codes] - 1, na.rm = TRUE)
  within_count <- sum(codes[view$reports$from] == codes[view$reports$to], na.rm = TRUE)
  within_count / sum(!is.na(respondent_codes)) *
    min(1, (length(class$members) - 1) / mean_classmates)
}

compute_outside_factor <- function(fitted_model, view, class, draw_count = 50) {
  if (!inherits(fitted_model, "netsounder_nominations")) {
    return(1)
  }
  drawn <- bind_pairs(draw_pairs(fitted_model, class$members, draw_count, NULL))
  expected <- sum(!drawn$to %in% class$members) / draw_count / length(class$members)
  between_count <- sum(class$codes[view$reports$from] != class$codes[view$reports$to], na.rm = TRUE)
  min(1, (between_count + 1) / length(view$respondents) / expected)
}
