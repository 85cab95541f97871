#include "analysis/attribution/allocations.h"

#include <stdlib.h>

#include "analysis/attribution/passes.h"
#include "analysis/joins.h"

/* The columns that a record takes from its call. */
static const struct {
  int of_call, of_record;
} text_columns[] = {{RCP_PASS, RCP_MEMORY_PASS},        {RCP_OP, RCP_MEMORY_OP},
                    {RCP_MODULE, RCP_MEMORY_MODULE},    {RCP_STACK, RCP_MEMORY_STACK},
                    {RCP_RANGE, RCP_MEMORY_RANGE},      {RCP_CODE, RCP_MEMORY_CODE},
                    {RCP_LOCATION, RCP_MEMORY_LOCATION}};

rcp_cell_bounds *rcp_bound_allocations(const rcp_file *file, rcp_worker *worker) {
  const rcp_cell *cells = file->side_tables[RCP_MEMORY_EVENTS].at;
  size_t n_cells = file->side_tables[RCP_MEMORY_EVENTS].n;
  if (!n_cells) return NULL;
  rcp_cell_bounds *by_run = calloc((size_t)file->n_runs + 1, sizeof *by_run);
  if (!rcp_allocated(worker, by_run)) return NULL;
  for (size_t i = 0; i < n_cells; i += RCP_N_MEMORY_COLUMNS) {
    double run = cells[i + RCP_MEMORY_RUN].number;
    if (!(run >= 0 && run <= file->n_runs)) continue;
    rcp_cell_bounds *bounds = &by_run[(size_t)run];
    if (!bounds->past) bounds->first = i;
    bounds->past = i + RCP_N_MEMORY_COLUMNS;
  }
  return by_run;
}

rcp_cell *rcp_next_allocation(const rcp_records *records, rcp_cell *previous) {
  rcp_cell *cells = records->file->side_tables[RCP_MEMORY_EVENTS].at;
  size_t past = records->allocations.past;
  size_t i =
      previous ? (size_t)(previous - cells) + RCP_N_MEMORY_COLUMNS : records->allocations.first;
  while (i < past && cells[i + RCP_MEMORY_RUN].number != records->run) i += RCP_N_MEMORY_COLUMNS;
  return i < past ? cells + i : NULL;
}

static void put_text(rcp_cell *record, int column, rcp_text text) {
  if (text) record[column].number = text;
}

/* Nearly every tensor is made by one of these, on behalf of the operator that needs it. */
static uint32_t only_allocates(rcp_worker *worker, rcp_span name) {
  static const char *const prefixes[] = {"aten::empty", "aten::new_empty", "aten::resize_"};
  (void)worker;
  for (size_t i = 0; i < RCP_COUNT(prefixes); i++) {
    if (rcp_starts_with(name, prefixes[i])) return true;
  }
  return false;
}

static rcp_text asking_operator(const rcp_scopes *scopes, const rcp_scope *op) {
  for (; op; op = op->parent) {
    rcp_text name = rcp_text_at(scopes->records, RCP_METHOD, op->row);
    if (!op->parent || !rcp_meaning(scopes->names, only_allocates, name)) return name;
  }
  return 0;
}

void rcp_place_allocations(rcp_python *frames, const rcp_gradient_link *links) {
  const rcp_scopes *scopes = frames->scopes;
  const rcp_records *records = scopes->records;
  size_t n_seen = 0;
  for (rcp_cell *record = NULL; (record = rcp_next_allocation(records, record));) {
    if (rcp_halted_at(records, n_seen++)) return;
    double thread = record[RCP_MEMORY_THREAD].number, start = record[RCP_MEMORY_START].number;
    if (isnan(thread) || isnan(start)) continue;
    rcp_extent moment = rcp_moment(thread, start);
    const rcp_scope *op = rcp_innermost(&scopes->operators, moment);
    const rcp_scope *annotation = rcp_annotation_around(scopes, moment);
    rcp_gradient_link link = op ? links[op - scopes->operators.at] : (rcp_gradient_link){0};
    rcp_text module = rcp_module_at(frames, moment, link);
    put_text(record, RCP_MEMORY_OP, asking_operator(scopes, op));
    put_text(record, RCP_MEMORY_MODULE, module);
    put_text(record, RCP_MEMORY_STACK, rcp_stack_at(frames, moment, link));
    put_text(record, RCP_MEMORY_PASS, rcp_pass_at(scopes, links, moment, module));
    if (annotation)
      put_text(record, RCP_MEMORY_RANGE, rcp_text_at(records, RCP_RANGE, annotation->row));
  }
}

static void copy_from_call(const rcp_records *records, size_t call, rcp_cell *record) {
  for (size_t i = 0; i < RCP_COUNT(text_columns); i++) {
    put_text(record, text_columns[i].of_record,
             rcp_text_at(records, text_columns[i].of_call, call));
  }
}

void rcp_join_allocations_to_calls(const rcp_records *records) {
  rcp_cell *record = rcp_next_allocation(records, NULL);
  if (!record) return;
  rcp_call_index calls = rcp_index_calls(records);
  for (; record; record = rcp_next_allocation(records, record)) {
    size_t call = rcp_find_call(&calls, record[RCP_MEMORY_CORRELATION].number);
    if (call != RCP_NO_ROW) copy_from_call(records, call, record);
  }
  rcp_free_call_index(&calls);
}
