# Times one fit of R's `ordinal`: Rscript ordinal_fit.R TABLE.csv
# Prints the CPU seconds, then the coefficients. A column `subject` gets a random intercept.
suppressMessages(library(ordinal))
table <- read.csv(commandArgs(TRUE)[1])
table$grade <- ordered(table$grade)
inputs <- setdiff(names(table), c("grade", "subject"))
if ("subject" %in% names(table)) {
  table$subject <- factor(table$subject)
  model <- reformulate(c(inputs, "(1 | subject)"), "grade")
  time <- system.time(fit <- clmm(model, data = table, nAGQ = 10))
} else {
  time <- system.time(fit <- clm(reformulate(inputs, "grade"), data = table))
}
cat(format(c(time[["user.self"]] + time[["sys.self"]], fit$beta), digits = 12), "\n")
