#include "analysis/attribution/python.h"

#include <stdlib.h>

enum { MAX_NAME = 250 }; /* characters, which bounds the size of a stack */

static const char module_prefix[] = "nn.Module: ";

/* Linear_3 for `nn.Module: Linear_3`, and NA for any other frame. */
static uint32_t read_module_name(rcp_worker *worker, rcp_span name) {
  return rcp_skip(&name, module_prefix) ? rcp_intern(worker, rcp_take_characters(&name, MAX_NAME))
                                        : 0;
}

static bool append_name(rcp_bytes *label, rcp_span name) {
  return rcp_append(label, rcp_take_characters(&name, MAX_NAME));
}

/* Leaves out addresses and the numbers of modules, so that the same code has the same stack. */
static bool write_label(rcp_bytes *label, rcp_span name) {
  rcp_span rest = name;
  if (rcp_skip(&rest, "<built-in method ") || rcp_skip(&rest, "<built-in function ")) {
    rest = rcp_take_until(&rest, '>');
    return rcp_append(label, rcp_span_of("<built-in ")) &&
           append_name(label, rcp_take_word(&rest)) && RCP_PUSH(*label, '>');
  }
  if (rcp_starts_with(name, module_prefix)) {
    while (rcp_is_digit(rcp_last(rest))) rest.end--;
    if (rcp_last(rest) == '_') name.end = rest.end - 1;
    return append_name(label, name);
  }
  if (!rcp_skip_past(&rest, "): ")) return append_name(label, name);
  rcp_span file = {name.at, rest.at - strlen("): ")}, line = file;
  while (rcp_is_digit(rcp_last(file))) file.end--;
  if (rcp_last(file) != '(') return append_name(label, name);
  line.at = file.end--;
  return append_name(label, rest) && rcp_append(label, rcp_span_of(" (")) &&
         append_name(label, file) && RCP_PUSH(*label, ':') && append_name(label, line) &&
         RCP_PUSH(*label, ')');
}

/* `step (train.py:12)` for `train.py(12): step`. */
static uint32_t read_frame_label(rcp_worker *worker, rcp_span name) {
  rcp_skip(&name, "autograd::engine::evaluate_function: ");
  worker->scratch.n = 0;
  if (!rcp_allocated(worker, write_label(&worker->scratch, name))) return 0;
  return rcp_intern(worker, rcp_view(worker->scratch));
}

static rcp_text read_name(const rcp_python *frames, rcp_name_reader *read, const rcp_scope *scope) {
  return rcp_meaning(frames->scopes->names, read,
                     rcp_text_at(frames->scopes->records, RCP_METHOD, scope->row));
}

static rcp_path extend_stack(rcp_python *frames, rcp_path outer, const rcp_scope *scope) {
  return rcp_extend_path(&frames->stacks, outer, read_name(frames, read_frame_label, scope));
}

static rcp_python_frame frame_of(const rcp_python *frames, const rcp_scope *scope) {
  return scope ? frames->at[scope - frames->scopes->frames.at] : (rcp_python_frame){0};
}

static rcp_python_frame frame_at(const rcp_python *frames, rcp_extent event) {
  return frame_of(frames, rcp_innermost(&frames->scopes->frames, event));
}

bool rcp_trace_python(rcp_python *frames, const rcp_scopes *scopes) {
  rcp_worker *worker = scopes->records->worker;
  *frames = (rcp_python){.scopes = scopes,
                         .stacks = {.worker = worker, .separator = '\n'},
                         .modules = {.worker = worker, .separator = '/'},
                         .at = calloc(scopes->frames.n + 1, sizeof *frames->at)};
  if (!rcp_allocated(worker, frames->at)) return false;
  const rcp_scope *all = scopes->frames.at;
  for (size_t i = 0; i < scopes->frames.n; i++) {
    if (rcp_halted_at(scopes->records, i)) return false;
    rcp_python_frame *frame = &frames->at[i];
    *frame = frame_of(frames, all[i].parent);
    frame->stack = extend_stack(frames, frame->stack, &all[i]);
    rcp_text module = read_name(frames, read_module_name, &all[i]);
    if (!module) continue;
    frame->module = rcp_extend_path(&frames->modules, frame->module, module);
    frame->module_call = &all[i];
    uint32_t first = rcp_map_get(&frames->first_calls, module);
    if (first && all[first - 1].extent.start <= all[i].extent.start) continue;
    rcp_allocated(worker, rcp_map_put(&frames->first_calls, module, (uint32_t)i + 1));
  }
  return true;
}

void rcp_free_python(rcp_python *frames) {
  rcp_free_paths(&frames->stacks);
  rcp_free_paths(&frames->modules);
  rcp_map_free(&frames->first_calls);
  free(frames->at);
}

static bool is_within(const rcp_scope *frame, const rcp_scope *node) {
  return frame && frame->extent.start >= node->extent.start;
}

rcp_text rcp_stack_at(rcp_python *frames, rcp_extent event, rcp_gradient_link link) {
  const rcp_scopes *scopes = frames->scopes;
  if (!link.node) return rcp_path_text(&frames->stacks, frame_at(frames, event).stack);
  bool has_origin = link.forward && !rcp_is_autograd_thread(scopes, link.forward->extent.thread);
  rcp_extent origin =
      has_origin ? link.forward->extent : rcp_on_thread(link.node->extent, scopes->main_thread);
  rcp_path stack = frame_at(frames, origin).stack;

  const rcp_scope *inner[RCP_MAX_FRAME_DEPTH];
  size_t n_inner = 0;
  for (const rcp_scope *frame = rcp_innermost(&scopes->frames, event); is_within(frame, link.node);
       frame = frame->parent) {
    inner[n_inner++] = frame;
  }
  if (!stack && !n_inner) return 0;
  stack = extend_stack(frames, stack, link.node);
  while (n_inner) stack = extend_stack(frames, stack, inner[--n_inner]);
  return rcp_path_text(&frames->stacks, stack);
}

/* A checkpoint runs modules again within the backward pass, without those around them. Their first
   calls have the whole path. */
static rcp_path first_path(const rcp_python *frames, const rcp_scope *call) {
  uint32_t first = rcp_map_get(&frames->first_calls, read_name(frames, read_module_name, call));
  return first ? frames->at[first - 1].module : 0;
}

rcp_text rcp_module_at(rcp_python *frames, rcp_extent event, rcp_gradient_link link) {
  rcp_python_frame frame = frame_at(frames, event);
  bool is_recomputed = link.node && is_within(frame.module_call, link.node);
  if (link.node && !is_recomputed) {
    if (!link.forward) return 0;
    frame = frame_at(frames, link.forward->extent);
    is_recomputed = rcp_is_autograd_thread(frames->scopes, link.forward->extent.thread);
  }
  if (is_recomputed && frame.module_call) frame.module = first_path(frames, frame.module_call);
  return rcp_path_text(&frames->modules, frame.module);
}
