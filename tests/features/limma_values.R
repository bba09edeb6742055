# Writes limma_values.csv: a simulated course, with limma's moderated F test and fold changes.
# Run it in this folder with Rscript.
library(limma)
set.seed(1)
time <- factor(rep(c(0, 2, 4, 8), each = 3))
subject <- factor(rep(1:3, 4))
values <- matrix(rnorm(60 * 12), 60) * 0.3 * exp(rnorm(60, 0, 0.5))
values <- values + matrix(rnorm(60 * 3), 60)[, subject]
values[1:20, ] <- values[1:20, ] + matrix(rnorm(20 * 4, 0, 0.7), 20)[, time]
values <- round(values, 3)
values[cbind(seq(3, 60, 6), 1:10)] <- NA
colnames(values) <- paste0("t", time, "_r", subject)

fit <- eBayes(lmFit(values, model.matrix(~ time + subject)))
changes <- fit$coefficients[, 2:4]
largest <- cbind(1:60, max.col(abs(changes), "first"))
errors <- (fit$stdev.unscaled[, 2:4] * sqrt(fit$s2.post))[largest]
tests <- topTable(fit, coef = 2:4, number = Inf, sort.by = "none")
limma <- cbind(p_value = tests$P.Value, change = changes[largest], reach = errors * qt(0.975, fit$df.total))
write.csv(cbind(values, signif(limma, 7)), "limma_values.csv", row.names = FALSE)
