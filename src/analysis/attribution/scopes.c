#include "analysis/attribution/scopes.h"

#include <stdlib.h>

#include "analysis/joins.h"

enum { MAX_ANNOTATION_DEPTH = 64, MAX_OPERATOR_DEPTH = 64 };

static rcp_text without_spaces(rcp_worker *worker, rcp_span text) {
  rcp_bytes *kept = &worker->scratch;
  if (rcp_is_empty(text) || !rcp_allocated(worker, RCP_RESERVE(*kept, rcp_length(text)))) return 0;
  kept->n = 0;
  for (const char *at = text.at; at < text.end; at++) {
    if (*at != ' ') kept->at[kept->n++] = *at;
  }
  return rcp_intern(worker, rcp_view(*kept));
}

/* record_function() goes the same way as operators do, but has no sequence number. */
static bool take_nvtx_arguments(const rcp_scopes *scopes, size_t row) {
  const rcp_records *records = scopes->records;
  rcp_nvtx_name split = rcp_split_nvtx_name(rcp_span_at(records, RCP_METHOD, row));
  rcp_put_text(records, RCP_METHOD, row, rcp_intern(records->worker, split.name));
  if (!(split.sequence >= 0 || rcp_range_meaning(scopes, row) & RCP_NAMES_OPERATOR)) return false;
  rcp_put_text(records, RCP_SHAPES, row, without_spaces(records->worker, split.sizes));
  rcp_put_number(records, RCP_SEQUENCE, row, split.sequence);
  return true;
}

/* Whether the row is an operator, which its column then says too. */
static bool settle_operator(const rcp_scopes *scopes, size_t row, double recorded) {
  bool has_arguments = rcp_range_meaning(scopes, row) & RCP_NAMES_ARGUMENTS;
  bool is_operator = has_arguments ? take_nvtx_arguments(scopes, row) : recorded == 1;
  if (isnan(recorded)) {
    is_operator |= rcp_starts_with(rcp_span_at(scopes->records, RCP_METHOD, row), "aten::");
  }
  if (is_operator && rcp_range_meaning(scopes, row) & RCP_NAMES_ANNOTATION) is_operator = false;
  if (is_operator != (recorded == 1))
    rcp_put_number(scopes->records, RCP_OPERATOR, row, is_operator);
  return is_operator;
}

static void collect(rcp_scopes *scopes, bool is_saved) {
  const rcp_records *records = scopes->records;
  rcp_numbers frames = rcp_numbers_of(records, RCP_IS_FRAME);
  for (size_t row = records->first; row < records->past && !rcp_halted_at(records, row); row++) {
    if (!rcp_kinds[rcp_kind_of(records, row)].nests) continue;
    if (!rcp_text_at(records, RCP_METHOD, row) || isnan(rcp_at(records->start, row))) continue;
    double recorded = rcp_at(rcp_numbers_of(records, RCP_OPERATOR), row);
    if (rcp_at(frames, row) == 1) {
      rcp_add_scope(&scopes->frames, records, row);
    } else if (rcp_range_meaning(scopes, row) & RCP_NAMES_OWN_STEP) {
      rcp_add_scope(&scopes->own_steps, records, row);
    } else if (is_saved ? recorded == 1 : settle_operator(scopes, row, recorded)) {
      rcp_add_scope(&scopes->operators, records, row);
    } else {
      rcp_add_scope(&scopes->annotations, records, row);
    }
  }
  for (size_t i = 0; !is_saved && scopes->operators.n && i < scopes->annotations.n; i++) {
    rcp_put_number(records, RCP_OPERATOR, scopes->annotations.at[i].row, false);
  }
}

/* ---- Threads ---- */

static int64_t thread_key(double thread) { return (int64_t)rcp_mix_in(0, thread); }

bool rcp_is_autograd_thread(const rcp_scopes *scopes, double thread) {
  return thread != scopes->main_thread &&
         rcp_map_get(&scopes->autograd_threads, thread_key(thread));
}

static void add_autograd_thread(rcp_scopes *scopes, double thread) {
  rcp_allocated(scopes->records->worker,
                rcp_map_put(&scopes->autograd_threads, thread_key(thread), true));
}

bool rcp_is_backward_node(const rcp_scopes *scopes, const rcp_scope *scope) {
  return rcp_at(rcp_numbers_of(scopes->records, RCP_FORWARD_THREAD), scope->row) > 0 ||
         rcp_range_meaning(scopes, scope->row) & RCP_NAMES_BACKWARD_NODE;
}

/* On autograd's threads, the outermost operators are nodes, or hooks that add none. Gives the other
   thread with the most operators, or NaN: then one thread ran both passes. */
static double sort_threads_by_operators(rcp_scopes *scopes) {
  const rcp_scope *all = scopes->operators.at;
  rcp_numbers sequence = rcp_numbers_of(scopes->records, RCP_SEQUENCE);
  double busiest = NAN;
  for (size_t i = 0, most = 0; i < scopes->operators.n;) {
    double thread = all[i].extent.thread;
    size_t first = i, n_nodes = 0, n_forward = 0;
    for (; i < scopes->operators.n && all[i].extent.thread == thread; i++) {
      if (all[i].parent) continue;
      bool is_node = rcp_is_backward_node(scopes, &all[i]);
      n_nodes += is_node;
      n_forward += !is_node && rcp_at(sequence, all[i].row) >= 0;
    }
    if (n_nodes > 8 * n_forward) {
      add_autograd_thread(scopes, thread);
    } else if (i - first > most) {
      most = i - first;
      busiest = thread;
    }
  }
  if (isnan(busiest)) rcp_map_free(&scopes->autograd_threads);
  return busiest;
}

/* The thread of the first annotation that has one of the `meanings`, or NaN. */
static double thread_naming(const rcp_scopes *scopes, uint32_t meanings) {
  const rcp_scope *first = NULL;
  for (size_t i = 0; i < scopes->annotations.n; i++) {
    const rcp_scope *scope = &scopes->annotations.at[i];
    if (first && first->extent.start <= scope->extent.start) continue;
    if (rcp_range_meaning(scopes, scope->row) & meanings) first = scope;
  }
  return first ? first->extent.thread : NAN;
}

static bool is_in_backward_range(const rcp_scopes *scopes, rcp_extent event) {
  const rcp_scope *scope = rcp_innermost(&scopes->annotations, event);
  while (scope && !(rcp_range_meaning(scopes, scope->row) & RCP_NAMES_BACKWARD)) {
    scope = scope->parent;
  }
  return scope;
}

/* Without operators, autograd's threads are those that launch work only while the main thread is
   in a range of the backward pass. */
static void find_threads_by_launches(rcp_scopes *scopes) {
  enum { AUTOGRAD = 1, OTHER = 0 };
  rcp_records *records = scopes->records;
  if (!rcp_find_launchers(records)) return;
  for (int verdict = AUTOGRAD; verdict >= OTHER; verdict--) {
    for (size_t row = records->first; row < records->past; row++) {
      size_t call = rcp_launcher_of(records, row);
      if (call == RCP_NO_ROW) continue;
      rcp_extent event = rcp_extent_of(records, call);
      if (event.thread == scopes->main_thread) continue;
      if (is_in_backward_range(scopes, rcp_on_thread(event, scopes->main_thread)) != verdict)
        continue;
      rcp_allocated(records->worker, rcp_map_put(&scopes->autograd_threads,
                                                 thread_key(event.thread), (uint32_t)verdict));
    }
  }
}

static void find_threads(rcp_scopes *scopes) {
  const rcp_records *records = scopes->records;
  uint32_t named = rcp_map_get(&records->file->main_threads, records->run);
  double busiest = sort_threads_by_operators(scopes);
  double of_steps = thread_naming(scopes, RCP_NAMES_PROFILER_STEP);
  double of_backward = thread_naming(scopes, RCP_NAMES_BACKWARD);
  scopes->serves_all_threads = named;
  scopes->main_thread = named              ? named
                        : !isnan(of_steps) ? of_steps
                        : !isnan(busiest)  ? busiest
                                           : of_backward;
  if (scopes->operators.n || named || isnan(of_backward)) return;
  records->file->needs_all |= records->file->lacks_launches;
  find_threads_by_launches(scopes);
}

const rcp_scope *rcp_annotation_around(const rcp_scopes *scopes, rcp_extent event) {
  const rcp_scope *own = rcp_innermost(&scopes->annotations, event);
  if (own || !(scopes->serves_all_threads || rcp_is_autograd_thread(scopes, event.thread))) {
    return own;
  }
  return rcp_innermost(&scopes->annotations, rcp_on_thread(event, scopes->main_thread));
}

rcp_scopes rcp_find_scopes(rcp_records *records, rcp_names *names, bool is_saved) {
  rcp_scopes scopes = {.records = records, .names = names};
  if (records->n_ranges && records->start.mask) collect(&scopes, is_saved);
  rcp_nest(&scopes.annotations, MAX_ANNOTATION_DEPTH);
  rcp_nest(&scopes.operators, MAX_OPERATOR_DEPTH);
  rcp_nest(&scopes.frames, RCP_MAX_FRAME_DEPTH);
  find_threads(&scopes);
  return scopes;
}

void rcp_free_scopes(rcp_scopes *scopes) {
  free(scopes->annotations.at);
  free(scopes->operators.at);
  free(scopes->frames.at);
  free(scopes->own_steps.at);
  rcp_map_free(&scopes->autograd_threads);
}
