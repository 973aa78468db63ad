#' Estimators for a respondent-driven sample
#'
#' How [estimate_mean()] and the other estimation functions weight a [referral_sample()], and how
#' they compute standard errors and intervals. The default estimator is successive sampling if
#' `population` is finite and `revisits = FALSE`, and otherwise RDS-II. The default standard error
#' is by linearisation, with a correlation between respondents that decreases with their distance in
#' the recruitment tree.
#'
#' Formulas are those of [estimate_mean()]. They can use the columns of the data, and `degree`,
#' which is the reported degree after `missing_degree` and `trim` have been applied. They can also
#' use `wave` and `seed`, which are as in `as.data.frame(x)` unless the data has columns of those
#' names. Seeds are included in every estimate.
#'
#' @section Settings:
#' Pass these arguments by name to any estimation function.
#' * `method`: one of the estimators below, or `"auto"` (the default). `"auto"` selects `"ss"` if
#'   `population` is finite and the sample has `revisits = FALSE`, and otherwise `"rds2"`.
#' * `population`: the population size, as for [referral_sample()], or `Inf` to declare a small
#'   sampling fraction. The default is the size stored in the sample. A finite size is required for
#'   totals and for estimates that pool sites.
#' * `interval`: `"linearised"` (the default) or `"bootstrap"`.
#' * `replicates`: the number of bootstrap resamples, from 100 to a million. The default is 2,000.
#'
#' @section Estimators:
#' * `"rds2"`, RDS-II (Volz and Heckathorn, 2008), weights each respondent by the inverse of their
#'   degree. It assumes that the sampling fraction is small.
#' * `"ss"`, successive sampling (Gile, 2011), accounts for sampling without replacement from a
#'   population of known size. A person of degree `d` has the inclusion probability
#'   `1 - exp(-d * t)`, where `t` is chosen so that the respondents' inverse probabilities sum to
#'   `population`. Gile computes the probabilities by simulation. This formula is their
#'   large-population limit, and uses no random numbers.
#' * `"rds1"`, RDS-I (Salganik and Heckathorn, 2004), models recruitment as a Markov chain on the
#'   classes of a term, and divides each class's stationary probability by its harmonic mean degree.
#'   Terms must be categorical, with at most 100 classes, and the chain must be irreducible:
#'   recruitment must lead from each class to every other.
#' * `"hcg"`, the homophily configuration graph estimator (Fellows, 2019), extends RDS-I to sampling
#'   without replacement from a finite population. It requires `population`, and accepts at most 12
#'   classes. Respondents are ordered by the sample's `time`, or by wave if it has none. Respondents
#'   with equal times each count as enrolled before the others with weight 1/2, so no random numbers
#'   are used.
#'
#' RDS-I and HCG estimate only means. Their weights are computed separately for each term, from all
#' respondents, and the same weights are used within subgroups.
#'
#' Sites are strata: weights and variances are computed within each site, and sites are pooled in
#' proportion to their population sizes.
#'
#' @section The linearised interval:
#' This is the default interval. The method is specific to this package, and has not been published.
#'
#' 1. The estimate is linearised, so that its error is a sum of terms `u`, one for each of the `n`
#'    respondents in the domain. The terms of RDS-I account for its estimated recruitment matrix,
#'    and HCG uses the same terms. Successive sampling and HCG have the finite-population correction
#'    of Hájek (1964).
#' 2. Terms at a distance of `k` links in one tree have the correlation `s * b^k`, and different
#'    trees are independent. With `m` the mean of that correlation matrix, the variance is
#'    `V = sum(u^2) * n * m / (1 - m)`.
#' 3. A few trees hardly determine `s` and `b`, so `V` is averaged over their posterior, from the
#'    normal restricted likelihood. The prior is uniform on a grid: `s` is `0.99 * (1:10 / 10)^2`,
#'    and `b` is `1 - 0.8 * 10^(-(0:7) / 5)`, from 0.2 to 0.968. The largest `b` was
#'    chosen in simulated studies of six networks.
#' 4. The squared standard error is the posterior geometric mean of `V`. The degrees of freedom
#'    satisfy `2 / df = var(log(V)) + 2 / (n - 1)`. For a term that is not binary, the excess
#'    kurtosis of `u`, divided by `n`, is added to the right side. Sites are combined by the rule of
#'    Satterthwaite (1946).
#' 5. The limits follow [estimate_mean()]: a t interval, or that of Wilson (1927) for a proportion.
#'
#' With few seeds the data cannot exclude strong dependence, so the intervals are wide even for an
#' outcome that is not clustered. They can be too narrow if the correlation hardly decreases over
#' dozens of waves.
#'
#' The rule for few cases in [estimate_mean()] uses the sample size
#' `1 / ((1 - f) * sum(w^2) + (v - 1) / n)`. Here `w` are the normalized weights, `f` is the
#' sampling fraction (0 for RDS-I and RDS-II), and `v` is the prior geometric mean of
#' `n * m / (1 - m)`. With several sites, each site's limit is multiplied by its fraction of the
#' domain, and the largest applies. The rule assumes that cases are as likely to be recruited as
#' non-cases, so the limit can be too low for an outcome that occurs only at very low degrees. For a
#' function of the degree that has no cases, such as `I(degree <= 2)`, the size is at most `n`
#' divided by the estimated mean degree.
#'
#' @section Unknown population size:
#' RDS-II is successive sampling from an infinite population. If `population` is `NULL` and
#' `revisits = FALSE`, the interval is extended, on one side, by the change in the estimate under
#' successive sampling from the smallest population that the data do not exclude. That size is at
#' least twice the sample size. Statistics of ties are not extended.
#'
#' The evidence is Spearman's correlation between degree and order of enrolment, from wave 2 on,
#' which depletion makes negative. It needs 10 such respondents. A size is excluded if its expected
#' correlation is below the one-sided 95% lower confidence bound. With `method = "auto"`, a
#' correlation below -0.1 that is significant at the level 0.001 over all sites is an error that
#' asks for `population`.
#'
#' @section The bootstrap:
#' This is the tree bootstrap of Baraff, McCormick and Raftery (2016), with their weighted
#' percentile limits. It resamples the seeds, then the recruits of each resampled respondent,
#' recursively. It has no finite-population correction, and does not re-estimate the
#' successive-sampling weights. For an estimate that is not a weighted mean, it resamples the
#' influence values.
#'
#' Resampling a few uneven trees understates the variance between them. An estimate therefore keeps
#' its linearised interval, and a finite `df`, if that is the wider at 95%. The allowances for few
#' cases and for an unknown population size apply to both intervals.
#'
#' @section Bias that the intervals exclude:
#' Neither interval accounts for bias from the choice of seeds, from misreported degrees, or from a
#' part of the population that recruitment did not reach. Both can therefore be too narrow if there
#' are few seeds and the population has weakly connected communities.
#'
#' @section Results:
#' Estimates have the column `deff`, the design effect: the estimate's variance divided by the
#' variance under a simple random sample of the same size. For successive sampling and HCG, that
#' reference sample is drawn without replacement.
#'
#' [summary()] returns the table `influence`. For each estimate, it identifies the respondent whose
#' removal would change the estimate most, with their `row` in the data and their `reported` degree.
#' If the change is large, verify that degree, or set `trim` in [referral_sample()].
#'
#' [weights()] returns a weight for each row of the data, and 0 for an empty row. The weights sum to
#' `population` for successive sampling, and otherwise to 1. With RDS-I or HCG and several terms,
#' specify the term: `weights(fit, term = "party")`. An analysis that uses only the weights gives
#' intervals that are too narrow. For the survey package, use [as.svrepdesign()][replicate_weights].
#' @references
#' Baraff, A. J., McCormick, T. H. and Raftery, A. E. (2016). Estimating uncertainty in
#' respondent-driven sampling using a tree bootstrap method. *Proceedings of the National Academy of
#' Sciences* 113, 14668-14673.
#'
#' Fellows, I. E. (2019). Respondent-driven sampling and the homophily configuration graph.
#' *Statistics in Medicine* 38, 131-150.
#'
#' Gile, K. J. (2011). Improved inference for respondent-driven sampling data with application to
#' HIV prevalence estimation. *Journal of the American Statistical Association* 106, 135-146.
#'
#' Hájek, J. (1964). Asymptotic theory of rejective sampling with varying probabilities from a
#' finite population. *Annals of Mathematical Statistics* 35, 1491-1523.
#'
#' Salganik, M. J. and Heckathorn, D. D. (2004). Sampling and estimation in hidden populations using
#' respondent-driven sampling. *Sociological Methodology* 34, 193-239.
#'
#' Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance components.
#' *Biometrics Bulletin* 2, 110-114.
#'
#' Volz, E. and Heckathorn, D. D. (2008). Probability based estimation theory for respondent driven
#' sampling. *Journal of Official Statistics* 24, 79-97.
#'
#' Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference.
#' *Journal of the American Statistical Association* 22, 209-212.
#' @examples
#' set.seed(1)
#' study <- draw_referrals(example_graph("polblogs"), 300)
#' estimate_mean(study, ~ degree + leaning)
#' estimate_mean(study, ~ I(degree > 10), by = ~leaning, interval = "bootstrap")
#' @name referral_estimators
#' @aliases estimate_mean.netsounder_referral
NULL
