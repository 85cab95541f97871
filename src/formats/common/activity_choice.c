/* Which groups of records a read needs. Work takes its attribution from the call that launched it,
   and that from the ranges, so wanted work brings its calls, and ranges are read all or not at all.
 */
#include "formats/common/activity_pages.h"

#ifdef RCP_HAVE_SQLITE

typedef struct {
  rcp_bounds launches; /* the ids of the calls that the wanted work needs */
  rcp_bounds work;     /* the stamps of the wanted work */
  bool has_rows, has_other_work_amid;
  const rcp_paged_table *table;
  rcp_record_group *earliest, *latest; /* of that table */
} run_needs;

typedef struct {
  rcp_file *file;
  rcp_bounds window;
  bool wants_work, needs_extremes;
  run_needs *runs;
} choice;

typedef void group_action(choice *self, rcp_record_group *group);

static void for_each_group(choice *self, const rcp_batches *batches, group_action *act) {
  for (size_t i = 0; i < batches->n && !rcp_file_failed(self->file); i++) {
    for (size_t j = 0; j < batches->at[i].groups.n; j++) {
      if (batches->at[i].groups.at[j].run >= 0) act(self, &batches->at[i].groups.at[j]);
    }
  }
}

static rcp_kind kind_of(const rcp_record_group *group) { return group->batch->table->table->kind; }

static void find_origin(choice *self, rcp_record_group *group) {
  if (group->stamps.least < self->window.least) self->window.least = group->stamps.least;
}

static void find_window(choice *self, const rcp_batches *batches, int64_t origin) {
  self->window = RCP_NO_BOUNDS;
  if (origin == RCP_UNTIMED) for_each_group(self, batches, find_origin);
  self->window =
      rcp_window_stamps(&self->file->wanted, origin == RCP_UNTIMED ? self->window.least : origin);
}

/* An event without a time may have been anywhere. */
static bool is_in_window(const choice *self, const rcp_record_group *group) {
  return !self->file->wanted.has_window || group->tally.n_untimed ||
         rcp_overlap(group->stamps, self->window);
}

/* Rare work, such as memsets, has groups that span the whole run, so only what is inside counts. */
static void note_launches(choice *self, rcp_record_group *group) {
  if (!rcp_is_on_gpu(kind_of(group)) || !is_in_window(self, group)) return;
  rcp_bounds ids = group->correlations, window = self->window;
  if (self->file->wanted.has_window &&
      (group->stamps.least < window.least || group->stamps.most > window.most)) {
    ids = rcp_correlations_within(group, window, self->file->worker);
  }
  rcp_enclose(&self->runs[group->run].launches, ids);
}

/* Whether a stream's work is sound and its gaps are idle depends on all kinds of work, and whether
   the calls explain those gaps depends on the profiler's overhead. */
static void choose_group(choice *self, rcp_record_group *group) {
  rcp_kind kind = kind_of(group);
  const bool *leaves_out = self->file->wanted.leaves_out;
  bool is_wanted = !leaves_out[kind] || (rcp_is_on_gpu(kind) && self->wants_work) ||
                   (kind == RCP_KIND_OVERHEAD && !leaves_out[RCP_KIND_API]);
  bool is_needed =
      (is_wanted && (kind == RCP_KIND_RANGE || is_in_window(self, group))) ||
      (kind == RCP_KIND_API && rcp_overlap(group->correlations, self->runs[group->run].launches));
  group->is_passed_over = !is_needed;
  self->runs[group->run].has_rows |= is_needed;
}

/* ---- Work of other kinds, where nothing is joined to it ---- */

static bool is_other_work(const choice *self, const rcp_record_group *group) {
  return rcp_is_on_gpu(kind_of(group)) && self->file->wanted.leaves_out[kind_of(group)];
}

static void note_wanted_work(choice *self, rcp_record_group *group) {
  if (!rcp_is_on_gpu(kind_of(group)) || is_other_work(self, group)) return;
  rcp_enclose(&self->runs[group->run].work, group->stamps);
}

static void note_other_work(choice *self, rcp_record_group *group) {
  run_needs *run = &self->runs[group->run];
  run->has_other_work_amid |= is_other_work(self, group) && group->stamps.least > run->work.least &&
                              group->stamps.least < run->work.most &&
                              group->stamps.most < run->work.most;
}

/* Once some of it lies amid the wanted work, the gaps are known to be false without reading it. */
static void pass_over_other_work(choice *self, rcp_record_group *group) {
  group->is_passed_over |= is_other_work(self, group) && self->runs[group->run].has_other_work_amid;
}

/* ---- The first and last records; see wanted.h ---- */

static void keep_extremes(run_needs *run) {
  if (run->table) run->earliest->is_passed_over = run->latest->is_passed_over = false;
}

static void note_extremes(choice *self, rcp_record_group *group) {
  run_needs *run = &self->runs[group->run];
  if (run->has_rows && !self->needs_extremes) return;
  if (run->table != group->batch->table) {
    keep_extremes(run);
    run->table = group->batch->table;
    run->earliest = run->latest = group;
  }
  if (group->stamps.least < run->earliest->stamps.least) run->earliest = group;
  if (group->stamps.most > run->latest->stamps.most) run->latest = group;
}

void rcp_choose_groups(const rcp_events *events, const rcp_batches *batches) {
  rcp_file *file = events->file;
  choice self = {.file = file};
  for (rcp_kind kind = RCP_NO_KIND; kind < RCP_PAST_KINDS; kind++) {
    self.wants_work |= rcp_is_on_gpu(kind) && !file->wanted.leaves_out[kind];
  }
  file->lacks_ranges = file->wanted.leaves_out[RCP_KIND_RANGE];
  file->lacks_launches = file->wanted.has_window || !self.wants_work ||
                         (file->lacks_ranges && file->wanted.leaves_out[RCP_KIND_API]);
  if (!file->lacks_ranges && !file->lacks_launches) return;
  self.runs = calloc((size_t)file->n_runs, sizeof *self.runs);
  if (!rcp_allocated(file->worker, self.runs)) return;
  for (int run = 0; run < file->n_runs; run++) {
    self.runs[run].launches = self.runs[run].work = RCP_NO_BOUNDS;
  }
  find_window(&self, batches, events->origin);
  if (self.wants_work && !file->lacks_ranges) for_each_group(&self, batches, note_launches);
  for_each_group(&self, batches, choose_group);
  self.needs_extremes = file->wanted.has_window || events->origin == RCP_UNTIMED;
  if (file->lacks_ranges && file->lacks_launches && !self.needs_extremes) {
    for_each_group(&self, batches, note_wanted_work);
    for_each_group(&self, batches, note_other_work);
    for_each_group(&self, batches, pass_over_other_work);
  }
  for_each_group(&self, batches, note_extremes);
  for (int run = 0; run < file->n_runs; run++) keep_extremes(&self.runs[run]);
  free(self.runs);
}

#endif
