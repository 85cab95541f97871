#include "table/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "table/budget.h"

enum {
  MAX_RUNS = 100000,
  MAX_EXCERPT = 200,
  MAX_SEGMENT_CELLS = 1 << 15 /* keeps the copy into the table within the cache */
};

void rcp_free_kept(rcp_file *file) {
  if (file->kept) file->free_kept(file->kept);
  file->kept = NULL;
}

void rcp_file_free(rcp_file *file) {
  rcp_free_kept(file);
  rcp_source_close(&file->source);
  free(file->facts.at);
  free(file->problems.at);
  free(file->statement_intervals.at);
  rcp_free_frames(&file->frames);
  for (int i = 0; i < RCP_N_SIDE_TABLES; i++) free(file->side_tables[i].at);
  rcp_map_free(&file->main_threads);
  rcp_dictionary_free(&file->own_names);
  free(file->own_types.at);
  free(file->own_places.at);
  for (rcp_layout *layout = file->layouts, *next; layout; layout = next) {
    next = layout->next;
    rcp_layout_free(layout);
  }
  free(file->segments.at);
  free(file->staged.at);
  free(file->cells.at);
  *file = (rcp_file){.error = file->error};
}

void rcp_file_shrink(rcp_file *file) {
  if (file->is_read_again) return;
  for (size_t i = 0; i < file->segments.n; i++) {
    if (file->segments.at[i].deferred) return;
  }
  rcp_source_close(&file->source);
  RCP_CLEAR(file->cells);
  RCP_FIT(file->facts);
  RCP_FIT(file->segments);
  RCP_FIT(file->staged);
  for (rcp_layout *layout = file->layouts; layout; layout = layout->next) rcp_layout_shrink(layout);
}

bool rcp_file_failed(rcp_file *file) {
  return file->error.status ||
         atomic_load_explicit(&file->worker->pool->halt, memory_order_relaxed);
}

/* Asked at each new row and run. Past a limit, it is false and sets the error of the file. */
static bool may_grow(rcp_file *file) {
  if (file->n_runs > MAX_RUNS) {
    rcp_fail(&file->error, RCP_ELIMIT, "It has more than %d runs.", MAX_RUNS);
    return false;
  }
  /* Each run and each segment may bring a layout, which has room for every column too. */
  size_t n_columns = (size_t)rcp_column_count(file);
  uint64_t n_layouts = (uint64_t)file->n_runs + file->segments.n;
  uint64_t n_cells = file->staged.n + n_layouts * n_columns;
  return !rcp_check_size(n_cells, n_columns, file->source.size, &file->error);
}

void rcp_begin_run(rcp_file *file) {
  file->run = file->n_runs++;
  may_grow(file);
}

void rcp_add_text_fact(rcp_file *file, const char *key, rcp_text value) {
  rcp_fact fact = {file->run, key, value};
  rcp_allocated(file->worker, RCP_PUSH(file->facts, fact));
}

void rcp_add_fact(rcp_file *file, const char *key, rcp_span value) {
  rcp_add_text_fact(file, key, rcp_intern(file->worker, value));
}

void rcp_add_number_fact(rcp_file *file, const char *key, int64_t value) {
  char text[24];
  snprintf(text, sizeof text, "%" PRId64, value);
  rcp_add_fact(file, key, rcp_span_of(text));
}

rcp_cell *rcp_add_side_row(rcp_file *file, rcp_side_table table) {
  size_t first = file->side_tables[table].n,
         past = first + (size_t)rcp_side_schemas[table].n_columns;
  if (!rcp_allocated(file->worker, RCP_RESERVE(file->side_tables[table], past))) return NULL;
  rcp_cell *cells = file->side_tables[table].at;
  for (size_t i = first; i < past; i++) cells[i] = RCP_NA;
  cells[first + RCP_RUN_COLUMN].number = file->run;
  file->side_tables[table].n = past;
  return cells + first;
}

void rcp_push_problem(rcp_problems *problems, rcp_worker *worker, int run, rcp_problem_type type,
                      const rcp_line *line, rcp_span cause) {
  rcp_problem problem = {.run = run, .type = type, .cause = rcp_intern(worker, cause)};
  if (line) {
    rcp_span excerpt = line->text;
    if (rcp_length(excerpt) > MAX_EXCERPT) excerpt.end = excerpt.at + MAX_EXCERPT;
    problem.line = line->number;
    problem.excerpt = rcp_intern(worker, excerpt);
  }
  rcp_allocated(worker, RCP_PUSH(*problems, problem));
}

void rcp_add_problem(rcp_file *file, rcp_problem_type type, const rcp_line *line, rcp_span cause) {
  rcp_push_problem(&file->problems, file->worker, file->run, type, line, cause);
}

void rcp_add_damage(rcp_file *file, const rcp_line *line, const char *cause) {
  rcp_add_problem(file, RCP_DAMAGE, line, rcp_span_of(line->unterminated ? RCP_CUT_LINE : cause));
}

void rcp_add_loss(rcp_file *file, const char *cause) {
  rcp_add_problem(file, RCP_LOSS, NULL, rcp_span_of(cause));
}

rcp_type rcp_column_type(const rcp_file *file, int column) {
  int own = column - file->schema->n_columns;
  return own < 0 ? file->schema->columns[column].type : file->own_types.at[own];
}

int rcp_standard_column(const rcp_file *file, rcp_span name) {
  for (int column = 0; column < file->schema->n_columns; column++) {
    if (rcp_equals(name, file->schema->columns[column].name)) return column;
  }
  return RCP_NO_COLUMN;
}

int rcp_own_column(rcp_file *file, rcp_span name, rcp_type type) {
  uint32_t id;
  if (!rcp_allocated(file->worker, RCP_RESERVE(file->own_types, file->own_types.n + 1) &&
                                       rcp_dictionary_add(&file->own_names, name, &id))) {
    return RCP_NO_COLUMN;
  }
  if (id == file->own_types.n) file->own_types.at[file->own_types.n++] = type;
  if (id >= RCP_MAX_COLUMNS) {
    rcp_fail(&file->error, RCP_ELIMIT, "It has more than %d columns.", RCP_MAX_COLUMNS);
  } else if (file->own_types.at[id] != type) {
    rcp_fail(&file->error, RCP_EFORMAT, "Column `%.*s` holds both text and numbers.",
             RCP_QUOTE(name));
  }
  return file->error.status ? RCP_NO_COLUMN : file->schema->n_columns + (int)id;
}

rcp_layout *rcp_new_layout(rcp_file *file, rcp_row_parser *parse, char separator) {
  rcp_layout *layout = malloc(sizeof *layout);
  if (!rcp_allocated(file->worker, layout)) return NULL;
  *layout = (rcp_layout){.parse = parse, .separator = separator, .next = file->layouts};
  return file->layouts = layout;
}

static bool add_blank_cells(rcp_file *file) {
  size_t wanted = (size_t)rcp_column_count(file);
  if (!RCP_RESERVE(file->cells, wanted)) return false;
  while (file->cells.n < wanted) file->cells.at[file->cells.n++] = RCP_NA;
  return true;
}

rcp_row *rcp_begin_row(rcp_file *file, rcp_layout *layout) {
  if (!layout || rcp_file_failed(file) || !may_grow(file)) return NULL;
  /* With room for the row and a segment, rcp_end_row cannot fail. */
  bool has_room = !layout->out_of_memory && add_blank_cells(file) &&
                  RCP_RESERVE(file->staged, file->staged.n + layout->parsed.n + 1) &&
                  RCP_RESERVE(file->segments, file->segments.n + 1);
  if (!rcp_allocated(file->worker, has_room)) return NULL;
  rcp_row *row = &file->row;
  row->worker = file->worker;
  row->layout = layout;
  row->cells = file->cells.at;
  row->flaw[0] = 0;
  row->ends_whole = false;
  return row;
}

static rcp_segment *open_segment(rcp_file *file, const rcp_layout *layout) {
  rcp_segment *last = file->segments.at + file->segments.n - (file->segments.n > 0);
  if (file->segments.n && !last->deferred && last->layout == layout && last->run == file->run &&
      last->n_slots == layout->parsed.n && last->n_rows * last->n_slots < MAX_SEGMENT_CELLS) {
    return last;
  }
  rcp_segment *fresh = &file->segments.at[file->segments.n++];
  *fresh = (rcp_segment){.layout = layout,
                         .run = file->run,
                         .n_slots = layout->parsed.n,
                         .first_cell = file->staged.n};
  return fresh;
}

void rcp_end_row(rcp_file *file, bool keep, const rcp_line *line) {
  rcp_row *row = &file->row;
  rcp_pack_row(row, file->staged.at + file->staged.n, 1);
  if (keep) {
    open_segment(file, row->layout)->n_rows++;
    file->staged.n += row->layout->parsed.n;
  }
  if (row->flaw[0]) rcp_add_problem(file, RCP_DAMAGE, line, rcp_span_of(row->flaw));
}

static int compare_segments(const void *left, const void *right) {
  const rcp_segment *a = left, *b = right;
  if (a->run != b->run) return a->run < b->run ? -1 : 1;
  return (a->first_row > b->first_row) - (a->first_row < b->first_row);
}

void rcp_gather_runs(rcp_file *file) {
  if (file->n_runs < 2 || file->segments.n < 2) return;
  /* qsort is not stable. The table sets `first_row` later, so until then it keeps the order. */
  for (size_t i = 0; i < file->segments.n; i++) file->segments.at[i].first_row = i;
  qsort(file->segments.at, file->segments.n, sizeof(rcp_segment), compare_segments);
}

void rcp_drop_rows(rcp_file *file) {
  rcp_free_kept(file);
  RCP_CLEAR(file->staged);
  file->segments.n = 0;
}

void rcp_defer_rows(rcp_file *file, const rcp_layout *layout, const void *records, size_t position,
                    size_t n_rows) {
  if (file->segments.n > 0) {
    rcp_segment *last = &file->segments.at[file->segments.n - 1];
    if (last->records == records && last->layout == layout && last->run == file->run) {
      last->n_rows += n_rows;
      return;
    }
  }
  rcp_segment fresh = {.layout = layout,
                       .run = file->run,
                       .n_rows = n_rows,
                       .records = records,
                       .first_record = position};
  rcp_allocated(file->worker, RCP_PUSH(file->segments, fresh));
}

void rcp_pass_over_rows(rcp_file *file, const rcp_layout *layout, rcp_kind kind, size_t n_rows) {
  if (file->segments.n > 0) {
    rcp_segment *last = &file->segments.at[file->segments.n - 1];
    /* The kinds on a stream alternate too often for a segment each. */
    bool is_alike = last->unread_kind == kind || rcp_kinds[kind].on_stream;
    if (last->n_unread && is_alike && last->layout == layout && last->run == file->run) {
      last->n_unread += n_rows;
      return;
    }
  }
  rcp_segment segment = {
      .layout = layout, .run = file->run, .n_unread = n_rows, .unread_kind = kind};
  rcp_allocated(file->worker, RCP_PUSH(file->segments, segment));
}

void rcp_defer_block(rcp_file *file, size_t block, size_t n_rows, uint64_t lines_before) {
  rcp_segment segment = {.layout = file->bulk,
                         .run = file->run,
                         .n_rows = n_rows,
                         .n_slots = file->bulk->parsed.n,
                         .deferred = true,
                         .block = block,
                         .lines_before = lines_before};
  rcp_allocated(file->worker, RCP_PUSH(file->segments, segment));
}
