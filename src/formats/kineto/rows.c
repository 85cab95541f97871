/* Makes rows of a trace's records. Parsing only counts them and finds their columns. Threads then
   write them straight into the table. */
#include "formats/kineto/kineto.h"

typedef enum { CALLS, ON_STREAMS, RANGES, N_GROUPS } row_group;

static row_group group_of(const rcp_kineto_event *host) {
  return host->kind == RCP_KIND_API ? CALLS : RANGES;
}

static rcp_event_outline outline_of(const rcp_kineto_trace *trace, rcp_kineto_event event) {
  if (event.start == 0 && !trace->extent.starts_at_zero) event.start = RCP_UNTIMED;
  return (rcp_event_outline){event.kind, event.name, event.start, rcp_kineto_end(&event)};
}

static rcp_cell text_cell(rcp_text text) { return text ? rcp_number_cell(text) : RCP_NA; }

static inline void describe_operator(rcp_cell *cells, const rcp_kineto_operator *facts) {
  cells[RCP_SEQUENCE] = facts->sequence;
  cells[RCP_FORWARD_THREAD] = facts->forward_thread;
  cells[RCP_RECORDED_FLOPS] = facts->flops;
  cells[RCP_SHAPES] = text_cell(facts->shapes);
  cells[RCP_DTYPE] = text_cell(facts->type);
  cells[RCP_CONCRETE_INPUTS] = text_cell(facts->concrete_inputs);
  cells[RCP_STACK] = text_cell(facts->stack);
}

/* ---- Writing, in any thread ---- */

static void describe_event(rcp_row *row, const rcp_kineto_trace *trace,
                           const rcp_kineto_event *event) {
  rcp_outline_event(row, trace->extent.earliest, outline_of(trace, *event));
  int64_t process = trace->ranks.at[event->rank].process;
  if (process) row->cells[RCP_PROCESS].number = (double)process;
  row->cells[RCP_CORRELATION] = event->correlation;
}

static size_t make_host_row(rcp_row *row, const rcp_segment *segment, size_t position) {
  const rcp_kineto_records *records = segment->records;
  while ((int)group_of(&records->host.at[position]) != row->layout->style) position++;
  const rcp_kineto_event *event = &records->host.at[position];
  describe_event(row, segment->file->kept, event);
  row->cells[RCP_THREAD] = event->thread;
  if (event->kind == RCP_KIND_RANGE) row->cells[RCP_OPERATOR].number = event->is_operator;
  if (event->is_frame) row->cells[RCP_IS_FRAME].number = true;
  if (event->extra) describe_operator(row->cells, &records->operators.at[event->extra - 1]);
  return position + 1;
}

/* The name reads "Memcpy HtoD (Pageable -> Device)", or "memcpyHtoD" in a trace of version 0.2.0.
 */
static void describe_copy(rcp_row *row, rcp_span name) {
  if (rcp_contains(name, "Pinned")) row->cells[RCP_PINNED].number = true;
  if (rcp_contains(name, "Pageable")) row->cells[RCP_PINNED].number = false;
  if (rcp_skip_past(&name, "Memcpy")) rcp_set_direction(row, rcp_trim(name));
}

static bool has_message(const rcp_kineto_event *event) {
  return event->kind == RCP_KIND_KERNEL && event->extra;
}

static size_t make_stream_row(rcp_row *row, const rcp_segment *segment, size_t position) {
  const rcp_kineto_records *records = segment->records;
  const rcp_kineto_work *work = &records->gpu.at[position];
  const rcp_kineto_event *event = &work->event;
  describe_event(row, segment->file->kept, event);
  for (int i = 0; i < RCP_KINETO_DETAILS; i++) {
    row->cells[rcp_kineto_detail_columns[i]] = work->details[i];
  }
  if (has_message(event)) rcp_kineto_describe_message(row, &records->messages.at[event->extra - 1]);
  if (event->kind == RCP_KIND_MEMCPY)
    describe_copy(row, rcp_text_span(row->worker->pool, event->name));
  return position + 1;
}

/* ---- Counting ---- */

typedef struct {
  rcp_events *events;
  const rcp_kineto_trace *trace;
  row_group group;
  rcp_layout *layout;            /* NULL until the group has a row */
  const rcp_kineto_needs *needs; /* NULL if all are needed */
  bool has_example;
} row_counter;

static bool begin_layout(row_counter *self) {
  rcp_layout *layout = self->layout = rcp_event_layout(self->events, self->group == ON_STREAMS);
  if (!layout) return false;
  layout->style = (int)self->group;
  layout->make_row = self->group == ON_STREAMS ? make_stream_row : make_host_row;
  if (self->trace->ranks.n > 1) rcp_bind_parsed(layout, RCP_PROCESS);
  rcp_bind_parsed(layout, self->group == RANGES ? RCP_OPERATOR : RCP_CORRELATION);
  if (self->group == ON_STREAMS) {
    for (int i = 0; i < RCP_KINETO_SOURCE; i++)
      rcp_bind_parsed(layout, rcp_kineto_detail_columns[i]);
    rcp_bind_parsed(layout, RCP_CPUTIME);
    rcp_bind_parsed(layout, RCP_DIRECTION);
    rcp_bind_parsed(layout, RCP_PINNED);
  } else {
    rcp_bind_parsed(layout, RCP_THREAD);
  }
  return true;
}

/* The first work shows that the GPU was used, and the first operator that a model used it. */
static bool is_needed(row_counter *self, const rcp_kineto_event *event) {
  if (!self->needs) return true;
  if (outline_of(self->trace, *event).start == RCP_UNTIMED) return true; /* it may be anywhere */
  bool is_example = rcp_is_on_gpu(event->kind) || (event->is_operator && !event->is_frame);
  if (is_example && !self->has_example) return self->has_example = true;
  return rcp_kineto_is_needed(self->needs, event);
}

static inline void count_row(row_counter *self, const rcp_kineto_records *records, size_t position,
                             const rcp_kineto_event *event, rcp_cell device) {
  self->events->file->run = (int)event->rank;
  rcp_count_event(self->events, outline_of(self->trace, *event), device);
  if (is_needed(self, event)) {
    rcp_defer_rows(self->events->file, self->layout, records, position, 1);
  } else {
    rcp_pass_over_rows(self->events->file, self->layout, event->kind, 1);
  }
}

static void bind_operator_columns(rcp_layout *layout, const rcp_kineto_records *records) {
  if (records->has_frames) rcp_bind_parsed(layout, RCP_IS_FRAME);
  if (!records->operators.n) return;
  rcp_cell cells[RCP_N_EVENT_COLUMNS];
  for (int i = 0; i < RCP_N_EVENT_COLUMNS; i++) cells[i] = RCP_NA;
  describe_operator(cells, &records->any_facts);
  for (int i = 0; i < RCP_N_EVENT_COLUMNS; i++) {
    if (rcp_is_known(cells[i])) rcp_bind_parsed(layout, i);
  }
}

static void count_host_rows(row_counter *self, const rcp_kineto_records *records) {
  size_t n_rows = self->group == CALLS ? records->n_calls : records->host.n - records->n_calls;
  if (!n_rows || (!self->layout && !begin_layout(self))) return;
  if (self->group == RANGES) bind_operator_columns(self->layout, records);
  /* Most rows are ranges, of which there is nothing to learn but their ranks. */
  if (self->group == RANGES && self->trace->ranks.n == 1 && !self->needs) {
    rcp_defer_rows(self->events->file, self->layout, records, 0, n_rows);
    return;
  }
  for (size_t i = 0; i < records->host.n; i++) {
    const rcp_kineto_event *event = &records->host.at[i];
    if (group_of(event) == self->group) count_row(self, records, i, event, RCP_NA);
  }
}

static void count_stream_rows(row_counter *self, const rcp_kineto_records *records) {
  if (!records->gpu.n || (!self->layout && !begin_layout(self))) return;
  for (size_t i = 0; i < records->gpu.n; i++) {
    const rcp_kineto_work *work = &records->gpu.at[i];
    count_row(self, records, i, &work->event, work->details[RCP_KINETO_DEVICE]);
    for (int j = RCP_KINETO_SOURCE; j < RCP_KINETO_DETAILS; j++) {
      if (rcp_is_known(work->details[j]))
        rcp_bind_parsed(self->layout, rcp_kineto_detail_columns[j]);
    }
    for (int j = RCP_COLLECTIVE; has_message(&work->event) && j <= RCP_GROUP_SIZE; j++) {
      rcp_bind_parsed(self->layout, j);
    }
  }
}

/* Not where those events may be what makes a run, or says how long it was. */
static bool may_pass_over(const rcp_kineto_trace *trace) {
  return trace->ranks.n == 1 && trace->extent.session_end != RCP_UNTIMED;
}

static bool pass_over_ranges(rcp_file *file, const rcp_kineto_trace *trace) {
  if (!file->segments.n || !may_pass_over(trace)) return false;
  for (rcp_kind kind = RCP_NO_KIND + 1; kind < RCP_PAST_KINDS; kind++) {
    bool is_in_group =
        rcp_kinds[kind].has_start && !rcp_kinds[kind].on_stream && kind != RCP_KIND_API;
    if (is_in_group && !file->wanted.leaves_out[kind]) return false;
  }
  size_t n_rows[RCP_PAST_KINDS] = {0};
  for (size_t i = 0; i < trace->chunks.n; i++) {
    const rcp_kineto_records *records = &trace->chunks.at[i];
    for (size_t j = 0; j < records->host.n; j++) n_rows[records->host.at[j].kind]++;
  }
  for (rcp_kind kind = RCP_NO_KIND + 1; kind < RCP_PAST_KINDS; kind++) {
    if (kind == RCP_KIND_API || !n_rows[kind]) continue;
    rcp_pass_over_rows(file, file->segments.at->layout, kind, n_rows[kind]);
    file->lacks_ranges = true;
  }
  return file->lacks_ranges;
}

void rcp_kineto_add_rows(rcp_events *events) {
  rcp_file *file = events->file;
  const rcp_kineto_trace *trace = file->kept;
  const rcp_kineto_chunks *chunks = &trace->chunks;
  rcp_kineto_needs needs;
  if (file->wanted.has_window && may_pass_over(trace)) {
    needs = rcp_kineto_find_needs(trace, file);
    file->lacks_far_events = needs.time.least > INT64_MIN || needs.time.most < INT64_MAX;
  }
  for (row_group group = CALLS; group < N_GROUPS; group++) {
    if (group == RANGES && pass_over_ranges(file, trace)) break;
    row_counter counter = {.events = events, .trace = trace, .group = group};
    if (file->lacks_far_events) counter.needs = &needs;
    for (size_t i = 0; i < chunks->n && !rcp_halted(file->worker); i++) {
      (group == ON_STREAMS ? count_stream_rows : count_host_rows)(&counter, &chunks->at[i]);
    }
  }
}
