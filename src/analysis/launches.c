#include "analysis/launches.h"

#include "analysis/intervals.h"

typedef enum {
  OTHER_CALL,
  KERNEL_LAUNCH,
  GRAPH_LAUNCH,
  BEGIN_CAPTURE,
  END_CAPTURE,
  DEVICE_WAIT,
  N_PURPOSES,
  HAS_WORK = 8 /* added to a launch's purpose */
} purpose;

enum { IDS_PER_MASK = 32 };

typedef struct {
  const rcp_records *records;
  const rcp_text *names;
  rcp_map worked; /* a bit for each correlation id that GPU work has */
  struct {
    rcp_text name;
    purpose purpose;
  } seen[251];                      /* a run has few names */
  RCP_VECTOR(rcp_lane_entry) calls; /* by start, with their purposes */
  RCP_VECTOR(rcp_lane_entry) lone;  /* the launches without work, by id */
} launch_check;

static purpose purpose_of(rcp_span name) {
  while (rcp_skip(&name, "_")) continue;
  if (!rcp_skip(&name, "cuda") && !rcp_skip(&name, "cu") && !rcp_skip(&name, "hip")) {
    return OTHER_CALL;
  }
  if (!rcp_skip(&name, "Ext")) rcp_skip(&name, "Hcc");
  rcp_skip(&name, "Module");
  if (rcp_skip(&name, "Launch")) return rcp_starts_with(name, "Host") ? OTHER_CALL : KERNEL_LAUNCH;
  if (rcp_starts_with(name, "GraphLaunch")) return GRAPH_LAUNCH;
  if (rcp_starts_with(name, "StreamBeginCapture")) return BEGIN_CAPTURE;
  if (rcp_starts_with(name, "StreamEndCapture")) return END_CAPTURE;
  bool is_of_device = rcp_skip(&name, "Device") || rcp_skip(&name, "Ctx");
  return is_of_device && rcp_starts_with(name, "Synchronize") ? DEVICE_WAIT : OTHER_CALL;
}

/* 0 for a row that has none. */
static uint64_t id_at(const rcp_records *records, size_t row) {
  double id = rcp_at(records->correlation, row);
  return id > 0 && id < 0x1p63 ? (uint64_t)(int64_t)id : 0;
}

static void add_ids(launch_check *self, int64_t key, uint32_t mask) {
  if (!mask) return;
  mask |= rcp_map_get(&self->worked, key);
  rcp_allocated(self->records->worker, rcp_map_put(&self->worked, key, mask));
}

/* Ids mostly come in order, so a mask is filled before it is stored. */
static void note_work(launch_check *self) {
  const rcp_records *records = self->records;
  int64_t key = 0;
  uint32_t mask = 0;
  for (size_t row = records->first; row < records->past; row++) {
    uint64_t id = rcp_is_on_gpu(rcp_kind_of(records, row)) ? id_at(records, row) : 0;
    if (!id) continue;
    if ((int64_t)(id / IDS_PER_MASK) != key) {
      add_ids(self, key, mask);
      key = (int64_t)(id / IDS_PER_MASK);
      mask = 0;
    }
    mask |= UINT32_C(1) << id % IDS_PER_MASK;
  }
  add_ids(self, key, mask);
}

/* A row's purpose, with HAS_WORK where that holds. */
static inline int classify(launch_check *self, size_t row) {
  const rcp_records *records = self->records;
  rcp_text name = self->names[row];
  if (!name || rcp_kind_of(records, row) != RCP_KIND_API) return OTHER_CALL;
  size_t slot = name % RCP_COUNT(self->seen);
  if (self->seen[slot].name != name) {
    self->seen[slot].name = name;
    self->seen[slot].purpose = purpose_of(rcp_text_span(records->worker->pool, name));
  }
  int found = (int)self->seen[slot].purpose;
  if (found != KERNEL_LAUNCH && found != GRAPH_LAUNCH) return found;
  uint64_t id = id_at(records, row);
  if (rcp_map_get(&self->worked, (int64_t)(id / IDS_PER_MASK)) >> id % IDS_PER_MASK & 1) {
    return found | HAS_WORK;
  }
  return id && rcp_at(rcp_numbers_of(records, RCP_HAS_FAILED), row) != 1 ? found : OTHER_CALL;
}

static bool is_lone(int found) { return found == KERNEL_LAUNCH || found == GRAPH_LAUNCH; }

static bool has_early_lone_launch(launch_check *self) {
  double first_lone = INFINITY, last_with_work = -INFINITY;
  for (size_t row = self->records->first; row < self->records->past; row++) {
    int found = classify(self, row);
    if (found == OTHER_CALL) continue;
    if (found == GRAPH_LAUNCH) return true;
    double start = rcp_at(self->records->start, row);
    if (found == KERNEL_LAUNCH && start < first_lone) first_lone = start;
    if (found & HAS_WORK && start > last_with_work) last_with_work = start;
  }
  return first_lone <= last_with_work;
}

static bool collect_calls(launch_check *self) {
  for (size_t row = self->records->first; row < self->records->past; row++) {
    rcp_lane_entry call = {rcp_at(self->records->start, row), (int)row, classify(self, row)};
    if (call.activity != OTHER_CALL && isfinite(call.key) && !RCP_PUSH(self->calls, call)) {
      return false;
    }
  }
  return rcp_sort_lane((rcp_lane){self->calls.at, self->calls.n});
}

/* A runtime launch holds the driver's, and only one of the two may have the id of the work. */
static bool merge_inner_launches(launch_check *self) {
  const rcp_records *records = self->records;
  rcp_map latest = {0}; /* by thread: the position of its latest outer launch, from 1 */
  bool has_memory = true;
  for (size_t i = 0; has_memory && i < self->calls.n; i++) {
    rcp_lane_entry *call = &self->calls.at[i];
    if (!is_lone(call->activity & ~HAS_WORK)) continue;
    int64_t thread = rcp_number_cell(rcp_at(records->thread, (size_t)call->row)).bits;
    thread ^= thread >> 32;
    uint32_t position = rcp_map_get(&latest, thread);
    rcp_lane_entry *outer = position ? &self->calls.at[position - 1] : NULL;
    if (outer && call->key < rcp_end_of(records, (size_t)outer->row, RCP_KIND_API)) {
      outer->activity |= call->activity & HAS_WORK;
      call->activity = OTHER_CALL;
    } else {
      has_memory = rcp_map_put(&latest, thread, (uint32_t)i + 1);
    }
  }
  rcp_map_free(&latest);
  return has_memory;
}

/* Any thread may launch into a capture. One that ends without a beginning was open from the start.
 */
static bool collect_lone(launch_check *self) {
  size_t n_captures = 0;
  for (size_t i = 0; i < self->calls.n; i++) {
    const rcp_lane_entry *call = &self->calls.at[i];
    if (call->activity == BEGIN_CAPTURE) {
      n_captures++;
    } else if (call->activity == END_CAPTURE && n_captures) {
      n_captures--;
    } else if (call->activity == END_CAPTURE) {
      self->lone.n = 0;
    } else if (is_lone(call->activity) && !n_captures) {
      rcp_lane_entry lone = *call;
      lone.key = (double)id_at(self->records, (size_t)call->row);
      if (!RCP_PUSH(self->lone, lone)) return false;
    }
  }
  return rcp_sort_lane((rcp_lane){self->lone.at, self->lone.n});
}

typedef struct {
  double id, end;
} latest_work;

/* When the first launch was made that can have been left in a queue: one that came while a stream
   was still on its last recorded work. A launch does not say which stream it was for. */
static double first_queued(const launch_check *self) {
  const rcp_records *records = self->records;
  rcp_map numbers = {0};
  RCP_VECTOR(latest_work) streams = {0};
  for (size_t row = records->first; row < records->past; row++) {
    rcp_kind kind = rcp_kind_of(records, row);
    if (rcp_kinds[kind].role != RCP_COMPUTE) continue;
    latest_work work = {(double)id_at(records, row), rcp_end_of(records, row, kind)};
    size_t number = rcp_stream_of(&numbers, records, row);
    if (number == streams.n) rcp_allocated(records->worker, RCP_PUSH(streams, work));
    if (number >= streams.n) break;
    streams.at[number].id = fmax(streams.at[number].id, work.id);
    streams.at[number].end = fmax(streams.at[number].end, work.end);
  }
  double first = INFINITY;
  for (size_t i = 0; i < streams.n; i++) {
    size_t at = rcp_lane_seek((rcp_lane){self->lone.at, self->lone.n}, streams.at[i].id, 0);
    double start = at < self->lone.n ? rcp_at(records->start, (size_t)self->lone.at[at].row) : NAN;
    if (start <= streams.at[i].end) first = rcp_min(first, start);
  }
  free(streams.at);
  rcp_map_free(&numbers);
  return first;
}

static void report_dropped(const launch_check *self) {
  double last[N_PURPOSES | HAS_WORK];
  for (size_t i = 0; i < RCP_COUNT(last); i++) last[i] = -INFINITY;
  for (size_t i = 0; i < self->calls.n; i++)
    last[self->calls.at[i].activity] = self->calls.at[i].key;
  double last_graph = last[GRAPH_LAUNCH | HAS_WORK];
  double last_with_work = rcp_max(last[KERNEL_LAUNCH | HAS_WORK], last_graph);
  double queued = rcp_max(first_queued(self), last[DEVICE_WAIT]);

  size_t n_dropped[N_PURPOSES] = {0};
  for (const rcp_lane_entry *lone = self->lone.at; lone < self->lone.at + self->lone.n; lone++) {
    double start = rcp_at(self->records->start, (size_t)lone->row);
    /* Some profilers record no graph's work at all. */
    bool is_untraced = lone->activity == GRAPH_LAUNCH && last_graph == -INFINITY;
    n_dropped[lone->activity] += start < queued && (start <= last_with_work || is_untraced);
  }
  for (int launch = KERNEL_LAUNCH; launch <= GRAPH_LAUNCH; launch++) {
    if (!n_dropped[launch]) continue;
    rcp_report_loss(self->records, "%s launches whose GPU work was not recorded: %zu.",
                    launch == KERNEL_LAUNCH ? "Kernel" : "Graph", n_dropped[launch]);
  }
}

static launch_check new_check(const rcp_records *records) {
  launch_check self = {.records = records, .names = records->table->columns.at[RCP_METHOD].data};
  if (self.names && records->n_calls) note_work(&self);
  return self;
}

bool rcp_may_lack_work(const rcp_records *records) {
  if (records->table->columns.at[RCP_CORRELATION].storage == RCP_ABSENT) return false;
  launch_check self = new_check(records);
  bool may_lack = self.worked.size && has_early_lone_launch(&self);
  rcp_map_free(&self.worked);
  return may_lack;
}

static bool find_lone(launch_check *self) {
  bool has_memory = collect_calls(self) && merge_inner_launches(self) && collect_lone(self);
  return rcp_allocated(self->records->worker, has_memory) && self->lone.n;
}

static void free_check(launch_check *self) {
  rcp_map_free(&self->worked);
  free(self->calls.at);
  free(self->lone.at);
}

bool rcp_has_lone_launch(const rcp_records *records) {
  launch_check self = new_check(records);
  bool has_lone = self.worked.size && find_lone(&self);
  free_check(&self);
  return has_lone;
}

void rcp_check_launches(const rcp_records *records) {
  launch_check self = new_check(records);
  if (find_lone(&self)) report_dropped(&self);
  free_check(&self);
}
