# Folded stacks, which flamegraph.pl, inferno and speedscope read: a line for each path from an
# outermost frame to a kernel, with semicolons between the frames and then a weight.

writeFolded <- function(x, destination) {
  nodes <- (callTree(withoutSecrets(standardTable(x))) %||% stopWithoutStacks(x))$nodes
  isLeaf <- !is.na(nodes$kind) & nodes$total > 0
  # Some readers take only whole numbers, and many kernels last less than a microsecond.
  nanoseconds <- pmax(round(1000 * nodes$total[isLeaf]), 1)
  lines <- sprintf("%s %.0f\n", foldedPaths(nodes, which(isLeaf)), nanoseconds)
  text <- paste(sort(enc2utf8(lines), method = "radix"), collapse = "")
  .Call(C_write_bytes, destination, charToRaw(text))
}

foldedPaths <- function(nodes, ends) {
  frames <- foldedFrames(nodes$frame)
  last <- cumsum(nodes$depth[ends])
  node <- integer(sum(nodes$depth[ends]))
  at <- last
  current <- ends
  while (length(current)) {
    node[at] <- current
    hasParent <- nodes$parent[current] > 0
    current <- nodes$parent[current[hasParent]]
    at <- at[hasParent] - 1L
  }
  paths <- splitAt(frames[node], rep(seq_along(ends), nodes$depth[ends]), length(ends))
  vapply(paths, paste, "", collapse = ";", USE.NAMES = FALSE)
}

# The format has no escapes. A number at the end of a name would be read as a second weight, and
# "# " at its start as a comment.
foldedFrames <- function(frames) {
  frames <- trimws(gsub("[\\p{Cc}\\p{Z}]+", " ", chartr(";", ",", validText(frames)), perl = TRUE))
  gsub("^#\\K | (?=[0-9]+([.][0-9]*)?$)", "_", frames, perl = TRUE)
}
