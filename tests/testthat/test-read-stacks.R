# But for the user's names, the stacks of torch are as Rprof() wrote them of versions 0.13 and 0.17.
factsOfStack <- function(..., location = NA) {
  frames <- sub(":([0-9]+)$", " (a.R:\\1)", strsplit(paste(...), " ")[[1]])
  paste(readStacks(paste(frames, collapse = "\n"), location), collapse = " ")
}

test_that("an operator has one name, however it is called", {
  older <- "call_c_function do_call do.call <Anonymous> .Call"
  ops <- c(
    torch_add = "+ +.torch_tensor torch_add cpp_torch_namespace_add_self_Tensor_other_Tensor .Call",
    torch_add = "x$add fn cpp_torch_method_add_self_Tensor_other_Tensor",
    torch_add = paste("x$add fn", older), torch_to = paste("x$to fn private$_to fn", older),
    torch_mm = "torch::torch_mm cpp_torch_dispatch_namespace_mm",
    torch_sum = "<Anonymous> fn cpp_torch_dispatch_method_sum",
    torch_tensor = "torch_tensor Tensor$new methods$initialize torch_tensor_cpp",
    tensor_slice = "[ [.torch_tensor tensor_slice Tensor_slice",
    `NA` = paste("nnf_relu torch_relu mget <Anonymous> fn", older)
  )
  for (i in seq_along(ops)) {
    expect_identical(factsOfStack("model:1", ops[[i]]), paste(names(ops)[[i]], "model forward"))
  }
  expect_identical(factsOfStack("main:1", ops[["torch_to"]]), "torch_to NA NA")
})

test_that("an operator of R decides the category of a kernel that does not tell", {
  ops <- c("torch_linear", "torch_conv2d", "torch_layer_norm", "torch_upsample_linear1d", NA)
  expect_identical(
    workCategories("kernel", "k", ops),
    c("matmul", "convolution", "normalisation", "other", "other")
  )
  expect_identical(workCategories(c("memcpy", "memset"), NA, ops[1:2]), c("copy", "convolution"))
})

test_that("modules are told from the methods and helpers between them", {
  modules <- c(
    `model/fc1` = "model:4 self$act nnf_gelu torch_gelu mget self$fc1",
    `model/fc1` = "model:4 self$bn self$check_input_dim self$fc1",
    `model/fc1` = "nnf_mse_loss identical:9 model:7 %>% .External2 nnf_gelu torch_gelu self$fc1",
    `model/fc2` = "model self$fc1 nnf_linear torch_linear self$fc2",
    `model/layer` = "model:5 layer",
    `model/<Anonymous>/fc` = "model:6 <Anonymous>:1 self$fc",
    `encoder/fc` = "trainer$fit:2 self$train_batch:3 self$encoder:4 self$forward:5 self$fc",
    `cnn/fc` = "cnn$forward:3 self$fc"
  )
  for (i in seq_along(modules)) {
    expect_identical(
      factsOfStack("main:1", modules[[i]], "nnf_linear torch_linear"),
      paste("torch_linear", names(modules)[[i]], "forward")
    )
  }
})

test_that("only an optimiser's step is one", {
  expect_identical(factsOfStack("opt$zero_grad cpp_autograd_zero_grad"), "zero_grad NA optimizer")
  expect_identical(factsOfStack("optimizer$step:3 torch_sqrt"), "torch_sqrt NA optimizer")
  expect_identical(factsOfStack("trainer$step:3 torch_sqrt"), "torch_sqrt NA forward")
  expect_identical(factsOfStack("trainer$step:3 autograd_backward"), "backward NA backward")
  expect_identical(factsOfStack("solver$step:3 optim fn:5 launch"), "NA NA NA")
})

test_that("without lines, only a function named with its package is an operator", {
  expect_identical(factsOfStack("main gpu::solve inner"), "gpu::solve NA NA")
  expect_identical(factsOfStack("main solve inner"), "NA NA NA")
  expect_identical(factsOfStack("main:1 own:2 .Call", location = "a.R:2"), "NA NA NA")
  expect_identical(factsOfStack("main:1 lapply solve:80", location = "a.R:1"), "solve NA NA")
  expect_identical(factsOfStack(""), "NA NA NA")
  expect_identical(factsOfStack("main solve", location = "a.R:1"), "NA NA NA")
})

test_that("stacks that write.csv() spread over lines are read back", {
  profile <- recursiveProfile()
  name <- if (l10n_info()[["UTF-8"]]) "f\u00fc" else "f" # write.csv() goes through the locale
  profile$stack[[2]] <- paste(name, "(a, \"b\".R:1)\ng")
  file <- withr::local_tempfile()
  for (eol in c("\n", "\r\n")) {
    utils::write.csv(profile, file, row.names = FALSE, eol = eol, fileEncoding = "UTF-8")
    back <- expectReadWarning(readCUDAProfile(file))
    expect_identical(c(back)[c("stack", "gputime")], c(profile)[c("stack", "gputime")])
    expect_identical(profileProblems(back)$type, "lost")
  }
  cut <- expectReadWarning(readCUDAProfile(text = utils::head(readLines(file), 7)))
  expect_identical(cut$gputime, c(1, 2))
  expect_identical(profileProblems(cut)$line[[1]], 6)
})
