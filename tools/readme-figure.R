# Draws the README's picture, by running its example. Usage: Rscript tools/readme-figure.R

readme <- readLines("README.md")
start <- which(readme == "```r")[1]
end <- start + match("```", readme[-seq_len(start)])
grDevices::png("man/figures/running.png", width = 760, height = 280, res = 90)
source(textConnection(readme[(start + 1):(end - 1)]), print.eval = TRUE)
invisible(grDevices::dev.off())
