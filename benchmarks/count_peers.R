# Rscript count_peers.R PEER REPEATS tests counts.csv against design.csv, in the working folder. The
# design's first column is the intercept, and the rest are tested. Writes p_adjusted.csv and prints
# the least processor time, or does neither if the peer is not installed.
peer <- commandArgs(TRUE)[1]
package <- c("limma-voom" = "edgeR", DESeq2 = "DESeq2")[[peer]]
if (!suppressMessages(require(package, character.only = TRUE, quietly = TRUE))) quit()
counts <- as.matrix(read.csv("counts.csv"))
design <- as.matrix(read.csv("design.csv"))

tests <- list(
  "limma-voom" = function() {
    fit <- eBayes(lmFit(voom(calcNormFactors(DGEList(counts)), design), design))
    topTable(fit, coef = 2:ncol(design), number = Inf, sort.by = "none")$adj.P.Val
  },
  # As its vignette advises for time series. Its filter of weak genes is tuned to `alpha`.
  DESeq2 = function() {
    kept <- rowSums(counts) >= 10
    data <- DESeqDataSetFromMatrix(counts[kept, ], data.frame(design), design)
    fit <- DESeq(data, test = "LRT", reduced = design[, 1, drop = FALSE], quiet = TRUE)
    replace(rep(NA, nrow(counts)), kept, results(fit, alpha = 0.05)$padj)
  }
)
seconds <- Inf
for (run in seq_len(as.integer(commandArgs(TRUE)[2]))) {
  seconds <- min(seconds, sum(system.time(p_adjusted <- tests[[peer]]())[1:2]))
}
write.csv(data.frame(p_adjusted), "p_adjusted.csv", row.names = FALSE)
cat(seconds)
