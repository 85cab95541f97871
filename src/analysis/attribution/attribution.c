#include "analysis/attribution/attribution.h"

#include <stdlib.h>

#include "analysis/attribution/allocations.h"
#include "analysis/attribution/passes.h"
#include "analysis/attribution/python.h"
#include "analysis/attribution/ranges.h"
#include "analysis/attribution/steps.h"
#include "analysis/attribution/work.h"
#include "analysis/joins.h"

static const int call_columns[] = {RCP_OP, RCP_SHAPES, RCP_DTYPE, RCP_MODULE, RCP_STACK};

/* PyTorch notes the details of a collective in a range of their own, within its operator. */
static const rcp_scope *named_operator(const rcp_records *records, const rcp_scope *op) {
  bool is_note = rcp_equals(rcp_span_at(records, RCP_METHOD, op->row), "record_param_comms");
  return is_note && op->parent ? op->parent : op;
}

/* Old traces have no frames, and give an operator the stack that it was called with. */
static rcp_text recorded_stack(const rcp_records *records, const rcp_scope *op) {
  while (op && !rcp_text_at(records, RCP_STACK, op->row)) op = op->parent;
  return op ? rcp_text_at(records, RCP_STACK, op->row) : 0;
}

static void describe_call(rcp_python *frames, const rcp_gradient_link *links, size_t row) {
  const rcp_scopes *scopes = frames->scopes;
  const rcp_records *records = scopes->records;
  rcp_extent call = rcp_extent_of(records, row);
  const rcp_scope *op = rcp_innermost(&scopes->operators, call);
  rcp_gradient_link link = op ? links[op - scopes->operators.at] : (rcp_gradient_link){0};
  rcp_text stack = rcp_stack_at(frames, call, link);
  if (!stack) stack = recorded_stack(records, link.forward ? link.forward : op);
  rcp_put_text(records, RCP_STACK, row, stack);
  rcp_put_text(records, RCP_MODULE, row, rcp_module_at(frames, call, link));
  if (!op) return;
  op = named_operator(records, op);
  rcp_put_text(records, RCP_OP, row, rcp_text_at(records, RCP_METHOD, op->row));
  rcp_put_text(records, RCP_SHAPES, row, rcp_text_at(records, RCP_SHAPES, op->row));
  rcp_put_text(records, RCP_DTYPE, row, rcp_text_at(records, RCP_DTYPE, op->row));
}

static void describe_calls(const rcp_scopes *scopes, const rcp_gradient_link *links) {
  rcp_records *records = scopes->records;
  rcp_python frames;
  bool is_traced = rcp_trace_python(&frames, scopes);
  for (size_t row = records->first; is_traced && row < records->past; row++) {
    if (rcp_kind_of(records, row) == RCP_KIND_API) describe_call(&frames, links, row);
    is_traced = !rcp_halted_at(records, row);
  }
  /* All records of memory are kept, and totals by operator would be false if only some had one. */
  if (is_traced && !records->file->lacks_far_events) rcp_place_allocations(&frames, links);
  rcp_free_python(&frames);
  for (size_t i = 0; i < RCP_COUNT(call_columns); i++)
    rcp_pass_to_launched(records, call_columns[i]);
}

static void attribute(const rcp_scopes *scopes, const rcp_gradient_link *links) {
  const rcp_records *records = scopes->records;
  if (scopes->operators.n || scopes->frames.n) describe_calls(scopes, links);
  bool has_steps = !rcp_halted(records->worker) && rcp_join_numbered_steps(scopes);
  /* The rest holds only if all of a run's calls and work are there. */
  if (rcp_halted(records->worker) || records->file->lacks_launches) return;
  rcp_kernel_origin origin =
      scopes->operators.n ? RCP_NETWORK_KERNELS : rcp_survey_kernels(records, scopes->names);
  bool is_model = origin == RCP_NETWORK_KERNELS;
  rcp_join_passes(scopes, links, is_model);
  if (!has_steps && !records->file->lacks_far_events) rcp_infer_steps(scopes, is_model);
  if (origin != RCP_OWN_KERNELS) rcp_join_categories(records, scopes->names);
  if (!rcp_halted(records->worker)) rcp_join_flops(scopes);
  if (!rcp_halted(records->worker)) rcp_join_allocations_to_calls(records);
}

void rcp_attribute(rcp_records *records, const rcp_layout *layout, rcp_names *names) {
  bool has_ranges = rcp_is_bound(layout, RCP_RANGE);
  if (records->worker->pool->halt || (layout->is_saved && has_ranges)) return;
  if (records->file->lacks_ranges) return;
  rcp_scopes scopes = rcp_find_scopes(records, names, layout->is_saved);
  if (!has_ranges && !rcp_halted(records->worker)) rcp_join_ranges(&scopes);
  bool is_wanted = !layout->is_saved && !rcp_halted(records->worker);
  rcp_gradient_link *links = is_wanted ? rcp_link_gradients(&scopes) : NULL;
  if (links) attribute(&scopes, links);
  free(links);
  rcp_free_scopes(&scopes);
}
