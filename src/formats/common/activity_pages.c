#include "formats/common/activity_pages.h"

#ifdef RCP_HAVE_SQLITE

typedef struct {
  rcp_paged_table *tables;
  size_t n_tables;
  rcp_batches batches;
  atomic_bool needs_library;
} paged_file;

/* A query over the records of a loaded batch. */
typedef struct {
  rcp_query query;
  rcp_record record;
  const rcp_paged_table *table;
} cursor;

static bool open_cursor(cursor *self, const rcp_batch *batch, rcp_worker *worker) {
  *self =
      (cursor){.query = {.worker = worker, .fields = batch->table->fields}, .table = batch->table};
  self->query.record = &self->record;
  return rcp_load_leaves(&batch->table->tree, batch->first_leaf, batch->n_leaves, worker);
}

static const char *leaf_at(const cursor *self, size_t leaf) {
  return self->query.worker->block.at + leaf * self->table->tree.page_size;
}

/* The count is asked again, since the file may have changed since the survey. */
static bool move_to(cursor *self, rcp_record_place place) {
  const rcp_btree *tree = &self->table->tree;
  const char *leaf = leaf_at(self, place.leaf);
  return place.index < rcp_count_records(tree, leaf) &&
         rcp_open_record(tree, leaf, place.index, self->table->n_fields, &self->record,
                         self->query.worker);
}

static bool describe(cursor *self, rcp_row *row, rcp_activity *activity) {
  const rcp_paged_table *table = self->table;
  return rcp_describe_activity(table->database, table->table, &table->columns, &self->query, row,
                               activity);
}

static rcp_event_outline outline_of(const cursor *self, const rcp_activity *activity) {
  return (rcp_event_outline){self->table->table->kind, activity->name, activity->start,
                             activity->end};
}

/* ---- Surveying, in any thread ---- */

static rcp_bounds stamps_of(const rcp_activity *activity) {
  if (activity->start == RCP_UNTIMED) return RCP_NO_BOUNDS;
  return (rcp_bounds){activity->start,
                      activity->end > activity->start ? activity->end : activity->start};
}

/* Work that no call launched has the id 0. */
static void add_correlation(rcp_bounds *bounds, const rcp_row *row) {
  double id = row->cells[RCP_CORRELATION].number;
  if (id != 0 && fabs(id) < 0x1p63) rcp_widen(bounds, (int64_t)id);
}

/* `positions` has those of the batch's groups, by process and from 1. NULL without memory. */
static rcp_record_group *group_of(rcp_batch *batch, rcp_map *positions, int64_t process) {
  rcp_record_group fresh = {
      .batch = batch, .tally.id = process, .stamps = RCP_NO_BOUNDS, .correlations = RCP_NO_BOUNDS};
  bool exists = rcp_map_get(positions, process) ||
                (RCP_PUSH(batch->groups, fresh) &&
                 rcp_map_put(positions, process, (uint32_t)batch->groups.n));
  return exists ? &batch->groups.at[rcp_map_get(positions, process) - 1] : NULL;
}

static bool add_record(rcp_record_group *group, rcp_record_place place, const cursor *at,
                       const rcp_activity *activity) {
  rcp_enclose(&group->stamps, stamps_of(activity));
  add_correlation(&group->correlations, activity->row);
  return rcp_tally_event(&group->tally, outline_of(at, activity),
                         activity->row->cells[RCP_DEVICE]) &&
         RCP_PUSH(group->places, place);
}

static bool survey_leaves(rcp_batch *batch, rcp_map *positions, rcp_worker *worker) {
  cursor at;
  if (!open_cursor(&at, batch, worker)) return false;
  rcp_cell cells[RCP_N_EVENT_COLUMNS];
  for (int i = 0; i < RCP_N_EVENT_COLUMNS; i++) cells[i] = RCP_NA;
  rcp_row row = {.worker = worker, .cells = cells};
  rcp_record_group *group = NULL;
  for (rcp_record_place place = {0}; place.leaf < batch->n_leaves; place.leaf++) {
    int count = rcp_count_records(&at.table->tree, leaf_at(&at, place.leaf));
    if (count < 0) return false;
    if (count && !place.leaf) batch->table->has_records = true;
    for (place.index = 0; place.index < count; place.index++) {
      rcp_activity activity;
      if (!move_to(&at, place)) return false;
      if (!describe(&at, &row, &activity)) continue;
      /* A record that names no process stays with the one before it. */
      bool follows = !activity.process && !at.table->table->makes_no_run;
      if (!group || (!follows && activity.process != group->tally.id)) {
        group = group_of(batch, positions, activity.process);
        batch->last_process = activity.process;
      }
      if (!rcp_allocated(worker, group && add_record(group, place, &at, &activity))) return false;
    }
  }
  return !at.record.needs_conversion;
}

static void survey_batch(void *context, size_t index, rcp_worker *worker) {
  paged_file *self = context;
  rcp_map positions = {0};
  if (!self->needs_library && !survey_leaves(&self->batches.at[index], &positions, worker)) {
    self->needs_library = true;
  }
  rcp_map_free(&positions);
}

rcp_bounds rcp_correlations_within(const rcp_record_group *group, rcp_bounds stamps,
                                   rcp_worker *worker) {
  cursor at;
  if (!open_cursor(&at, group->batch, worker)) return group->correlations;
  rcp_cell cells[RCP_N_EVENT_COLUMNS] = {0};
  rcp_row row = {.worker = worker, .cells = cells};
  rcp_bounds found = RCP_NO_BOUNDS;
  for (size_t i = 0; i < group->places.n; i++) {
    rcp_activity activity;
    if (move_to(&at, group->places.at[i]) && describe(&at, &row, &activity) &&
        rcp_overlap(stamps_of(&activity), stamps)) {
      add_correlation(&found, &row);
    }
  }
  return found;
}

/* ---- Writing, in any thread ---- */

static bool make_rows(rcp_row *row, const rcp_segment *segment, rcp_cell *slots) {
  const rcp_record_group *group = segment->records;
  cursor at;
  if (!open_cursor(&at, group->batch, row->worker)) return false;
  for (size_t i = 0; i < segment->n_rows; i++) {
    rcp_activity activity;
    if (!move_to(&at, group->places.at[i]) || !describe(&at, row, &activity)) return false;
    rcp_outline_event(row, at.table->database->events.origin, outline_of(&at, &activity));
    rcp_pack_row(row, slots + i, segment->n_rows);
  }
  return true;
}

/* ---- In the file's thread ---- */

static bool add_batches(paged_file *self, rcp_paged_table *table, rcp_database *sqlite) {
  rcp_file *file = sqlite->file;
  if (!rcp_has_table(sqlite, table->table->name)) return true;
  int64_t root = rcp_locate_table(sqlite, table->table->name, table->columns.names, table->fields);
  if (!rcp_open_btree(&table->tree, &file->source, root, file->worker)) return false;
  for (int i = 0; i < table->columns.count; i++) {
    int field = table->fields[i];
    if (field != RCP_NO_FIELD && field >= table->n_fields) table->n_fields = field + 1;
  }
  size_t most = (RCP_BLOCK_SIZE + table->tree.page_size - 1) / table->tree.page_size;
  for (size_t first = 0, n = table->tree.leaves.n; first < n; first += most) {
    rcp_batch batch = {table, first, n - first < most ? n - first : most, {0}, 0};
    if (!rcp_allocated(file->worker, RCP_PUSH(self->batches, batch))) return false;
  }
  return true;
}

static void assign_runs(rcp_events *events, rcp_batch *batch) {
  const rcp_activity_table *table = batch->table->table;
  for (size_t i = 0; i < batch->groups.n && !rcp_file_failed(events->file); i++) {
    rcp_record_group *group = &batch->groups.at[i];
    group->run = -1;
    if (!rcp_enter_process_of(events, table, group->tally.id)) continue;
    group->run = events->file->run;
    rcp_add_tally(events, &group->tally, table->kind);
  }
  rcp_enter_process_of(events, table, batch->last_process);
}

static void defer_rows(rcp_activities *database, const rcp_batch *batch) {
  rcp_file *file = database->events.file;
  rcp_paged_table *table = batch->table;
  if (!table->layout && table->has_records) {
    table->layout = rcp_activity_layout(database, table->table, &table->columns);
  }
  if (!table->layout) return;
  table->layout->make_rows = make_rows;
  for (size_t i = 0; i < batch->groups.n; i++) {
    const rcp_record_group *group = &batch->groups.at[i];
    if (group->run < 0) continue;
    file->run = group->run;
    if (group->is_passed_over) {
      rcp_pass_over_rows(file, table->layout, table->table->kind, group->places.n);
    } else {
      rcp_defer_rows(file, table->layout, group, 0, group->places.n);
    }
  }
}

static void add_rows(rcp_activities *database, const rcp_batches *batches) {
  rcp_file *file = database->events.file;
  for (size_t i = 0; i < batches->n; i++) assign_runs(&database->events, &batches->at[i]);
  if (rcp_file_failed(file)) return;
  rcp_choose_groups(&database->events, batches);
  int last_run = file->run;
  for (size_t i = 0; i < batches->n; i++) defer_rows(database, &batches->at[i]);
  file->run = last_run;
  file->is_read_again = true;
}

static void free_paged_file(void *kept) {
  paged_file *self = kept;
  for (size_t i = 0; i < self->batches.n; i++) {
    rcp_batch *batch = &self->batches.at[i];
    for (size_t j = 0; j < batch->groups.n; j++) {
      rcp_map_free(&batch->groups.at[j].tally.devices);
      free(batch->groups.at[j].places.at);
    }
    free(batch->groups.at);
  }
  for (size_t i = 0; i < self->n_tables; i++) free(self->tables[i].tree.leaves.at);
  free(self->batches.at);
  free(self->tables);
  free(self);
}

/* False if it has added no row. */
static bool read_pages(rcp_activities *database, const rcp_activity_table *tables,
                       size_t n_tables) {
  rcp_file *file = database->events.file;
  paged_file *self = database->pages = calloc(1, sizeof *self);
  if (!rcp_allocated(file->worker, self)) return false;
  database->free_pages = free_paged_file;
  self->tables = calloc(n_tables, sizeof *self->tables);
  if (!rcp_allocated(file->worker, self->tables)) return false;
  while (self->n_tables < n_tables) {
    rcp_paged_table *table = &self->tables[self->n_tables];
    table->database = database;
    table->table = &tables[self->n_tables++];
    table->columns = rcp_select_activity_columns(database, table->table);
    if (!add_batches(self, table, &database->sqlite)) return false;
  }
  rcp_parallel(file->worker, self->batches.n, survey_batch, self);
  if (self->needs_library || rcp_file_failed(file)) return false;
  add_rows(database, &self->batches);
  return true;
}

void rcp_read_activities(rcp_activities *database, const rcp_activity_table *tables,
                         size_t n_tables) {
  if (read_pages(database, tables, n_tables)) return;
  for (size_t i = 0; i < n_tables; i++) rcp_query_activities(database, &tables[i]);
}

#endif
