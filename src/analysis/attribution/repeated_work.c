#include "analysis/attribution/repeated_work.h"

#include <stdlib.h>

#include "model/categories.h"

enum { MIN_REPEATS = 3, MAX_TRIALS = 12 };

/* Work of one name. */
typedef struct {
  rcp_text name;
  size_t count;
  bool is_in_period;
} activity;

/* The work from one occurrence of an activity up to the next. */
typedef struct {
  size_t first, length;
  uint64_t content; /* whatever the order, which threads and streams can change */
} interval;

typedef struct {
  const rcp_scopes *scopes;
  rcp_lane work; /* of one device, each with the position of its activity */
  RCP_VECTOR(activity) activities;
  RCP_VECTOR(interval) intervals; /* the last runs to the end of the work */
  interval usual;
} search;

/* Gives the position of a name's activity from 1, or 0 without memory. `positions` has it under
   each thread's number for the name. */
static uint32_t find_activity(search *self, rcp_map *positions, rcp_text name) {
  activity fresh = {.name = rcp_common_text(self->scopes->names, name)};
  uint32_t position = rcp_map_get(positions, fresh.name);
  if (!position && RCP_PUSH(self->activities, fresh)) position = (uint32_t)self->activities.n;
  bool is_kept =
      rcp_map_put(positions, fresh.name, position) && rcp_map_put(positions, name, position);
  return is_kept ? position : 0;
}

static bool keep_first_device(search *self, rcp_launch_list *launches) {
  const rcp_records *records = self->scopes->records;
  rcp_map positions = {0};
  bool has_memory = true;
  self->work.at = launches->at;
  for (size_t i = 0; has_memory && i < launches->n; i++) {
    rcp_lane_entry launch = launches->at[i];
    double device = rcp_at(records->device, (size_t)launch.row);
    if (islessgreater(device, rcp_at(records->device, (size_t)launches->at->row))) continue;
    rcp_text name = rcp_text_at(records, RCP_METHOD, (size_t)launch.row);
    uint32_t position = rcp_map_get(&positions, name);
    if (!position) position = find_activity(self, &positions, name);
    has_memory = position;
    if (!has_memory) break;
    launch.activity = (int)position - 1;
    self->activities.at[launch.activity].count++;
    self->work.at[self->work.n++] = launch;
  }
  rcp_map_free(&positions);
  return has_memory;
}

/* Of the rarest activities that come more often than `count`, the first. -1 if there is none. */
static int next_anchor(const search *self, size_t count) {
  const activity *all = self->activities.at;
  int found = -1;
  for (int i = 0; i < (int)self->activities.n; i++) {
    if (all[i].count > count && (found < 0 || all[i].count < all[found].count)) found = i;
  }
  return found;
}

static bool cut_at(search *self, int anchor) {
  const rcp_lane work = self->work;
  size_t i = 0;
  while (work.at[i].activity != anchor) i++;
  for (self->intervals.n = 0; i < work.n;) {
    interval next = {.first = i};
    do {
      uint64_t mixed = (uint64_t)(work.at[i].activity + 1) * UINT64_C(0x9E3779B97F4A7C15);
      next.content += mixed ^ mixed >> 29;
    } while (++i < work.n && work.at[i].activity != anchor);
    next.length = i - next.first;
    if (!RCP_PUSH(self->intervals, next)) return false;
  }
  return true;
}

/* Finds the usual interval by Boyer and Moore's majority vote. */
static bool is_regular(search *self) {
  const interval *all = self->intervals.at;
  size_t n_whole = self->intervals.n - 1, lead = 0, n_usual = 0;
  for (size_t i = 0; i < n_whole; i++) {
    if (!lead) self->usual = all[i];
    lead = all[i].content == self->usual.content ? lead + 1 : lead - 1;
    /* The nodes of a graph share their launch, and so their step. */
    if (self->work.at[all[i].first].key == self->work.at[all[i + 1].first].key) return false;
  }
  for (size_t i = 0; i < n_whole; i++) n_usual += all[i].content == self->usual.content;
  return self->usual.length > 1 && 4 * n_usual >= 3 * n_whole &&
         2 * (n_usual + 1) * self->usual.length >= self->work.n;
}

static rcp_kind kind_at(const search *self, size_t position) {
  return rcp_kind_of(self->scopes->records, (size_t)self->work.at[position].row);
}

/* How far the work goes on as usual from the start of the last interval. */
static size_t usual_tail(const search *self) {
  interval last = self->intervals.at[self->intervals.n - 1];
  const rcp_lane_entry *work = self->work.at;
  size_t n = 0;
  while (n < last.length && n < self->usual.length &&
         work[last.first + n].activity == work[self->usual.first + n].activity) {
    n++;
  }
  return last.content == self->usual.content ? last.length : n;
}

/* How far before its anchor a step begins. If the recording begins with usual work, so does a
   step. Otherwise it began with the program's set-up, and a step ends where the usual work does. */
static size_t find_lead(const search *self) {
  size_t head = self->intervals.at->first, period = self->usual.length;
  bool begins_as_usual = head < period;
  for (size_t i = 0; begins_as_usual && i < head; i++) {
    begins_as_usual =
        self->work.at[i].activity == self->work.at[self->usual.first + period - head + i].activity;
  }
  return begins_as_usual ? head : period - usual_tail(self);
}

typedef struct {
  bool has_kernel, has_update, has_result;
} period_content;

static uint32_t read_is_optimizer(rcp_worker *worker, rcp_span method) {
  (void)worker;
  return rcp_is_optimizer_kernel(method);
}

static period_content survey_period(search *self) {
  const rcp_records *records = self->scopes->records;
  period_content found = {0};
  for (size_t i = 0; i < self->activities.n; i++) self->activities.at[i].is_in_period = false;
  for (size_t i = self->usual.first; i < self->usual.first + self->usual.length; i++) {
    activity *own = &self->activities.at[self->work.at[i].activity];
    if (own->is_in_period) continue;
    own->is_in_period = true;
    found.has_kernel |= rcp_kinds[kind_at(self, i)].role == RCP_COMPUTE;
    found.has_update |= rcp_meaning(self->scopes->names, read_is_optimizer, own->name) != 0;
    found.has_result |=
        rcp_equals(rcp_span_at(records, RCP_DIRECTION, (size_t)self->work.at[i].row), "DtoH");
  }
  return found;
}

/* Layers have an embedding before them and a head after them. So a period is a whole pass if the
   run has no other kernels, or if it sends a result to the host and no new kernel follows. */
static bool is_whole_pass(const search *self, period_content content) {
  size_t lead = find_lead(self), head = self->intervals.at->first;
  size_t past = self->intervals.at[self->intervals.n - 1].first + self->usual.length - lead;
  bool has_more = lead > head || past > self->work.n;
  for (size_t i = 0; i < self->work.n; i++) {
    if (kind_at(self, i) != RCP_KIND_KERNEL || (i + lead >= head && i < past)) continue;
    if (i >= past && !self->activities.at[self->work.at[i].activity].is_in_period) return false;
    has_more = true;
  }
  return content.has_result || !has_more;
}

/* A step that the recording's start or end has cut is left out, and so is set-up that looks like
 * the start of one. */
static void list_steps(const search *self, rcp_step_list *steps) {
  const rcp_lane_entry *work = self->work.at;
  size_t lead = find_lead(self), period = self->usual.length;
  steps->n = 0;
  for (size_t i = 0; i < self->intervals.n; i++) {
    interval own = self->intervals.at[i];
    bool is_last = i + 1 == self->intervals.n;
    if (own.first < lead || (is_last && usual_tail(self) + lead < period)) continue;
    if (!steps->n && !is_last && 2 * own.length <= period) continue;
    size_t past = own.first - lead + (is_last ? period : own.length);
    double start = work[own.first - lead].key;
    /* Calls and other devices go on for a while after the last launch. */
    double usual_end = steps->n ? 2 * start - steps->at[steps->n - 1].start : start;
    double end = past < self->work.n ? work[past].key : fmax(work[past - 1].key + 1, usual_end);
    rcp_add_step(steps, self->scopes->records->worker, start, end);
  }
}

void rcp_find_repeated_work(const rcp_scopes *scopes, rcp_launch_list *launches, bool is_model,
                            rcp_step_list *steps) {
  rcp_worker *worker = scopes->records->worker;
  search self = {.scopes = scopes};
  bool is_listed = rcp_allocated(worker, keep_first_device(&self, launches));
  int anchor = is_listed ? next_anchor(&self, MIN_REPEATS - 1) : -1;
  size_t period = SIZE_MAX;
  for (int trial = 0; anchor >= 0 && trial < MAX_TRIALS && !rcp_halted(worker); trial++) {
    if (!rcp_allocated(worker, cut_at(&self, anchor))) break;
    anchor = next_anchor(&self, self.activities.at[anchor].count);
    if (!is_regular(&self)) continue;
    period_content content = survey_period(&self);
    /* A shorter period that still has the optimiser shows that the longer was one of logging. */
    bool is_first = !steps->n && content.has_kernel && (!is_model || is_whole_pass(&self, content));
    if (is_first || (content.has_update && 2 * self.usual.length <= period)) {
      list_steps(&self, steps);
      period = self.usual.length;
    }
    if (steps->n && !content.has_update) break;
  }
  free(self.activities.at);
  free(self.intervals.at);
}
