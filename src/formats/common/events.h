/* What the formats that list events with integer time stamps have in common: a run for each
   process, times from stamps, the devices that did work, and the counts of faulty events. */
#ifndef RCP_FORMATS_COMMON_EVENTS_H
#define RCP_FORMATS_COMMON_EVENTS_H

#include "base/map.h"
#include "formats/common/devices.h"
#include "formats/common/timings.h"
#include "model/clock.h"
#include "table/file.h"

#define RCP_UNTIMED INT64_MIN

/* Wraps around, so that the stamps of a damaged file cannot overflow. */
static inline int64_t rcp_elapsed(int64_t from, int64_t to) {
  return (int64_t)((uint64_t)to - (uint64_t)from);
}

typedef struct {
  int64_t id;      /* 0 if unknown */
  rcp_map devices; /* the ones that did work and are not yet described */
  size_t n_untimed, n_unnamed;
} rcp_process;

typedef struct {
  rcp_file *file;
  int64_t origin; /* the stamp whose `start` is 0, or RCP_UNTIMED for the earliest */
  bool has_gpu_work;
  uint64_t n_copies;                 /* of the file's facts and problems */
  RCP_VECTOR(rcp_process) processes; /* by run */
  rcp_map runs;                      /* by process id, from 1 */
} rcp_events;

/* Free it after failure too. */
bool rcp_events_init(rcp_events *events, rcp_file *file, int64_t origin);
void rcp_events_free(rcp_events *events);

/* Sends what follows to a new run, or to the one that the file starts with. `id` may be 0. */
void rcp_begin_process(rcp_events *events, int64_t id, bool is_first);

/* Sends what follows to the process's run, which the first call for a process creates. */
void rcp_enter_process(rcp_events *events, int64_t id);

/* The same for a process that has a run already. False for any other. */
bool rcp_reenter_process(rcp_events *events, int64_t id);

/* Has the required columns, but for `device` and `stream`. NULL without memory. */
rcp_layout *rcp_event_layout(rcp_events *events, bool on_gpu);

/* Ends a row that rcp_begin_row started. */
void rcp_end_event(rcp_events *events, rcp_kind kind, rcp_text name, int64_t start, int64_t end);

typedef struct {
  rcp_kind kind;
  rcp_text name;
  int64_t start, end;
} rcp_event_outline;

static inline bool rcp_has_length(rcp_event_outline event) {
  return event.start != RCP_UNTIMED && event.end >= event.start;
}

/* The two halves of rcp_end_event, for a row that is deferred. The second is safe in any thread. */
void rcp_count_event(rcp_events *events, rcp_event_outline event, rcp_cell device);

static inline void rcp_outline_event(rcp_row *row, int64_t origin, rcp_event_outline event) {
  rcp_cell *cells = row->cells;
  cells[RCP_KIND].number = event.kind;
  cells[RCP_METHOD].number =
      event.name ? event.name : rcp_intern(row->worker, rcp_span_of("(unnamed)"));
  if (event.start == RCP_UNTIMED) return;
  if (origin == RCP_UNTIMED) {
    cells[RCP_STAMP].bits = event.start;
  } else {
    cells[RCP_START].number = (double)rcp_elapsed(origin, event.start) / 1e3;
  }
  if (!rcp_has_length(event)) return;
  cells[rcp_is_on_gpu(event.kind) ? RCP_GPUTIME : RCP_CPUTIME].number =
      (double)((uint64_t)event.end - (uint64_t)event.start) / 1e3;
}

/* rcp_count_event in two steps, so that a thread can count events of one kind by itself. The first
   is false without memory. */
bool rcp_tally_event(rcp_process *tally, rcp_event_outline event, rcp_cell device);
void rcp_add_tally(rcp_events *events, const rcp_process *tally, rcp_kind kind);

/* Gives every row the id of the one process that a file has, after its last row. */
void rcp_bind_process(rcp_events *events);

/* Reports what is missing. Problems found so far concern the whole file, and so every run. */
void rcp_finish_events(rcp_events *events);

/* For the current run. A device that did no work in it is left out. */
void rcp_describe_device(rcp_events *events, const rcp_device *device);

/* Describes the current run's remaining devices as being of that `model`. */
void rcp_describe_other_devices(rcp_events *events, rcp_device model);

/* These two are for every run. The times are nanoseconds, or RCP_UNTIMED. */
void rcp_add_shared_fact(rcp_events *events, const char *key, rcp_span value);
void rcp_set_session(rcp_events *events, int64_t unix_start, int64_t duration);

/* Whole nanoseconds, exact where a double would not be. RCP_UNTIMED for any other text. */
int64_t rcp_parse_stamp(rcp_span text);

#endif
