# Plain limma-voom on counts.csv and design.csv in the working folder. The design's first column is
# the intercept, and the rest are tested. Writes p_values.csv, and prints the least processor time.
suppressMessages(library(edgeR))
counts <- as.matrix(read.csv("counts.csv"))
design <- as.matrix(read.csv("design.csv"))

test <- function() {
  fit <- eBayes(lmFit(voom(calcNormFactors(DGEList(counts)), design), design))
  topTable(fit, coef = 2:ncol(design), number = Inf, sort.by = "none")$P.Value
}
seconds <- Inf
for (run in seq_len(as.integer(commandArgs(TRUE)[1]))) {
  seconds <- min(seconds, sum(system.time(p_value <- test())[1:2]))
}
write.csv(data.frame(p_value), "p_values.csv", row.names = FALSE)
cat(seconds)
