#include "glue/frame.h"

#include "base/pages.h"
#include "glue/lazy_vector.h"
#include "glue/lists.h"

SEXPTYPE rcp_vector_type(rcp_type type) {
  static const SEXPTYPE types[] = {
      [RCP_DOUBLE] = REALSXP, [RCP_COUNTER] = REALSXP, [RCP_INT64] = REALSXP,
      [RCP_INTEGER] = INTSXP, [RCP_LOGICAL] = LGLSXP,  [RCP_TEXT] = STRSXP};
  return types[type];
}

/* The vector is garbage at once and is never touched, so it takes no real memory. The limit on the
   number of objects goes by those in use, with as many again to spare, so a list stands in for
   strings. */
static SEXP allocate_stand_ins(void *data) {
  enum { MAX_STAND_INS = 1 << 18 };
  const rcp_demand *demand = data;
  uint64_t n_stand_ins = demand->n_texts / 2;
  PROTECT(Rf_allocList(n_stand_ins < MAX_STAND_INS ? (int)n_stand_ins : MAX_STAND_INS));
  Rf_allocVector(RAWSXP, (R_xlen_t)demand->n_bytes);
  UNPROTECT(1);
  return R_NilValue;
}

/* R raises its heap's limits a little at a time, with a full collection at each step, which would
   take longer than the parsing. One request for the whole size raises them once. The demand may be
   a guess that is far too high, so a refusal is no error. */
void rcp_make_room(rcp_demand demand, uint64_t *room) {
  enum { WORTH_ASKING = 1 << 24 };
  if (demand.n_bytes <= *room || demand.n_bytes < WORTH_ASKING) return;
  *room = demand.n_bytes;
  R_tryCatchError(allocate_stand_ins, &demand, NULL, NULL);
}

static uint64_t planned_size(const rcp_table *table) {
  uint64_t row_size = 0;
  for (size_t i = 0; i < table->columns.n; i++) {
    const rcp_column *column = &table->columns.at[i];
    if (column->storage != RCP_STORED || column->internal) continue;
    row_size += column->type == RCP_TEXT && !column->is_derived ? sizeof(SEXP)
                                                                : rcp_type_size(column->type);
  }
  return row_size * table->n_rows;
}

SEXP rcp_allocate_columns(rcp_table *table, uint64_t room) {
  rcp_make_room((rcp_demand){.n_bytes = planned_size(table)}, &room);
  SEXP vectors = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)table->columns.n));
  for (size_t i = 0; i < table->columns.n; i++) {
    rcp_column *column = &table->columns.at[i];
    if (!rcp_needs_memory(column)) continue;
    SEXP vector = Rf_allocVector(rcp_vector_type(column->type), (R_xlen_t)table->n_rows);
    SET_VECTOR_ELT(vectors, (R_xlen_t)i, vector);
    column->data = rcp_data_of(vector);
  }
  UNPROTECT(1);
  return vectors;
}

/* A counter gets the narrowest type that holds its values. */
static SEXPTYPE shown_type(const rcp_column *column) {
  if (column->type != RCP_COUNTER || column->needs_double) return rcp_vector_type(column->type);
  return column->has_value ? INTSXP : LGLSXP;
}

static SEXP constant_column(const rcp_column *column, R_xlen_t n_rows) {
  rcp_cell value = column->constant;
  if (column->type == RCP_INT64 && !rcp_is_known(value)) value.bits = RCP_NA_INT64;
  return rcp_lazy_vector(shown_type(column), Rf_ScalarReal(value.number), n_rows);
}

void rcp_set_class(SEXP vector, rcp_type type, const char *const *names) {
  if (type == RCP_INT64) {
    Rf_classgets(vector, PROTECT(Rf_mkString("integer64")));
    UNPROTECT(1);
  }
  if (!names) return;
  R_xlen_t n_levels = 0;
  while (names[n_levels]) n_levels++;
  SEXP levels = PROTECT(Rf_allocVector(STRSXP, n_levels));
  for (R_xlen_t i = 0; i < n_levels; i++) SET_STRING_ELT(levels, i, Rf_mkChar(names[i]));
  Rf_setAttrib(vector, R_LevelsSymbol, levels);
  Rf_classgets(vector, PROTECT(Rf_mkString("factor")));
  UNPROTECT(2);
}

static SEXP finish_column(const rcp_table *table, R_xlen_t i, SEXP allocated) {
  const rcp_column *column = &table->columns.at[i];
  R_xlen_t n_rows = (R_xlen_t)table->n_rows;
  SEXP vector = VECTOR_ELT(allocated, column->storage == RCP_ALIAS ? column->original : i);
  if (column->type == RCP_TEXT) {
    return Rf_isNull(vector) ? rcp_lazy_vector(STRSXP, Rf_ScalarString(NA_STRING), n_rows) : vector;
  }
  if (column->storage == RCP_SAME_THROUGHOUT) return constant_column(column, n_rows);
  /* data.table writes to a column in place, so R never gets a vector that two columns share. */
  bool is_shared = column->storage == RCP_ALIAS || column->has_alias;
  if (!is_shared && shown_type(column) == rcp_vector_type(column->type)) return vector;
  return rcp_lazy_vector(shown_type(column), vector, n_rows);
}

static bool is_shown(const rcp_column *column) {
  return column->storage != RCP_ABSENT && !column->internal;
}

/* A column that the analysis has added is in the table's own memory. */
static SEXP copy_numbers(const rcp_table *table, const rcp_column *column) {
  SEXP vector = PROTECT(Rf_allocVector(rcp_vector_type(column->type), (R_xlen_t)table->n_rows));
  void *to = rcp_data_of(vector);
  size_t size = table->n_rows * rcp_type_size(column->type);
  if (rcp_supply_all_pages(table->pool->workers, to, size)) memcpy(to, column->data, size);
  UNPROTECT(1);
  return vector;
}

SEXP rcp_finish_columns(rcp_strings *strings) {
  const rcp_table *table = strings->table;
  SEXP allocated = strings->vectors;
  rcp_strings_finish(strings);
  R_xlen_t n_shown = 0, n_rows = (R_xlen_t)table->n_rows;
  for (R_xlen_t i = 0; i < XLENGTH(allocated); i++) {
    const rcp_column *column = &table->columns.at[i];
    n_shown += is_shown(column);
    if (column->storage != RCP_STORED) continue;
    if (rcp_halted(table->pool->workers)) return R_NilValue;
    if (rcp_needs_memory(column) && column->owns_data) {
      SET_VECTOR_ELT(allocated, i, copy_numbers(table, column));
    }
    SEXP vector = VECTOR_ELT(allocated, i);
    if (Rf_xlength(vector) > n_rows) SET_VECTOR_ELT(allocated, i, Rf_xlengthgets(vector, n_rows));
  }
  SEXP columns = PROTECT(Rf_allocVector(VECSXP, n_shown));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, n_shown));
  for (R_xlen_t i = 0, shown = 0; i < XLENGTH(allocated); i++) {
    if (!is_shown(&table->columns.at[i])) continue;
    SET_VECTOR_ELT(columns, shown, finish_column(table, i, allocated));
    const rcp_column *column = &table->columns.at[i];
    rcp_set_class(VECTOR_ELT(columns, shown), column->type, column->levels);
    SET_STRING_ELT(names, shown++,
                   rcp_string_of(strings, rcp_dictionary_get(&table->names, (size_t)i)));
  }
  Rf_setAttrib(columns, R_NamesSymbol, names);
  UNPROTECT(2);
  return columns;
}
