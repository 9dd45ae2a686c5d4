# Draws the tables in this folder, and writes what R's ordinal and survey find in them to values.csv.
# Run it here: Rscript make.R
suppressMessages({library(ordinal); library(survey); library(splines)})
set.seed(1)

graded <- function(latent) 1 + findInterval(latent + rlogis(length(latent)), c(-0.8, 0.4, 1.7))
stored <- function(table, name) {
  write.csv(table, name, row.names = FALSE, quote = FALSE)
  transform(read.csv(name, stringsAsFactors = TRUE), grade = ordered(grade))
}
values <- NULL
keep <- function(model, figure, x) {
  values <<- rbind(values, data.frame(model, figure, value = signif(as.vector(x), 9)))
}
keep_fit <- function(model, fit) {
  keep(model, "coefficient", fit$beta)
  keep(model, "standard_error", sqrt(diag(vcov(fit)))[names(fit$beta)])
  keep(model, "threshold", fit$alpha)
  keep(model, "log_likelihood", logLik(fit))
}
ratio <- function(smaller, larger) 2 * (logLik(larger) - logLik(smaller))

# The mean change in each grade's probability between two tables, by the delta method.
keep_margin <- function(model, terms, beta, alpha, covariance, before, after, weights = 1, per = 1) {
  shares <- function(at, table) {
    score <- drop(model.matrix(terms, table)[, names(beta)] %*% at[names(beta)])
    below <- plogis(outer(-score, at[names(alpha)], "+")) * weights / mean(weights)
    diff(c(0, colMeans(below), 1))
  }
  change <- function(at) (shares(at, after) - shares(at, before)) / per
  at <- c(beta, alpha)
  slopes <- numDeriv::jacobian(change, at)
  keep(model, "margin", change(at))
  keep(model, "margin_error", sqrt(diag(slopes %*% covariance[names(at), names(at)] %*% t(slopes))))
}
with_arm <- function(table, level) transform(table, arm = factor(level, levels(arm)))

n <- 240
trial <- data.frame(
  arm = sample(c("a", "b", "c"), n, TRUE), sex = sample(c("f", "m"), n, TRUE), age = sample(20:80, n, TRUE)
)
trial$grade <- with(trial, graded((arm == "b") * (1.5 - (sex == "m")) + (age - 50) / 30))
trial <- stored(trial, "trial.csv")
tight <- clm.control(gradTol = 1e-10)

for (link in c("logit", "probit", "cloglog", "loglog", "cauchit")) {
  keep_fit(link, clm(grade ~ arm * sex + age, data = trial, link = link, control = tight))
}
full <- clm(grade ~ arm * sex + age, data = trial)
additive <- clm(grade ~ arm + sex + age, data = trial)
dropped <- drop1(full, test = "Chisq")
keep("logit", "term_tests", c(drop1(additive, test = "Chisq")[c("arm", "sex"), "LRT"], dropped$LRT[-1]))
keep("logit", "profile", t(confint(profile(full, nsteps = 40))))
keep("logit", "crude", c(clm(grade ~ arm * sex, data = trial)$beta, clm(grade ~ age, data = trial)$beta))
keep_margin("arm", ~ arm * sex + age, full$beta, full$alpha, vcov(full), with_arm(trial, "a"), with_arm(trial, "b"))
step <- 1e-3
keep_margin(
  "age", ~ arm * sex + age, full$beta, full$alpha, vcov(full),
  transform(trial, age = age - step), transform(trial, age = age + step), per = 2 * step
)
men <- clm(grade ~ arm * sex + age, data = transform(trial, sex = relevel(sex, "m")))
keep("logit", "among_men", coef(summary(men))[c("armb", "armc"), 1:2])
keep("additive", "nominal_test", nominal_test(additive)$LRT[-1])
keep("additive probit", "nominal_test", nominal_test(update(additive, link = "probit"))$LRT[-1])

partial <- clm(grade ~ sex + age, nominal = ~arm, data = trial)
own <- c(grep("arm", names(partial$alpha), value = TRUE), names(partial$beta))
keep("partial", "coefficient", coef(partial)[own] * ifelse(grepl("arm", own), -1, 1))
keep("partial", "standard_error", sqrt(diag(vcov(partial)))[own])
keep("partial", "log_likelihood", logLik(partial))

new <- trial[1:3, c("arm", "sex", "age")]
curves <- list(
  square = grade ~ arm * (age + I(age^2)), log = grade ~ sex + log(age), poly = grade ~ poly(age, 3),
  bs = grade ~ sex + bs(age, df = 5), cr = grade ~ sex * ns(age, knots = c(40, 60))
)
for (name in names(curves)) {
  fit <- clm(curves[[name]], data = trial)
  keep(name, "log_likelihood", logLik(fit))
  predicted <- predict(fit, new, interval = TRUE)
  keep(name, "predicted", c(t(predicted$fit), t(predicted$lwr), t(predicted$upr)))
}

visits <- expand.grid(week = 0:3, patient = 1:60)
visits$arm <- c("a", "b")[1 + visits$patient %% 2]
visits$grade <- with(visits, graded(1.4 * rnorm(60)[patient] + week * (0.1 + 0.4 * (arm == "b")) - 0.4))
visits <- stored(visits[-sample(240, 25), ], "visits.csv")
mixed <- function(terms, link = "logit") {
  control <- clmm.control(method = "ucminf", grtol = 1e-7, gradTol = 1e-9, grad = "central")
  model <- reformulate(c(terms, "(1 | patient)"), "grade")
  clmm(model, data = transform(visits, patient = factor(patient)), nAGQ = 10, link = link, control = control)
}
# In ordinal 2022.11.16, clmm has cloglog and loglog the other way round from clm, as their
# likelihoods show on a table whose groups do not differ. The names kept here are those of clm.
in_clmm <- c(logit = "logit", probit = "probit", cloglog = "loglog", loglog = "cloglog")
for (link in names(in_clmm)) {
  fit <- mixed("arm * week", in_clmm[[link]])
  keep_fit(paste("mixed", link), fit)
  keep(paste("mixed", link), "random_sd", fit$ST$patient)
}
keep("mixed logit", "interaction", ratio(mixed("arm + week"), mixed("arm * week")))

poll <- expand.grid(person = 1:6, cluster = 1:10, stratum = 1:4)[-1]
poll$arm <- sample(c("a", "b"), 240, TRUE)
poll$age <- sample(20:80, 240, TRUE)
poll$w <- round(poll$stratum * rlnorm(240, 0, 0.4), 2)
poll$grade <- with(poll, graded(rnorm(40)[cluster + 10 * stratum - 10] + stratum / 2 + (arm == "b") - age / 40))
poll <- stored(poll, "poll.csv")
designs <- list(
  weights = svydesign(~1, weights = ~w, data = poll),
  strata = svydesign(~1, strata = ~stratum, weights = ~w, data = poll),
  clusters = svydesign(~cluster, strata = ~stratum, weights = ~w, data = poll, nest = TRUE)
)
for (name in names(designs)) {
  fit <- svyolr(grade ~ arm + age, designs[[name]], control = list(reltol = 1e-15, ndeps = rep(1e-6, 5)))
  keep(name, "coefficient", fit$coefficients)
  keep(name, "standard_error", sqrt(diag(vcov(fit)))[1:2])
  keep(name, "df", degf(designs[[name]]))
  keep_margin(name, ~ arm + age, fit$coefficients, fit$zeta, vcov(fit), with_arm(poll, "a"), with_arm(poll, "b"), poll$w)
}

write.csv(values, "values.csv", row.names = FALSE, quote = FALSE)
