#include "formats/common/events.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/notation.h"

enum { MAX_COPIES = 1000000 };

bool rcp_events_init(rcp_events *events, rcp_file *file, int64_t origin) {
  *events = (rcp_events){.file = file, .origin = origin};
  return rcp_allocated(file->worker, RCP_PUSH(events->processes, (rcp_process){0}));
}

void rcp_events_free(rcp_events *events) {
  for (size_t i = 0; i < events->processes.n; i++) rcp_map_free(&events->processes.at[i].devices);
  free(events->processes.at);
  rcp_map_free(&events->runs);
}

static rcp_process *current_process(rcp_events *events) {
  return &events->processes.at[events->file->run];
}

bool rcp_reenter_process(rcp_events *events, int64_t id) {
  uint32_t run = rcp_map_get(&events->runs, id);
  if (run) events->file->run = (int)run - 1;
  return run;
}

void rcp_begin_process(rcp_events *events, int64_t id, bool is_first) {
  rcp_file *file = events->file;
  if (!is_first) {
    if (!rcp_allocated(file->worker, RCP_PUSH(events->processes, (rcp_process){0}))) return;
    rcp_begin_run(file);
    rcp_add_number_fact(file, "runsBackToRecording", file->run);
  }
  current_process(events)->id = id;
  if (id) rcp_add_number_fact(file, "process", id);
}

void rcp_enter_process(rcp_events *events, int64_t id) {
  rcp_file *file = events->file;
  if (!id || id == current_process(events)->id || rcp_reenter_process(events, id)) return;
  rcp_begin_process(events, id, !events->runs.size);
  rcp_allocated(file->worker, rcp_map_put(&events->runs, id, (uint32_t)file->run + 1));
}

rcp_layout *rcp_event_layout(rcp_events *events, bool on_gpu) {
  rcp_layout *layout = rcp_new_layout(events->file, NULL, 0);
  if (!layout) return NULL;
  rcp_bind_parsed(layout, RCP_KIND);
  rcp_bind_parsed(layout, RCP_METHOD);
  rcp_bind_parsed(layout, RCP_START);
  rcp_bind_parsed(layout, on_gpu ? RCP_GPUTIME : RCP_CPUTIME);
  rcp_bind_constant(layout, RCP_CALLS, 1);
  if (events->origin == RCP_UNTIMED) rcp_bind_parsed(layout, RCP_STAMP);
  return layout;
}

bool rcp_tally_event(rcp_process *tally, rcp_event_outline event, rcp_cell device) {
  if (!rcp_is_work_or_call(event.kind)) return true;
  tally->n_unnamed += !event.name;
  tally->n_untimed += !rcp_has_length(event);
  if (!rcp_is_on_gpu(event.kind) || !(fabs(device.number) < 0x1p63)) return true;
  int64_t index = (int64_t)device.number;
  return rcp_map_get(&tally->devices, index) || rcp_map_put(&tally->devices, index, true);
}

void rcp_add_tally(rcp_events *events, const rcp_process *tally, rcp_kind kind) {
  rcp_process *process = current_process(events);
  process->n_unnamed += tally->n_unnamed;
  process->n_untimed += tally->n_untimed;
  events->has_gpu_work |= rcp_is_on_gpu(kind);
  for (size_t i = 0; i < tally->devices.n_slots; i++) {
    const rcp_map_slot *slot = &tally->devices.slots[i];
    if (!slot->is_used) continue;
    rcp_allocated(events->file->worker, rcp_map_put(&process->devices, slot->key, true));
  }
}

void rcp_count_event(rcp_events *events, rcp_event_outline event, rcp_cell device) {
  events->has_gpu_work |= rcp_is_on_gpu(event.kind);
  rcp_allocated(events->file->worker, rcp_tally_event(current_process(events), event, device));
}

void rcp_end_event(rcp_events *events, rcp_kind kind, rcp_text name, int64_t start, int64_t end) {
  rcp_row *row = &events->file->row;
  rcp_event_outline event = {kind, name, start, end};
  rcp_count_event(events, event, row->cells[RCP_DEVICE]);
  rcp_outline_event(row, events->origin, event);
  rcp_end_row(events->file, true, NULL);
}

void rcp_bind_process(rcp_events *events) {
  int64_t id = current_process(events)->id;
  for (rcp_layout *layout = events->file->layouts; id && layout; layout = layout->next) {
    rcp_bind_constant(layout, RCP_PROCESS, (double)id);
  }
}

/* What is true of the whole file is repeated for each run, and so multiplies with them. */
static bool may_share(rcp_events *events, size_t count) {
  events->n_copies += (uint64_t)count * (uint64_t)(events->file->n_runs - 1);
  if (events->n_copies <= MAX_COPIES) return true;
  rcp_fail(&events->file->error, RCP_ELIMIT,
           "Its messages and facts, repeated for each of its processes, are more than %d.",
           MAX_COPIES);
  return false;
}

static void report_count(rcp_file *file, size_t count, const char *what) {
  if (!count) return;
  char cause[200];
  snprintf(cause, sizeof cause, "%s: %zu.", what, count);
  rcp_add_problem(file, RCP_LOSS, NULL, rcp_span_of(cause));
}

void rcp_finish_events(rcp_events *events) {
  rcp_file *file = events->file;
  size_t n_known = file->problems.n;
  bool is_explained = n_known && file->problems.at[n_known - 1].type == RCP_NO_WORK;
  if (!events->has_gpu_work && !is_explained) {
    rcp_add_problem(file, RCP_NO_WORK, NULL, rcp_span_of("No GPU work was recorded."));
  }
  size_t n_shared = file->problems.n;
  if (!may_share(events, n_shared)) return;
  for (size_t i = 0; i < n_shared; i++) file->problems.at[i].run = 0;
  for (file->run = 0; file->run < file->n_runs; file->run++) {
    for (size_t i = 0; file->run && i < n_shared; i++) {
      rcp_problem copy = file->problems.at[i];
      copy.run = file->run;
      rcp_allocated(file->worker, RCP_PUSH(file->problems, copy));
    }
    const rcp_process *process = current_process(events);
    report_count(file, process->n_untimed, "Events that have no valid time");
    report_count(file, process->n_unnamed, "Events that have no name");
  }
  file->run = 0;
  rcp_gather_runs(file);
}

void rcp_describe_device(rcp_events *events, const rcp_device *device) {
  rcp_map *devices = &current_process(events)->devices;
  if (!rcp_map_get(devices, device->index)) return;
  rcp_allocated(events->file->worker, rcp_map_put(devices, device->index, false));
  rcp_add_device(events->file, device);
}

void rcp_describe_other_devices(rcp_events *events, rcp_device model) {
  rcp_map *devices = &current_process(events)->devices;
  for (size_t i = 0; i < devices->n_slots; i++) {
    if (!devices->slots[i].is_used || !devices->slots[i].value) continue;
    devices->slots[i].value = false;
    model.index = devices->slots[i].key;
    rcp_add_device(events->file, &model);
  }
}

void rcp_add_shared_fact(rcp_events *events, const char *key, rcp_span value) {
  rcp_file *file = events->file;
  if (!may_share(events, 1)) return;
  rcp_fact fact = {.key = key, .value = rcp_intern(file->worker, value)};
  for (; fact.run < file->n_runs; fact.run++) {
    rcp_allocated(file->worker, RCP_PUSH(file->facts, fact));
  }
}

void rcp_set_session(rcp_events *events, int64_t unix_start, int64_t duration) {
  char text[32];
  if (rcp_is_unix_time(unix_start)) {
    snprintf(text, sizeof text, "%" PRId64, unix_start);
    rcp_add_shared_fact(events, "startNs", rcp_span_of(text));
  }
  if (duration >= 0) {
    snprintf(text, sizeof text, "%" PRId64 ".%03" PRId64, duration / 1000, duration % 1000);
    rcp_add_shared_fact(events, "duration", rcp_span_of(text));
  }
}

int64_t rcp_parse_stamp(rcp_span text) {
  rcp_localised_number stamp;
  if (!rcp_is_digit(rcp_first(text)) || !rcp_take_localised_number(&text, &stamp) ||
      !rcp_is_empty(text) || stamp.number.exponent > 0) {
    return RCP_UNTIMED;
  }
  uint64_t value = stamp.number.digits;
  for (int exponent = stamp.number.exponent; exponent < 0 && value; exponent++) value /= 10;
  return value <= INT64_MAX ? (int64_t)value : RCP_UNTIMED;
}
