# The proportional odds model of MASS, as a command: Rscript polr.R {train} {test} {out}
paths <- commandArgs(trailingOnly = TRUE)
train <- read.csv(paths[1])
test <- read.csv(paths[2])
train$grade <- factor(train$grade, ordered = TRUE)

# polr's own starting values fail on separable data, so start from the model without inputs.
shares <- cumsum(table(train$grade)) / nrow(train)
start <- c(rep(0, ncol(test)), qlogis(head(shares, -1)))
model <- MASS::polr(grade ~ ., data = train, start = start)

probabilities <- rbind(predict(model, test, type = "probs"))
colnames(probabilities) <- paste0("probability_", levels(train$grade))
write.csv(probabilities, paths[3], row.names = FALSE)
