#include "glue/run_details.h"

#include "glue/frame.h"
#include "glue/lists.h"

static double line_or_na(uint64_t line) { return line ? (double)line : NA_REAL; }

SEXP rcp_list_files(const rcp_table *table) {
  size_t count = table->n_files;
  SEXP files = PROTECT(RCP_NEW_LIST("format", "runs", "kind", "line", "message", "lacksRanges",
                                    "lacksFarEvents", "lacksLaunches", "needsAll"));
  SEXP formats = rcp_set_vector(files, "format", STRSXP, count);
  SEXP kinds = rcp_set_vector(files, "kind", STRSXP, count);
  SEXP messages = rcp_set_vector(files, "message", STRSXP, count);
  int *runs = rcp_set_integers(files, "runs", count);
  double *lines = rcp_set_doubles(files, "line", count);
  int *lacks_ranges = LOGICAL(rcp_set_vector(files, "lacksRanges", LGLSXP, count));
  int *lacks_far_events = LOGICAL(rcp_set_vector(files, "lacksFarEvents", LGLSXP, count));
  int *lacks_launches = LOGICAL(rcp_set_vector(files, "lacksLaunches", LGLSXP, count));
  int *needs_all = LOGICAL(rcp_set_vector(files, "needsAll", LGLSXP, count));
  for (R_xlen_t i = 0; i < (R_xlen_t)count; i++) {
    const rcp_file *file = &table->files[i];
    rcp_status status = file->error.status;
    SET_STRING_ELT(formats, i, rcp_string_or_na(file->format));
    SET_STRING_ELT(kinds, i, rcp_string_or_na(status ? rcp_status_name(status) : NULL));
    SET_STRING_ELT(messages, i, rcp_string_or_na(status ? file->error.message : NULL));
    runs[i] = file->n_runs;
    lines[i] = line_or_na(file->error.line);
    lacks_ranges[i] = file->lacks_ranges;
    lacks_far_events[i] = file->lacks_far_events;
    lacks_launches[i] = file->lacks_launches;
    needs_all[i] = file->needs_all;
  }
  UNPROTECT(1);
  return files;
}

SEXP rcp_list_facts(const rcp_table *table, rcp_strings *strings) {
  size_t count = 0;
  for (size_t i = 0; i < table->n_files; i++) count += table->files[i].facts.n;
  SEXP facts = PROTECT(RCP_NEW_LIST("run", "key", "value"));
  int *runs = rcp_set_integers(facts, "run", count);
  SEXP keys = rcp_set_vector(facts, "key", STRSXP, count);
  SEXP values = rcp_set_vector(facts, "value", STRSXP, count);
  R_xlen_t row = 0;
  for (const rcp_file *file = table->files; file < table->files + table->n_files; file++) {
    for (size_t i = 0; i < file->facts.n; i++, row++) {
      const rcp_fact *fact = &file->facts.at[i];
      runs[row] = file->first_run + fact->run + 1;
      SET_STRING_ELT(keys, row,
                     rcp_string(strings, rcp_intern(table->pool->workers, rcp_span_of(fact->key))));
      SET_STRING_ELT(values, row, rcp_string(strings, fact->value));
    }
  }
  UNPROTECT(1);
  return facts;
}

SEXP rcp_list_problems(const rcp_table *table, rcp_strings *strings) {
  static const char *const type_names[] = {[RCP_REMARK] = "warning",
                                           [RCP_NO_WORK] = "empty",
                                           [RCP_DAMAGE] = "damaged",
                                           [RCP_LOSS] = "lost",
                                           [RCP_FAILURE] = "error"};
  size_t count = 0;
  for (size_t i = 0; i < table->n_files; i++) count += table->files[i].problems.n;
  SEXP problems = PROTECT(RCP_NEW_LIST("run", "line", "type", "cause", "text"));
  int *runs = rcp_set_integers(problems, "run", count);
  double *lines = rcp_set_doubles(problems, "line", count);
  SEXP types = rcp_set_vector(problems, "type", STRSXP, count);
  SEXP causes = rcp_set_vector(problems, "cause", STRSXP, count);
  SEXP texts = rcp_set_vector(problems, "text", STRSXP, count);
  R_xlen_t row = 0;
  for (const rcp_file *file = table->files; file < table->files + table->n_files; file++) {
    for (size_t i = 0; i < file->problems.n; i++, row++) {
      const rcp_problem *problem = &file->problems.at[i];
      runs[row] = file->first_run + problem->run + 1;
      lines[row] = line_or_na(problem->line);
      SET_STRING_ELT(types, row, Rf_mkChar(type_names[problem->type]));
      SET_STRING_ELT(causes, row, rcp_string(strings, problem->cause));
      SET_STRING_ELT(texts, row, rcp_string(strings, problem->excerpt));
    }
  }
  UNPROTECT(1);
  return problems;
}

static void store_cell(SEXP vector, R_xlen_t row, rcp_cell cell, rcp_strings *strings) {
  bool is_known = rcp_is_known(cell);
  if (TYPEOF(vector) == REALSXP) {
    REAL(vector)[row] = cell.number;
  } else if (TYPEOF(vector) == STRSXP) {
    SET_STRING_ELT(vector, row, rcp_string(strings, is_known ? (rcp_text)cell.number : 0));
  } else {
    INTEGER(vector)[row] = is_known ? (int)cell.number : NA_INTEGER;
  }
}

static SEXP side_column(const rcp_table *table, rcp_side_table side, int column, size_t n_rows,
                        rcp_strings *strings) {
  const rcp_schema *schema = &rcp_side_schemas[side];
  const rcp_column_spec *spec = &schema->columns[column];
  SEXP vector = PROTECT(Rf_allocVector(rcp_vector_type(spec->type), (R_xlen_t)n_rows));
  R_xlen_t row = 0;
  for (const rcp_file *file = table->files; file < table->files + table->n_files; file++) {
    for (size_t i = (size_t)column; i < file->side_tables[side].n; i += (size_t)schema->n_columns) {
      rcp_cell cell = file->side_tables[side].at[i];
      if (column == RCP_RUN_COLUMN) cell.number += file->first_run + 1;
      if (spec->type == RCP_INT64 && !rcp_is_known(cell)) cell.bits = RCP_NA_INT64;
      store_cell(vector, row++, cell, strings);
    }
  }
  rcp_set_class(vector, spec->type, spec->levels);
  UNPROTECT(1);
  return vector;
}

static SEXP list_side_table(const rcp_table *table, rcp_side_table side, rcp_strings *strings) {
  const rcp_schema *schema = &rcp_side_schemas[side];
  size_t n_cells = 0;
  for (size_t i = 0; i < table->n_files; i++) n_cells += table->files[i].side_tables[side].n;
  if (!n_cells) return R_NilValue;
  SEXP columns = PROTECT(Rf_allocVector(VECSXP, schema->n_columns));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, schema->n_columns));
  for (int i = 0; i < schema->n_columns; i++) {
    SET_VECTOR_ELT(columns, i,
                   side_column(table, side, i, n_cells / (size_t)schema->n_columns, strings));
    SET_STRING_ELT(names, i, Rf_mkChar(schema->columns[i].name));
    R_CheckUserInterrupt();
  }
  Rf_setAttrib(columns, R_NamesSymbol, names);
  UNPROTECT(2);
  return columns;
}

SEXP rcp_list_side_tables(const rcp_table *table, rcp_strings *strings) {
  const char *names[RCP_N_SIDE_TABLES + 1] = {[RCP_N_SIDE_TABLES] = ""};
  for (int side = 0; side < RCP_N_SIDE_TABLES; side++) names[side] = rcp_side_schemas[side].name;
  SEXP tables = PROTECT(Rf_mkNamed(VECSXP, names));
  for (rcp_side_table side = 0; side < RCP_N_SIDE_TABLES; side++) {
    SET_VECTOR_ELT(tables, side, list_side_table(table, side, strings));
  }
  UNPROTECT(1);
  return tables;
}

SEXP rcp_row_counts(const rcp_table *table) {
  SEXP counts = Rf_allocVector(INTSXP, table->n_runs);
  for (int run = 0; run < table->n_runs; run++) INTEGER(counts)[run] = 0;
  for (size_t i = 0; i < table->segments.n; i++) {
    INTEGER(counts)[table->segments.at[i].table_run] += (int)table->segments.at[i].n_rows;
  }
  return counts;
}

SEXP rcp_list_unread(const rcp_table *table) {
  const rcp_segment *all = table->segments.at;
  size_t count = 0;
  for (size_t i = 0; i < table->segments.n; i++) count += all[i].n_unread > 0;
  SEXP unread = PROTECT(RCP_NEW_LIST("run", "kind", "after", "count"));
  int *runs = rcp_set_integers(unread, "run", count);
  SEXP kinds = rcp_set_vector(unread, "kind", STRSXP, count);
  double *after = rcp_set_doubles(unread, "after", count);
  double *counts = rcp_set_doubles(unread, "count", count);
  for (size_t i = 0, row = 0, first_of_run = 0; i < table->segments.n; i++) {
    if (i > 0 && all[i].table_run != all[i - 1].table_run) first_of_run = all[i].first_row;
    if (!all[i].n_unread) continue;
    runs[row] = all[i].table_run + 1;
    SET_STRING_ELT(kinds, (R_xlen_t)row, Rf_mkChar(rcp_kinds[all[i].unread_kind].name));
    after[row] = (double)(all[i].first_row - first_of_run);
    counts[row++] = (double)all[i].n_unread;
  }
  UNPROTECT(1);
  return unread;
}
