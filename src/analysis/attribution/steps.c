#include "analysis/attribution/steps.h"

#include <stdlib.h>

#include "analysis/attribution/allocations.h"
#include "analysis/attribution/repeated_ranges.h"
#include "analysis/attribution/repeated_work.h"
#include "analysis/joins.h"
#include "base/number.h"
#include "base/pages.h"

static double start_of(const rcp_records *records, size_t row) {
  return rint(rcp_at(records->start, row) * 1e3);
}

static bool has_launches(const rcp_records *records) {
  for (size_t row = records->first; records->n_calls && row < records->past; row++) {
    if (rcp_launcher_of(records, row) != RCP_NO_ROW) return true;
  }
  return false;
}

/* NaN for work whose launch is missing, since it may have waited in a queue for a whole step. */
static double launch_time(const rcp_records *records, size_t row) {
  size_t call = rcp_launcher_of(records, row);
  return call == RCP_NO_ROW ? NAN : start_of(records, call);
}

static size_t count_begun(const rcp_step_list *steps, double time) {
  size_t low = 0, high = steps->n;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (steps->at[middle].start <= time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/* `n_begun` keeps the count for the time before, which mostly holds for this one too. */
static inline double step_at(const rcp_step_list *steps, double time, size_t *n_begun) {
  size_t n = *n_begun;
  if (!n || !(steps->at[n - 1].start <= time) || (n < steps->n && steps->at[n].start <= time)) {
    n = *n_begun = count_begun(steps, time);
  }
  return n && time < steps->at[n - 1].end ? steps->at[n - 1].number : NAN;
}

/* Steps on the host's clock hold for every thread. Those on the GPU's say nothing of the host. */
static void write_steps(const rcp_records *records, const rcp_step_list *steps, bool is_of_host) {
  size_t n_begun = 0;
  double *numbers = NULL; /* a run with no row in any step gets no such column */
  for (size_t row = records->first; steps->n && row < records->past; row++) {
    bool is_on_stream = rcp_kinds[rcp_kind_of(records, row)].on_stream;
    if (!is_of_host && !is_on_stream) continue;
    double time = is_of_host && is_on_stream ? launch_time(records, row) : start_of(records, row);
    double step = step_at(steps, time, &n_begun);
    if (isnan(step)) continue;
    if (!numbers) numbers = rcp_writable(records, RCP_STEP);
    if (!numbers) return;
    numbers[row] = step;
  }
  for (rcp_cell *record = NULL; is_of_host && (record = rcp_next_allocation(records, record));) {
    double step = step_at(steps, rint(record[RCP_MEMORY_START].number * 1e3), &n_begun);
    if (!isnan(step)) record[RCP_MEMORY_STEP].number = step;
  }
}

static int compare_steps(const void *left, const void *right) {
  const rcp_step *a = left, *b = right;
  if (a->start != b->start) return a->start < b->start ? -1 : 1;
  return (a->end > b->end) - (a->end < b->end);
}

static void list_numbered(const rcp_scopes *scopes, rcp_step_list *steps) {
  const rcp_nesting *ranges = scopes->own_steps.n ? &scopes->own_steps : &scopes->annotations;
  for (size_t i = 0; i < ranges->n; i++) {
    const rcp_scope *scope = &ranges->at[i];
    uint32_t meaning = rcp_range_meaning(scopes, scope->row);
    if (!(meaning & (RCP_NAMES_OWN_STEP | RCP_NAMES_PROFILER_STEP))) continue;
    rcp_span name = rcp_span_at(scopes->records, RCP_METHOD, scope->row);
    rcp_take_until(&name, '#');
    rcp_step step = {scope->extent.start, scope->extent.end, NAN};
    rcp_take_number(&name, &step.number);
    rcp_allocated(scopes->records->worker, RCP_PUSH(*steps, step));
  }
  if (steps->n) qsort(steps->at, steps->n, sizeof *steps->at, compare_steps);
}

bool rcp_join_numbered_steps(const rcp_scopes *scopes) {
  rcp_step_list steps = {0};
  list_numbered(scopes, &steps);
  if (steps.n && rcp_find_launchers(scopes->records)) write_steps(scopes->records, &steps, true);
  free(steps.at);
  return steps.n;
}

/* ---- Steps that nothing numbers ---- */

static void list_launches(const rcp_records *records, bool is_of_host, size_t most,
                          rcp_launch_list *launches) {
  launches->n = 0;
  if (most > records->n_work) most = records->n_work;
  if (!rcp_allocated(records->worker, RCP_RESERVE(*launches, most))) return;
  if (!rcp_supply_all_pages(records->worker, launches->at, most * sizeof *launches->at)) return;
  for (size_t row = records->first; row < records->past && launches->n < most; row++) {
    if (!rcp_is_on_gpu(rcp_kind_of(records, row))) continue;
    rcp_lane_entry launch = {is_of_host ? launch_time(records, row) : start_of(records, row),
                             (int)row, 0};
    if (isfinite(launch.key)) launches->at[launches->n++] = launch;
  }
  rcp_allocated(records->worker, rcp_sort_lane((rcp_lane){launches->at, launches->n}));
}

/* A step of training ends with the update that follows a backward pass. */
static void cut_after_updates(const rcp_records *records, const rcp_launch_list *launches,
                              rcp_step_list *steps) {
  enum { BEFORE_BACKWARD, BEFORE_UPDATE, IN_UPDATE } state = BEFORE_BACKWARD;
  size_t first = 0;
  for (size_t i = 0; i < launches->n; i++) {
    rcp_span pass = rcp_span_at(records, RCP_PASS, (size_t)launches->at[i].row);
    bool is_update = rcp_equals(pass, "optimizer");
    if (state == IN_UPDATE && !is_update) {
      rcp_add_step(steps, records->worker, launches->at[first].key, launches->at[i].key);
      first = i;
      state = BEFORE_BACKWARD;
    }
    if (rcp_equals(pass, "backward")) state = BEFORE_UPDATE;
    if (state == BEFORE_UPDATE && is_update) state = IN_UPDATE;
  }
  if (state == IN_UPDATE) {
    rcp_add_step(steps, records->worker, launches->at[first].key,
                 launches->at[launches->n - 1].key + 1);
  }
  if (steps->n < 2) steps->n = 0;
}

/* Spares a long run that does not repeat the join and the sorting of all its rows. */
static bool may_repeat(const rcp_scopes *scopes, rcp_launch_list *launches) {
  enum { SAMPLE_SIZE = 1 << 13 };
  rcp_step_list steps = {0};
  list_launches(scopes->records, false, SAMPLE_SIZE, launches);
  if (launches->n < SAMPLE_SIZE) return launches->n;
  rcp_find_repeated_work(scopes, launches, false, &steps);
  free(steps.at);
  return steps.n;
}

void rcp_infer_steps(const rcp_scopes *scopes, bool is_model) {
  rcp_records *records = scopes->records;
  if (!records->start.mask) return;
  rcp_launch_list launches = {0};
  rcp_step_list steps = {0};
  if ((is_model || scopes->annotations.n || may_repeat(scopes, &launches)) &&
      rcp_find_launchers(records)) {
    bool is_of_host = has_launches(records);
    list_launches(records, is_of_host, SIZE_MAX, &launches);
    if (is_of_host) rcp_find_repeated_ranges(scopes, &launches, &steps);
    if (!steps.n && records->table->columns.at[RCP_PASS].has_value)
      cut_after_updates(records, &launches, &steps);
    if (!steps.n) rcp_find_repeated_work(scopes, &launches, is_model, &steps);
    write_steps(records, &steps, is_of_host);
  }
  free(launches.at);
  free(steps.at);
}
