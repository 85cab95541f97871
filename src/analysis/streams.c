#include "analysis/streams.h"

#include "analysis/intervals.h"
#include "base/pages.h"

/* Keeps the check linear. A late stamp shows within the next few kernels, if at all. */
enum { LOOK_AHEAD = 1024 };

typedef struct {
  uint64_t key;
  double start, end; /* of its latest row */
  size_t n_rows;
  bool is_tangled; /* some row does not start and end after the one before it */
  rcp_lane rows;   /* of a tangled stream */
} stream;

typedef struct {
  const rcp_records *records;
  rcp_map numbers;
  RCP_VECTOR(stream) streams;
  uint32_t latest[256]; /* by a key's top byte, to spare the map's unpredictable probes */
  bool has_ids;         /* some work has a correlation id */
} stream_check;

static stream *look_up_stream(stream_check *self, size_t row, uint64_t key) {
  size_t number = rcp_stream_of(&self->numbers, self->records, row);
  if (number == self->streams.n) {
    stream fresh = {.key = key, .start = -INFINITY, .end = -INFINITY};
    rcp_allocated(self->records->worker, RCP_PUSH(self->streams, fresh));
  }
  if (number >= self->streams.n) return NULL;
  self->latest[key >> 56] = (uint32_t)number;
  return &self->streams.at[number];
}

/* NULL for a row that is not timed work on a known stream, or without memory. */
__attribute__((always_inline)) static inline stream *stream_at(stream_check *self, size_t row,
                                                               rcp_kind kind) {
  const rcp_records *records = self->records;
  if (!rcp_is_on_gpu(kind) || isnan(rcp_at(records->stream, row)) ||
      !isfinite(rcp_at(records->start, row) + rcp_at(records->gputime, row))) {
    return NULL;
  }
  uint64_t key = rcp_stream_key(records, row);
  stream *guess = self->streams.at ? &self->streams.at[self->latest[key >> 56]] : NULL;
  return guess && guess->key == key ? guess : look_up_stream(self, row, key);
}

static bool find_tangled(stream_check *self) {
  const rcp_records *records = self->records;
  bool found = false;
  for (size_t row = records->first; row < records->past; row++) {
    stream *own = stream_at(self, row, rcp_kind_of(records, row));
    if (!own) continue;
    double start = rcp_at(records->start, row), end = start + rcp_at(records->gputime, row);
    if (start < own->start || end <= own->end) found = own->is_tangled = true;
    own->start = start;
    own->end = end;
    own->n_rows++;
  }
  return found && !records->worker->pool->halt;
}

static bool collect_tangled(stream_check *self) {
  const rcp_records *records = self->records;
  for (stream *own = self->streams.at; own < self->streams.at + self->streams.n; own++) {
    if (!own->is_tangled) continue;
    size_t size = own->n_rows * sizeof *own->rows.at;
    own->rows.at = malloc(size);
    if (!own->rows.at || !rcp_supply_all_pages(records->worker, own->rows.at, size)) return false;
  }
  for (size_t row = records->first; row < records->past; row++) {
    rcp_kind kind = rcp_kind_of(records, row);
    stream *own = stream_at(self, row, kind);
    if (!own) continue;
    self->has_ids = self->has_ids || rcp_at(records->correlation, row) > 0;
    if (!own->is_tangled) continue;
    own->rows.at[own->rows.n++] =
        (rcp_lane_entry){rcp_at(records->start, row), (int)row, (int)kind};
  }
  return true;
}

/* A stream runs its work in the order of the launches. Where the ids keep going back, or without
   ids the ends, the file has given one number to several streams, as those of two processes. */
static bool is_one_stream(const stream_check *self, rcp_lane rows) {
  const rcp_records *records = self->records;
  size_t n_steps_back = 0;
  double before = NAN;
  for (const rcp_lane_entry *entry = rows.at; entry < rows.at + rows.n; entry++) {
    double order = self->has_ids ? rcp_at(records->correlation, (size_t)entry->row)
                                 : entry->key + rcp_at(records->gputime, (size_t)entry->row);
    n_steps_back += order < before;
    before = order;
  }
  return n_steps_back <= 2 || n_steps_back <= rows.n / 20;
}

/* The nodes of a graph share a launch, and a kernel that the device launched has none. Both can
   run within other work of their stream. */
static bool have_own_launches(const stream_check *self, rcp_lane_entry a, rcp_lane_entry b) {
  double first = rcp_at(self->records->correlation, (size_t)a.row);
  double second = rcp_at(self->records->correlation, (size_t)b.row);
  return !self->has_ids || (first > 0 && second > 0 && first != second);
}

/* The largest power of ten, up to `step`, that divides a time. Both are nanoseconds. */
static double common_step(double step, double time) {
  while (step > 1 && fmod(time, step) != 0) step /= 10;
  return step;
}

/* A dependent launch overlaps the kernel before it, and so it takes two whole kernels in a row.
   They must lie further inside than the rounding of their starts could have put them. */
static bool swallows_kernels(const stream_check *self, rcp_lane rows, size_t at) {
  const rcp_records *records = self->records;
  rcp_lane_entry suspect = rows.at[at];
  double end = suspect.key + rcp_at(records->gputime, (size_t)suspect.row);
  double step = 1e15, reach = suspect.key, second_start = NAN;
  int n_swallowed = 0;
  for (size_t i = at + 1; i < rows.n && i - at < LOOK_AHEAD && rows.at[i].key < end; i++) {
    rcp_lane_entry next = rows.at[i];
    double next_end = next.key + rcp_at(records->gputime, (size_t)next.row);
    if (next.activity != RCP_KIND_KERNEL || !have_own_launches(self, suspect, next)) continue;
    step = common_step(step, rint((next.key - suspect.key) * 1e3));
    if (next_end > end || next.key < reach - RCP_HALF_NANOSECOND) continue;
    reach = next_end;
    if (++n_swallowed == 2) second_start = next.key;
    if (end - second_start > rcp_max(step / 1e3, 1)) return true;
  }
  return false;
}

static void check_stream(const stream_check *self, rcp_records *records, rcp_lane rows) {
  if (!rows.n) return;
  if (!rcp_allocated(records->worker, rcp_sort_lane(rows)) || !is_one_stream(self, rows)) return;
  for (size_t at = 0; at < rows.n; at++) {
    if (at % LOOK_AHEAD == 0 && rcp_halted(records->worker)) return;
    if (!swallows_kernels(self, rows, at)) continue;
    rcp_reject_length(records, (size_t)rows.at[at].row,
                      "claims to run on while the next kernels of its stream start and end");
  }
}

static void free_check(stream_check *self) {
  for (size_t i = 0; i < self->streams.n; i++) free(self->streams.at[i].rows.at);
  free(self->streams.at);
  rcp_map_free(&self->numbers);
}

/* Most files list each stream in order. */
bool rcp_may_swallow(const rcp_records *records) {
  stream_check self = {.records = records};
  bool is_tangled = find_tangled(&self);
  free_check(&self);
  return is_tangled;
}

void rcp_check_streams(rcp_records *records) {
  stream_check self = {.records = records};
  if (find_tangled(&self) && rcp_allocated(records->worker, collect_tangled(&self))) {
    for (size_t i = 0; i < self.streams.n; i++)
      check_stream(&self, records, self.streams.at[i].rows);
  }
  free_check(&self);
}
