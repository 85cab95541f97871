#include "analysis/attribution/passes.h"

#include "analysis/joins.h"
#include "analysis/lanes.h"

enum { NONE, FORWARD, BACKWARD, OPTIMIZER, N_PASSES };

static bool names_optimizer(const rcp_scopes *scopes) {
  for (size_t i = 0; i < scopes->annotations.n; i++) {
    if (rcp_range_meaning(scopes, scopes->annotations.at[i].row) & RCP_NAMES_OPTIMIZER) return true;
  }
  return false;
}

/* The innermost name counts, since an optimiser may call the model. But what a backward pass runs
   forward again is its own cost. */
static int pass_of_ranges(const rcp_scopes *scopes, const rcp_scope *scope) {
  int pass = NONE;
  for (; scope; scope = scope->parent) {
    uint32_t meaning = rcp_range_meaning(scopes, scope->row);
    if (meaning & RCP_NAMES_BACKWARD) return pass == OPTIMIZER ? pass : BACKWARD;
    if (!pass && meaning & RCP_NAMES_FORWARD) pass = FORWARD;
    if (!pass && meaning & RCP_NAMES_OPTIMIZER) pass = OPTIMIZER;
  }
  return pass;
}

static int pass_at(const rcp_scopes *scopes, const rcp_gradient_link *links, rcp_extent call,
                   bool is_in_module) {
  const rcp_scope *op = rcp_innermost(&scopes->operators, call);
  rcp_gradient_link link = op ? links[op - scopes->operators.at] : (rcp_gradient_link){0};
  if (link.node || rcp_is_autograd_thread(scopes, call.thread)) return BACKWARD;
  if (link.is_differentiated) return FORWARD;
  int named = pass_of_ranges(scopes, rcp_annotation_around(scopes, call));
  if (named != BACKWARD && is_in_module) return FORWARD;
  return named;
}

static int pass_of_call(const rcp_scopes *scopes, const rcp_gradient_link *links, size_t row) {
  const rcp_records *records = scopes->records;
  return pass_at(scopes, links, rcp_extent_of(records, row), rcp_text_at(records, RCP_MODULE, row));
}

static rcp_text name_pass(rcp_worker *worker, int pass) {
  static const char *const names[] = {
      [FORWARD] = "forward", [BACKWARD] = "backward", [OPTIMIZER] = "optimizer"};
  return pass == NONE ? 0 : rcp_intern(worker, rcp_span_of(names[pass]));
}

rcp_text rcp_pass_at(const rcp_scopes *scopes, const rcp_gradient_link *links, rcp_extent event,
                     bool is_in_module) {
  return name_pass(scopes->records->worker, pass_at(scopes, links, event, is_in_module));
}

/* Operators that need no gradient leave no sign of their pass. They belong to the forward pass
   where its calls come both before and after them, on their thread and in their step. */
static void fill_forward_gaps(const rcp_records *records, rcp_lane calls, rcp_text forward) {
  rcp_numbers steps = rcp_numbers_of(records, RCP_STEP);
  const rcp_lane_entry *last = NULL;
  for (size_t i = 0; i < calls.n; i++) {
    const rcp_lane_entry *call = &calls.at[i];
    if (call->activity == NONE) continue;
    if (last && call->activity == FORWARD) {
      double thread = rcp_extent_of(records, (size_t)call->row).thread;
      bool is_same_step = !(rcp_at(steps, (size_t)last->row) < rcp_at(steps, (size_t)call->row));
      for (const rcp_lane_entry *between = call - 1; is_same_step && between > last; between--) {
        if (rcp_extent_of(records, (size_t)between->row).thread == thread)
          rcp_put_text(records, RCP_PASS, (size_t)between->row, forward);
      }
    }
    last = call->activity == FORWARD ? call : NULL;
  }
}

void rcp_join_passes(const rcp_scopes *scopes, const rcp_gradient_link *links, bool is_model) {
  rcp_records *records = scopes->records;
  if (!is_model && !names_optimizer(scopes)) return;
  rcp_text names[N_PASSES];
  for (int pass = NONE; pass < N_PASSES; pass++) names[pass] = name_pass(records->worker, pass);
  RCP_VECTOR(rcp_lane_entry) calls = {0}; /* only operators leave gaps */
  bool is_training = false;
  for (size_t row = records->first; row < records->past && !rcp_halted_at(records, row); row++) {
    if (rcp_kind_of(records, row) != RCP_KIND_API || isnan(rcp_at(records->start, row))) continue;
    rcp_lane_entry call = {rcp_at(records->start, row), (int)row, pass_of_call(scopes, links, row)};
    rcp_put_text(records, RCP_PASS, row, names[call.activity]);
    is_training |= call.activity == BACKWARD;
    if (scopes->operators.n) rcp_allocated(records->worker, RCP_PUSH(calls, call));
  }
  rcp_lane lane = {calls.at, calls.n};
  if (is_training && rcp_allocated(records->worker, rcp_sort_lane(lane))) {
    fill_forward_gaps(records, lane, names[FORWARD]);
  }
  free(calls.at);
  rcp_pass_to_launched(records, RCP_PASS);
}
