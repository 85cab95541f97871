# GPU time as a tree of calls, for the flame graph, folded stacks and the report.

# Returns `nodes`, a data frame in which a parent comes before its children, and `leaf`, the node of
# each row of `x`, which is NA for all but timed GPU work. A node has
#   frame   its text; a leaf has the name of the kernel or copy
#   parent  the row of its caller, or 0
#   depth   from 1
#   kind    that of a leaf's work, and NA for a frame
#   self    the time of a leaf, or of the leaves directly under a frame
#   total   the time of all leaves under it
# `rename` takes frames: those that it makes equal are merged, and those that it makes NA left out.
# Leaves come last. The result is NULL if no GPU work has a stack or anything in its place.
callTree <- function(x, rename = identity) {
  timed <- which(isOnGpu(x$kind) & x$gputime >= 0)
  columns <- sliceColumns(c(x)[intersect(c("method", "kind", pathColumns), names(x))], timed)
  groups <- groupRows(columns)
  work <- groupKeys(columns, groups)
  paths <- callPaths(work)
  if (all(is.na(paths))) {
    return(NULL)
  }
  distinct <- groupRows(list(paths))
  frames <- frameTree(knownOr(paths[distinct$first], noStack), rename)
  callers <- list(
    frame = knownOr(methodNames(work$method, work$kind), "(unnamed)"),
    parent = frames$innermost[distinct$id], kind = as.character(work$kind)
  )
  merged <- groupRows(callers)
  leaves <- groupKeys(callers, merged)
  leaves$depth <- c(0L, frames$nodes$depth)[leaves$parent + 1] + 1L
  leaves$self <- groupSums(merged, groupSums(groups, x$gputime[timed]))
  leaves$total <- leaves$self

  nodes <- frames$nodes
  nodes$kind <- rep(NA_character_, nrow(nodes))
  nodes$self <- totalsAt(leaves$parent + 1L, leaves$self, nrow(nodes) + 1L)[-1]
  nodes$total <- subtreeSums(nodes, nodes$self)
  leaf <- replace(rep(NA_integer_, nrow(x)), timed, nrow(nodes) + merged$id[groups$id])
  list(nodes = bindFrames(list(nodes, leaves)), leaf = leaf)
}

pathColumns <- c("stack", "range", "pass", "module", "op")

noStack <- "(no stack)"

# The stack of each row of `work`. Where there is none, its ranges, pass, modules and operator stand
# in as frames, apart from any real stacks.
callPaths <- function(work) {
  text <- function(name) {
    values <- validText(as.character(optionalColumn(work, name)))
    replace(values, !nzchar(values), NA)
  }
  stacks <- text("stack")
  paths <- rep(if (all(is.na(stacks))) NA_character_ else noStack, nrow(work))
  for (name in setdiff(pathColumns, "stack")) {
    frames <- chartr("\n", " ", text(name))
    if (name %in% c("range", "module")) frames <- chartr("/", "\n", frames)
    isKnown <- !is.na(frames)
    paths[isKnown] <- paste0(ifelse(is.na(paths), "", paste0(paths, "\n")), frames)[isKnown]
  }
  knownOr(stacks, paths)
}

# The tree that `stacks` form: its `nodes` with `frame`, `parent` and `depth`, and the `innermost`
# node of each stack, or 0. It grows a level at a time, so each frame is looked at once.
frameTree <- function(stacks, rename = identity) {
  all <- splitStacks(stacks)
  names <- rename(all$frames)
  frame <- match(names, names, incomparables = NA)[all$frame]
  all$stack <- all$stack[!is.na(frame)]
  frame <- frame[!is.na(frame)]
  innermost <- integer(length(stacks))
  levels <- unname(split(seq_along(frame), sequence(tabulate(all$stack, length(stacks)))))
  parents <- frames <- vector("list", length(levels))
  count <- 0L
  for (depth in seq_along(levels)) {
    stack <- all$stack[levels[[depth]]]
    calls <- list(parent = innermost[stack], frame = frame[levels[[depth]]])
    groups <- groupByIdentity(calls)
    parents[[depth]] <- calls$parent[groups$first]
    frames[[depth]] <- calls$frame[groups$first]
    innermost[stack] <- count + groups$id
    count <- count + length(groups$first)
  }
  nodes <- list(
    frame = names[unlist(frames)], parent = as.integer(unlist(parents)),
    depth = rep(seq_along(levels), lengths(parents))
  )
  list(nodes = newFrame(nodes), innermost = innermost)
}

# The rows of `nodes` at each depth, from the top.
treeLevels <- function(nodes) unname(split(seq_len(nrow(nodes)), nodes$depth))

# For each node, the sum of `values` over itself and all below it.
subtreeSums <- function(nodes, values) {
  for (level in rev(treeLevels(nodes)[-1])) {
    siblings <- groupByIdentity(list(nodes$parent[level]))
    parents <- nodes$parent[level[siblings$first]]
    values[parents] <- values[parents] + groupSums(siblings, values[level])
  }
  values
}

# For each node, the nearest one above it that `isKept`, or 0.
keptAncestors <- function(nodes, isKept) {
  ancestor <- nodes$parent
  for (level in treeLevels(nodes)[-1]) {
    skipping <- level[!isKept[nodes$parent[level]]]
    ancestor[skipping] <- ancestor[nodes$parent[skipping]]
  }
  ancestor
}

howToRecordStacks <- paste(
  "profileCUDA() records those of R, and torch.profiler.profile(with_stack = True) those of Python."
)

stopWithoutStacks <- function(x, kind = "stack") {
  remedy <- whyUnread(x, "stack") %||% howToRecordStacks
  stopProf(kind, paste("No GPU work in this profile has a call stack.", remedy))
}
