/* Makes a record of a whole event, by what sort of event it is. */
#include "formats/kineto/event.h"

const int rcp_kineto_detail_columns[RCP_KINETO_DETAILS] = {
    RCP_DEVICE,        RCP_STREAM,        RCP_CONTEXT,       RCP_GRID_X,
    RCP_GRID_Y,        RCP_GRID_Z,        RCP_BLOCK_X,       RCP_BLOCK_Y,
    RCP_BLOCK_Z,       RCP_REGISTERS,     RCP_BYTES,         RCP_OCCUPANCY,
    RCP_SHARED_MEMORY, RCP_SOURCE_DEVICE, RCP_TARGET_DEVICE, RCP_GRAPH};

static rcp_cell number_of(const rcp_kineto_draft *draft, int key) {
  return draft->has_number >> key & 1 ? draft->numbers[key] : RCP_NA;
}

static rcp_text text_of(const rcp_kineto_draft *draft, rcp_kineto_key key) {
  return draft->texts[key - RCP_KEY_NAME];
}

/* TraceLens keeps the pid that it shifts, and adds the rank. Elsewhere that can be a peer's. */
static bool is_shifted(const rcp_kineto_draft *draft) {
  return text_of(draft, RCP_KEY_RANK) && rcp_is_known(number_of(draft, RCP_KEY_OWN_PROCESS));
}

static rcp_cell process_of(const rcp_kineto_draft *draft) {
  return number_of(draft, is_shifted(draft) ? RCP_KEY_OWN_PROCESS : RCP_KEY_PROCESS);
}

static inline rcp_kineto_event event_of(const rcp_kineto_draft *draft) {
  rcp_cell process = process_of(draft);
  bool is_frame = draft->kind == RCP_KINETO_FRAME;
  bool is_operator = is_frame || draft->kind == RCP_KINETO_OPERATOR;
  return (rcp_kineto_event){
      .start = draft->start,
      .duration = draft->duration,
      .thread = number_of(draft, RCP_KEY_THREAD),
      .correlation = number_of(draft, RCP_KEY_CORRELATION),
      .process = process.number > 0 ? rcp_kineto_id(process) : 0,
      .name = text_of(draft, RCP_KEY_NAME),
      .label = is_shifted(draft) ? text_of(draft, RCP_KEY_RANK) : draft->label,
      .kind = is_operator ? RCP_KIND_RANGE : draft->kind,
      .is_operator = is_operator,
      .is_frame = is_frame};
}

static rcp_kineto_work work_of(const rcp_kineto_draft *draft, const rcp_kineto_records *records) {
  rcp_kineto_work work;
  work.event = event_of(draft);
  work.n_host_before = records->host.n;
  for (int i = 0; i < RCP_KINETO_DETAILS; i++) work.details[i] = number_of(draft, i);
  return work;
}

/* Sets its position from 1, if the event has one. */
static bool keep_message(const rcp_kineto_draft *draft, rcp_kineto_records *records,
                         uint32_t *position) {
  if (!text_of(draft, RCP_KEY_COLLECTIVE)) return true;
  rcp_kineto_message message = {.n_in = number_of(draft, RCP_KEY_N_IN),
                                .n_out = number_of(draft, RCP_KEY_N_OUT),
                                .group_size = number_of(draft, RCP_KEY_GROUP_SIZE),
                                .name = text_of(draft, RCP_KEY_COLLECTIVE),
                                .type = text_of(draft, RCP_KEY_MESSAGE_TYPE),
                                .group = text_of(draft, RCP_KEY_GROUP)};
  *position = (uint32_t)records->messages.n + 1;
  return RCP_PUSH(records->messages, message);
}

/* Kineto writes -1 for an event whose recording it did not see. */
static bool keep_wait(const rcp_kineto_draft *draft, rcp_kineto_records *records,
                      uint32_t *position) {
  rcp_kineto_wait wait = {.correlation = number_of(draft, RCP_KEY_EVENT_CORRELATION),
                          .stream = number_of(draft, RCP_KEY_EVENT_STREAM)};
  if (!(wait.correlation.number > 0)) return true;
  *position = (uint32_t)records->waits.n + 1;
  return RCP_PUSH(records->waits, wait);
}

/* On the GPU's tracks, the process is the device and the thread is the stream. */
static bool keep_work(const rcp_kineto_draft *draft, rcp_kineto_records *records) {
  rcp_kineto_work work = work_of(draft, records);
  rcp_cell *details = work.details, *stream = &details[RCP_KINETO_STREAM];
  if (!rcp_is_known(details[RCP_KINETO_DEVICE])) details[RCP_KINETO_DEVICE] = process_of(draft);
  if (!rcp_is_known(*stream)) *stream = work.event.thread;
  /* CUPTI's "no stream", which a wait for a whole context has. */
  if (stream->number == UINT32_MAX || stream->number < 0) *stream = RCP_NA;
  if (details[RCP_KINETO_GRAPH].number == 0) details[RCP_KINETO_GRAPH] = RCP_NA;
  /* Kineto writes 0 or -100 where it has no estimate. */
  double occupancy = details[RCP_KINETO_OCCUPANCY].number;
  if (!(occupancy > 0 && occupancy <= 1)) details[RCP_KINETO_OCCUPANCY] = RCP_NA;
  return (draft->kind != RCP_KIND_KERNEL || keep_message(draft, records, &work.event.extra)) &&
         (draft->kind != RCP_KIND_SYNC || keep_wait(draft, records, &work.event.extra)) &&
         RCP_PUSH(records->gpu, work);
}

static bool keep_call(const rcp_kineto_draft *draft, rcp_kineto_records *records) {
  rcp_cell size = number_of(draft, RCP_KEY_CALL_SIZE);
  if (!rcp_is_known(size)) size = number_of(draft, RCP_KINETO_BYTES);
  bool has_details = rcp_is_known(size) || rcp_is_known(number_of(draft, RCP_KINETO_GRID));
  if (has_details && rcp_kineto_id(number_of(draft, RCP_KEY_CORRELATION))) {
    rcp_kineto_work call = work_of(draft, records);
    call.details[RCP_KINETO_BYTES] = size;
    if (!RCP_PUSH(records->detailed_calls, call)) return false;
  }
  records->n_calls++;
  return RCP_PUSH(records->host, event_of(draft));
}

static void note_facts(rcp_kineto_records *records, const rcp_kineto_operator *facts) {
  rcp_kineto_operator *any = &records->any_facts;
  if (!records->operators.n) *any = *facts;
  if (rcp_is_known(facts->sequence)) any->sequence = facts->sequence;
  if (rcp_is_known(facts->forward_thread)) any->forward_thread = facts->forward_thread;
  if (rcp_is_known(facts->flops)) any->flops = facts->flops;
  if (facts->shapes) any->shapes = facts->shapes;
  if (facts->type) any->type = facts->type;
  if (facts->concrete_inputs) any->concrete_inputs = facts->concrete_inputs;
  if (facts->stack) any->stack = facts->stack;
}

static rcp_cell at_least(double least, rcp_cell cell) {
  return cell.number >= least ? cell : RCP_NA;
}

/* The forward thread of a forward operator is 0. Old traces give the sequence number -1 for none.
 */
static bool keep_range(const rcp_kineto_draft *draft, rcp_kineto_records *records) {
  rcp_kineto_event event = event_of(draft);
  rcp_kineto_operator facts = {
      .sequence = at_least(0, number_of(draft, RCP_KEY_SEQUENCE)),
      .forward_thread = at_least(1, number_of(draft, RCP_KEY_FORWARD_THREAD)),
      .flops = at_least(1, number_of(draft, RCP_KEY_FLOPS)),
      .shapes = text_of(draft, RCP_KEY_SHAPES),
      .type = text_of(draft, RCP_KEY_TYPES),
      .concrete_inputs = text_of(draft, RCP_KEY_CONCRETE_INPUTS),
      .stack = text_of(draft, RCP_KEY_STACK)};
  if (!keep_message(draft, records, &facts.message)) return false;
  if (facts.shapes || facts.type || facts.concrete_inputs || facts.stack || facts.message ||
      rcp_is_known(facts.sequence) || rcp_is_known(facts.flops)) {
    note_facts(records, &facts);
    if (!RCP_PUSH(records->operators, facts)) return false;
    event.extra = (uint32_t)records->operators.n;
  }
  records->has_frames |= event.is_frame;
  return RCP_PUSH(records->host, event);
}

/* The device's type is 0 for the host's memory. */
static bool keep_instant(const rcp_kineto_draft *draft, rcp_kineto_records *records,
                         const rcp_pool *pool) {
  if (!(number_of(draft, RCP_KEY_DEVICE_TYPE).number > 0)) return true;
  rcp_span name = rcp_text_span(pool, text_of(draft, RCP_KEY_NAME));
  rcp_kineto_allocation allocation = {.event = event_of(draft),
                                      .device = number_of(draft, RCP_KINETO_DEVICE),
                                      .bytes = number_of(draft, RCP_KINETO_BYTES),
                                      .address = number_of(draft, RCP_KEY_ADDRESS),
                                      .allocated = number_of(draft, RCP_KEY_ALLOCATED),
                                      .reserved = number_of(draft, RCP_KEY_RESERVED),
                                      .was_refused = rcp_equals(name, "[OutOfMemory]")};
  bool is_allocation = allocation.was_refused || rcp_equals(name, "[memory]");
  return !is_allocation || RCP_PUSH(records->allocations, allocation);
}

static bool keep_for_tracks(const rcp_kineto_draft *draft, rcp_kineto_records *records) {
  rcp_kineto_event event = event_of(draft);
  rcp_track_arguments arguments =
      draft->has_track_arguments ? draft->track : RCP_NO_TRACK_ARGUMENTS;
  bool has_own_stamps = arguments.begin != RCP_UNTIMED;
  rcp_track_span span = {.start = has_own_stamps ? arguments.begin : event.start,
                         .end = has_own_stamps ? arguments.end : rcp_kineto_end(&event),
                         .process = rcp_kineto_id(number_of(draft, RCP_KEY_PROCESS)),
                         .thread = event.thread,
                         .name = event.name,
                         .arguments = arguments};
  return draft->phase == 'M' ? RCP_PUSH(records->labels, span) : RCP_PUSH(records->spans, span);
}

static bool keep_span(const rcp_kineto_draft *draft, rcp_kineto_records *records) {
  switch (draft->kind) {
    case RCP_KINETO_ON_TRACK:
      return keep_for_tracks(draft, records);
    case RCP_KINETO_SESSION:
      return RCP_PUSH(records->sessions, event_of(draft));
    case RCP_KINETO_OPERATOR:
    case RCP_KINETO_FRAME:
    case RCP_KIND_RANGE:
      return keep_range(draft, records);
    case RCP_KIND_API:
      return keep_call(draft, records);
    default:
      return rcp_kinds[draft->kind].on_stream ? keep_work(draft, records)
                                              : RCP_PUSH(records->host, event_of(draft));
  }
}

void rcp_kineto_end_event(const rcp_kineto_draft *draft, rcp_kineto_records *records,
                          rcp_worker *worker) {
  records->has_other_categories |= draft->kind == RCP_NO_KIND;
  if (!records->other_device) records->other_device = draft->other_device;
  if (draft->is_skipped) return;
  if (draft->phase == 'X') rcp_allocated(worker, keep_span(draft, records));
  if (draft->phase == 'M') rcp_allocated(worker, keep_for_tracks(draft, records));
  if (draft->phase == 'i') rcp_allocated(worker, keep_instant(draft, records, worker->pool));
}
