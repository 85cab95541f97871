#' How near matrix products, convolutions and attention come to the GPU's peak
#'
#' Sets the arithmetic and the operands of each operator against the time of all its GPU work, and
#' against what the device can do in that precision; see [gpuPeaks()]. The printout also gives the
#' utilisation of a whole step, idle time included, and `summary()` gives it step by step.
#'
#' The operations are the column `flops`, which follows from the shapes that PyTorch's profiler
#' records with `record_shapes=True`. They are those of the textbook algorithm, so a convolution by
#' Winograd's or by FFT can exceed the peak. The bytes are the least that the operator must move:
#' each input read once, and each result written once. Operands that stay in the cache never reach
#' DRAM, and a poor kernel moves far more. To measure the traffic, use Nsight Compute.
#'
#' An operator's time has all that it launches itself, memsets included. What it leaves to another
#' operator, as a convolution does the adding of its bias, is that one's time.
#'
#' Tensors of `float32` count as `TF32` where the name of one of the operator's kernels shows that
#' it uses tensor cores, and otherwise as `FP32`. Generated kernels, such as Triton's, do not say,
#' and have no precision on a GPU that could do either.
#'
#' Work that is replayed from a CUDA graph, or that belongs to an operator of your own, has no known
#' arithmetic. The printout says how much of the time that is. A profile with none that is known
#' raises an error of class `rcudaprof_error_unrecorded`.
#'
#' @inheritParams gpuBreakdown
#' @param by The columns to group by, such as `"module"`, `"category"` or `c("step", "pass")`.
#' @param peak Operations or bytes per second that replace those of [gpuPeaks()], named like its
#'   columns: `c(BF16 = 700e12, DRAM = 3e12)`. They apply to every device.
#' @return `gpuEfficiency()` gives a data frame of class `GPUEfficiency`, with a row for each group,
#'   precision and model of GPU, the longest first. What needs an unknown peak is `NA`.
#'
#'   | column | meaning |
#'   | --- | --- |
#'   | those in `by`, `precision`, `deviceName` | the group |
#'   | `gputime` | of all the operators' kernels, copies and memsets, in microseconds |
#'   | `flops`, `bytes` | their arithmetic and their operands, in all |
#'   | `flopRate`, `byteRate` | the same per second |
#'   | `peak` | the device's operations per second in this precision |
#'   | `utilisation`, `memoryUtilisation` | the rates as fractions of their peaks |
#'   | `bound` | `"compute"` or `"memory"`: which of the peaks allows less |
#'   | `leastTime` | the time that they would take at those peaks |
#'
#'   `summary()` gives a plain data frame with the rows of [gpuSteps()], or without steps one for
#'   each device's span. It has their `flops`, and the `flopRate` and `utilisation` over the whole
#'   `duration`. Activations that are computed again count as work.
#' @examples
#' file <- system.file("extdata", "synthetic-training", package = "RCUDAProf")
#' profile <- readCUDAProfile(file)
#' efficiency <- gpuEfficiency(profile)
#' efficiency
#' summary(efficiency)
#' gpuEfficiency(profile, by = "module", peak = c(FP32 = 18e12))
#' @aliases GPUEfficiency
#' @export
gpuEfficiency <- function(x, by = c("op", "shapes", "dtype"), peak = NULL) {
  checkProfile(x)
  x <- standardTable(x)
  checkPeak(peak, peakNames)
  work <- ratedWork(x, peak)
  if (missing(by)) by <- intersect(by, names(x))
  columns <- groupingColumns(x, by, reserved = efficiencyColumns, canBeEmpty = TRUE)
  columns <- c(sliceColumns(columns, work$row), work[c("precision", "deviceName")])
  columns <- columns[!duplicated(names(columns))]
  groups <- groupRows(columns)
  rows <- newFrame(c(groupKeys(columns, groups), efficiencyOfGroups(work, groups)))
  isProduct <- isOnGpu(x$kind) & optionalColumn(x, "category") %in% productCategories
  newSummary(sliceFrame(rows, order(-rows$gputime)), "GPUEfficiency", list(
    by = by, runs = runTable(x), steps = utilisationOfSteps(x, work),
    gputime = sumOf(x$gputime), unrated = sumOf(x$gputime[replace(isProduct, work$row, FALSE)])
  ))
}

productCategories <- c("matmul", "convolution", "attention")

efficiencyColumns <- c(
  "precision", "gputime", "flops", "bytes", "flopRate", "byteRate", "peak", "utilisation",
  "memoryUtilisation", "bound", "leastTime"
)

# The GPU rows of the operators whose arithmetic is known: each one's `row` of `x`, its work, and
# the microseconds that this needs at the peaks, `computeTime` and `memoryTime`.
ratedWork <- function(x, peak) {
  rows <- which(isOnGpu(x$kind) & !is.na(x$gputime) & !is.na(optionalColumn(x, "op")))
  identity <- intersect(c("run", "device", "op", "shapes", "dtype", "pass"), names(x))
  columns <- sliceColumns(c(x)[identity], rows)
  groups <- groupRows(columns)
  flops <- optionalColumn(x, "flops")[rows]
  isProduct <- optionalColumn(x, "category")[rows] %in% productCategories
  isRated <- knownOr(groupSums(groups, flops * isProduct) > 0, FALSE)[groups$id]
  if (!any(isRated)) stopWithoutFlops(x)

  operators <- groupKeys(columns, groups)
  devices <- groupRows(operators[c("run", "device")])
  keys <- groupKeys(operators, devices)
  peaks <- sliceFrame(peaksOfDevices(x, as.integer(keys$run), keys$device, peak), devices$id)
  precision <- precisionOf(optionalColumn(operators, "dtype"), x$method[rows], groups, peaks)
  flopPeak <- as.matrix(peaks[peakNames])[cbind(seq_along(precision), match(precision, peakNames))]

  rows <- rows[isRated]
  operator <- groups$id[isRated]
  flops <- knownOr(flops[isRated], 0)
  size <- unname(c(FP64 = 8, FP32 = 4, TF32 = 4, FP16 = 2, BF16 = 2, FP8 = 1, INT8 = 1)[precision])
  size[optionalColumn(operators, "dtype") %in% "float32"] <- 4
  bytes <- replace(optionalColumn(x, "operands")[rows] * size[operator], flops == 0, 0)
  newFrame(list(
    row = rows, deviceName = peaks$deviceName[operator], precision = precision[operator],
    gputime = x$gputime[rows], flops = flops, bytes = bytes, peak = flopPeak[operator],
    computeTime = 1e6 * flops / flopPeak[operator], memoryTime = 1e6 * bytes / peaks$DRAM[operator]
  ))
}

stopWithoutFlops <- function(x) {
  stopIfUnread(x, if (is.null(x[["shapes"]])) "shapes" else "flops")
  stopProf("unrecorded", paste(
    "No matrix product, convolution or attention in this profile has known shapes.",
    "Record with `record_shapes=True` in PyTorch's profiler, and without CUDA graphs.",
    "For kernels of your own, plot Nsight Compute's metrics with `type = \"roofline\"`."
  ))
}

# For each of the `operators`, from its `dtype` and the `method` of each of its rows.
precisionOf <- function(dtype, method, operators, peaks) {
  precisions <- c(
    float64 = "FP64", float32 = "FP32", float16 = "FP16", bfloat16 = "BF16", float8 = "FP8",
    int8 = "INT8"
  )
  precision <- unname(precisions[sub("_.*", "", dtype)])
  methods <- groupRows(list(method))
  hasKernel <- function(pattern) {
    fits <- grepl(pattern, method[methods$first], perl = TRUE, useBytes = TRUE)
    groupSums(operators, fits[methods$id]) > 0
  }
  # emit_nvtx() records no types.
  for (type in names(typedKernels)) {
    precision[is.na(dtype) & hasKernel(typedKernels[[type]])] <- type
  }
  isSingle <- precision %in% "FP32"
  mayHaveTF32 <- !is.na(peaks$TF32) | is.na(peaks$FP32)
  precision[isSingle & hasKernel(tensorFloatKernels)] <- "TF32"
  replace(precision, isSingle & hasKernel("^triton_tem|cudnn_generated") & mayHaveTF32, NA)
}

# The last that fits counts, since a kernel in half precision may name its accumulator too.
typedKernels <- c(
  FP32 = "sgemm|scudnn|s1688gemm|f32f32_", FP64 = "dgemm|d884",
  FP16 = "fp16|(?<!b)f16|hgemm|h(884|1688|16816)", BF16 = "bf16"
)

# In the libraries of NVIDIA, CUTLASS and AMD. `s1688` is the shape of the instruction.
tensorFloatKernels <- "tf32|tfloat32|xf32|_S_MX_|s168[48]|^nvjet|fmha_cutlass._f32_\\w*sm80"

efficiencyOfGroups <- function(work, groups) {
  # Unknown bytes in some rows would pass for a lower rate.
  total <- function(values) replace(groupSums(groups, values), groups$id[is.na(values)], NA)
  gputime <- total(work$gputime)
  flops <- total(work$flops)
  bytes <- total(work$bytes)
  compute <- total(work$computeTime)
  memory <- total(work$memoryTime)
  list(
    gputime = gputime, flops = flops, bytes = bytes, flopRate = 1e6 * ratioOf(flops, gputime),
    byteRate = 1e6 * ratioOf(bytes, gputime), peak = work$peak[groups$first],
    utilisation = ratioOf(compute, gputime), memoryUtilisation = ratioOf(memory, gputime),
    bound = c("compute", "memory")[1 + (memory > compute)],
    leastTime = total(pmax(work$computeTime, work$memoryTime))
  )
}

# A row for each device and step. Without steps, a device's whole span counts as one.
utilisationOfSteps <- function(x, work) {
  activities <- findActivities(x)
  timeline <- deviceTimeline(x, activities)
  steps <- timeSteps(x, activities, timeline)
  table <- steps$table
  id <- steps$id[work$row]
  if (nrow(table) == 0) {
    table <- transform(timeline$devices, step = NA_real_, phase = factor("steady", stepPhases))
    table$duration <- table$span
    id <- timeline$lane[activities$id[work$row]]
  }
  table <- table[c("recording", "host", "device", "rank", "run", "step", "phase", "duration")]
  total <- function(values) vapply(splitAt(values, id, nrow(table)), sum, 0, USE.NAMES = FALSE)
  table$flops <- total(work$flops)
  table$flopRate <- 1e6 * ratioOf(table$flops, table$duration)
  table$utilisation <- ratioOf(total(work$computeTime), table$duration)
  table
}

#' @rdname gpuEfficiency
#' @param object The result of `gpuEfficiency()`.
#' @param ... Must be empty.
#' @export
summary.GPUEfficiency <- function(object, ...) {
  checkNoDots(..., .hint = "Give `by` and `peak` to gpuEfficiency().")
  currentOverview(object)$steps %||%
    stopProf("argument", "The steps are known only for the whole, unchanged answer.")
}
