#include "analysis/times.h"

#include <inttypes.h>
#include <stdio.h>

#include "analysis/clock.h"
#include "analysis/launches.h"
#include "analysis/streams.h"
#include "base/number.h"
#include "model/clock.h"

/* A file that has such an origin of its own has a single run. */
static void move_memory_origin(rcp_file *file, int64_t origin) {
  double shift = (double)(int64_t)((uint64_t)file->memory_origin - (uint64_t)origin);
  for (size_t i = 0; i < file->side_tables[RCP_MEMORY_EVENTS].n; i += RCP_N_MEMORY_COLUMNS) {
    double *start = &file->side_tables[RCP_MEMORY_EVENTS].at[i + RCP_MEMORY_START].number;
    *start = (rint(*start * 1e3) + shift) / 1e3;
  }
  file->memory_origin = origin;
}

/* Stamps pass 2^53, so the origin is subtracted before they become doubles. 0 means unknown.
   Gives the origin, or 0. `is_again` passes over the rows that have lost their starts since. */
static int64_t start_from_stamps(const rcp_records *records, bool is_again) {
  const int64_t *stamps = records->table->columns.at[RCP_STAMP].data;
  double *starts = records->table->columns.at[RCP_START].data;
  if (!stamps) return 0;
  int64_t origin = INT64_MAX;
  for (size_t i = records->first; i < records->past; i++) {
    if (!stamps[i] || stamps[i] == RCP_NA_INT64 || (is_again && isnan(starts[i]))) continue;
    if (stamps[i] < origin) origin = stamps[i];
  }
  for (size_t i = records->first; i < records->past; i++) {
    if (!stamps[i] || stamps[i] == RCP_NA_INT64 || (is_again && isnan(starts[i]))) continue;
    starts[i] = (double)((uint64_t)stamps[i] - (uint64_t)origin) / 1e3;
  }
  if (origin == INT64_MAX) return 0;
  if (records->file->memory_origin) move_memory_origin(records->file, origin);
  return origin;
}

/* For a file with no session of its own. `origin` is the stamp of `start` 0, or 0. */
static void take_session_from_records(const rcp_records *records, int64_t origin) {
  rcp_file *file = records->file;
  double end = -INFINITY;
  for (size_t row = records->first; row < records->past; row++) {
    double own = rcp_end_of(records, row, rcp_kind_of(records, row));
    if (own > end) end = own;
  }
  if (!(end >= 0 && end < 0x1p53)) return;
  file->run = records->run;
  if (origin) rcp_add_number_fact(file, rcp_is_unix_time(origin) ? "startNs" : "originNs", origin);
  char text[32];
  int64_t duration = llrint(end * 1e3);
  snprintf(text, sizeof text, "%" PRId64 ".%03" PRId64, duration / 1000, duration % 1000);
  rcp_add_fact(file, "duration", rcp_span_of(text));
}

/* How long each run of a file was recorded, or NaN. What a run that was cut off says of that can be
   out of date. False without memory. */
static bool find_sessions(const rcp_file *file, const rcp_pool *pool, rcp_sessions *sessions) {
  if (!RCP_RESERVE(*sessions, (size_t)file->n_runs)) return false;
  for (int run = 0; run < file->n_runs; run++) sessions->at[run] = NAN;
  for (size_t i = 0; i < file->facts.n; i++) {
    const rcp_fact *fact = &file->facts.at[i];
    if (!fact->value || strcmp(fact->key, "duration") != 0) continue;
    rcp_span text = rcp_text_span(pool, fact->value);
    double length;
    if (rcp_take_number(&text, &length) && length > 0) sessions->at[fact->run] = length;
  }
  for (size_t i = 0; i < file->problems.n; i++) {
    if (file->problems.at[i].type == RCP_LOSS) sessions->at[file->problems.at[i].run] = NAN;
  }
  return true;
}

enum { STREAMS, LAUNCHES, CLOCK, N_SCREENS };

typedef struct {
  const rcp_records *records;
  bool is_suspect[N_SCREENS];
} screening;

static void screen(void *context, size_t index, rcp_worker *worker) {
  static rcp_screen *const screens[] = {
      [STREAMS] = rcp_may_swallow, [LAUNCHES] = rcp_may_lack_work, [CLOCK] = rcp_may_lie_outside};
  (void)worker;
  screening *job = context;
  job->is_suspect[index] = screens[index](job->records);
}

static screening screen_run(const rcp_records *records) {
  enum { WORTH_A_THREAD = 1 << 16 }; /* rows */
  screening job = {.records = records};
  if (records->past - records->first >= WORTH_A_THREAD) {
    rcp_parallel(records->worker, N_SCREENS, screen, &job);
  } else {
    for (size_t i = 0; i < N_SCREENS; i++) screen(&job, i, records->worker);
  }
  return job;
}

static void settle(rcp_records *records, const rcp_layout *layout) {
  int64_t origin = start_from_stamps(records, false);
  if (layout->is_saved || !records->start.mask) return;
  screening found = screen_run(records);
  rcp_file *file = records->file;
  bool lacks_rows = file->lacks_ranges || file->lacks_far_events || file->lacks_launches;
  file->needs_all |= found.is_suspect[CLOCK] && lacks_rows;
  if (found.is_suspect[CLOCK] && rcp_check_clock(records))
    origin = start_from_stamps(records, true);
  if (found.is_suspect[STREAMS] && (origin || !layout->starts_at_launch))
    rcp_check_streams(records);
  rcp_count_unlisted(records);
  if (file->lacks_far_events) {
    file->needs_all |= rcp_has_lone_launch(records);
  } else if (found.is_suspect[LAUNCHES] && !file->lacks_launches) {
    rcp_check_launches(records);
  }
  if (file->lasts_as_its_records) take_session_from_records(records, origin);
}

void rcp_settle_times(rcp_records *records, const rcp_segment *segment, rcp_sessions *sessions) {
  const rcp_table *table = records->table;
  bool starts_file = segment == table->segments.at || segment[-1].file != segment->file;
  if (starts_file)
    rcp_allocated(table->pool->workers, find_sessions(segment->file, table->pool, sessions));
  if (table->pool->halt) return;
  records->session = sessions->at[segment->run];
  settle(records, segment->layout);
}
