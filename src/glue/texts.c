#include "glue/texts.h"

#include <stdlib.h>

#include "base/pages.h"
#include "glue/lazy_vector.h"
#include "glue/packed_strings.h"

SEXP rcp_string_of(rcp_strings *strings, rcp_span text) {
  SEXP string = Rf_mkCharLenCE(text.at, (int)rcp_length(text), CE_UTF8);
  strings->has_non_ascii |= Rf_getCharCE(string) == CE_UTF8; /* R leaves ASCII unmarked */
  return string;
}

static SEXP make_string(rcp_strings *strings, rcp_text text) {
  rcp_pool *pool = strings->table->pool;
  /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
  if (!rcp_allocated(pool->workers, RCP_RESERVE(strings->made, (size_t)text + 1))) return NA_STRING;
  while (strings->made.n <= text) strings->made.at[strings->made.n++] = NULL;
  return strings->made.at[text] =
             text ? rcp_string_of(strings, rcp_text_span(pool, text)) : NA_STRING;
}

static inline SEXP find_string(rcp_strings *strings, rcp_text text) {
  SEXP known = text < strings->made.n ? strings->made.at[text] : NULL;
  return known ? known : make_string(strings, text);
}

SEXP rcp_string(rcp_strings *strings, rcp_text text) { return find_string(strings, text); }

/* Rows move up in the table when damaged lines are dropped, but `to` is their final place. */
static void convert(rcp_strings *strings, size_t column, size_t from, size_t to, size_t n_rows) {
  const rcp_table *table = strings->table;
  SEXP vector = VECTOR_ELT(strings->vectors, (R_xlen_t)column);
  if (vector == R_NilValue) {
    vector = Rf_allocVector(STRSXP, (R_xlen_t)table->n_rows);
    SET_VECTOR_ELT(strings->vectors, (R_xlen_t)column, vector);
    for (size_t i = 0; i < to; i++) SET_STRING_ELT(vector, (R_xlen_t)i, NA_STRING);
    R_CheckUserInterrupt(); /* R has just written to every page of the vector */
  }
  const rcp_text *texts = (const rcp_text *)table->columns.at[column].data + from;
  for (size_t i = 0; i < n_rows; i++) {
    SET_STRING_ELT(vector, (R_xlen_t)(to + i), find_string(strings, texts[i]));
  }
}

static bool has_strings(const rcp_column *column) {
  return column->type == RCP_TEXT && !column->internal && column->has_value;
}

void rcp_strings_catch_up(rcp_strings *strings) {
  const rcp_table *table = strings->table;
  for (; strings->n_segments < table->segments.n; strings->n_segments++) {
    const rcp_segment *segment = &table->segments.at[strings->n_segments];
    if (!atomic_load_explicit(&segment->is_filled, memory_order_acquire)) return;
    for (size_t i = 0; i < table->columns.n; i++) {
      const rcp_column *column = &table->columns.at[i];
      if (column->is_derived || column->hardly_repeats || !has_strings(column)) continue;
      convert(strings, i, segment->first_row, strings->n_rows, segment->n_rows);
    }
    strings->n_rows += segment->n_rows;
    R_CheckUserInterrupt();
  }
}

/* A derived column is done when no thread has other work, and many are never looked at. So R gets
   each distinct string, and the rows stay codes until it asks for more than one at a time. */
static void convert_lazily(rcp_strings *strings, size_t column) {
  const rcp_table *table = strings->table;
  const rcp_text *texts = table->columns.at[column].data;
  SEXP codes = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)table->n_rows));
  size_t size = table->n_rows * sizeof *texts;
  if (!rcp_supply_all_pages(table->pool->workers, INTEGER(codes), size)) {
    UNPROTECT(1);
    return;
  }
  memcpy(INTEGER(codes), texts, size);
  rcp_text last = 0;
  for (size_t i = 0; i < table->n_rows; i++) last = texts[i] > last ? texts[i] : last;
  SEXP distinct = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)last + 1));
  const SEXP *made = STRING_PTR_RO(distinct);
  for (size_t i = 0; i < table->n_rows; i++) {
    if (made[texts[i]] != R_BlankString) continue;
    SET_STRING_ELT(distinct, texts[i], find_string(strings, texts[i]));
  }
  /* A vector that is replaced may have been all that kept some of the strings alive. */
  if (VECTOR_ELT(strings->vectors, (R_xlen_t)column) != R_NilValue) strings->made.n = 0;
  SET_VECTOR_ELT(strings->vectors, (R_xlen_t)column,
                 rcp_lazy_strings(distinct, codes, (R_xlen_t)table->n_rows));
  UNPROTECT(2);
}

static bool is_ascii(const unsigned char *bytes, size_t size) {
  uint64_t bits = 0;
  for (; size >= 8; size -= 8) bits |= rcp_load_eight((const char *)bytes + size - 8);
  while (size) bits |= bytes[--size];
  return !(bits & RCP_EACH_BYTE(0x80));
}

static void pack(rcp_strings *strings, size_t column) {
  const rcp_table *table = strings->table;
  const rcp_text *texts = table->columns.at[column].data;
  SEXP offsets = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)table->n_rows + 1));
  double *offset = REAL(offsets);
  size_t size = 0;
  for (size_t i = 0; i < table->n_rows; i++) {
    offset[i] = (double)size;
    size += rcp_length(rcp_text_span(table->pool, texts[i]));
  }
  offset[table->n_rows] = (double)size;
  SEXP bytes = PROTECT(Rf_allocVector(RAWSXP, (R_xlen_t)size));
  unsigned char *to = RAW(bytes);
  if (!rcp_supply_all_pages(table->pool->workers, to, size)) {
    UNPROTECT(2);
    return;
  }
  for (size_t i = 0; i < table->n_rows; i++) {
    rcp_span text = rcp_text_span(table->pool, texts[i]);
    memcpy(to + (size_t)offset[i], text.at, rcp_length(text));
  }
  strings->has_non_ascii |= !is_ascii(to, size);
  SET_VECTOR_ELT(strings->vectors, (R_xlen_t)column, rcp_packed_strings(bytes, offsets));
  UNPROTECT(2);
}

void rcp_strings_finish(rcp_strings *strings) {
  const rcp_table *table = strings->table;
  rcp_strings_catch_up(strings);
  for (size_t i = 0; i < table->columns.n; i++) {
    if (!has_strings(&table->columns.at[i]) || rcp_halted(table->pool->workers)) continue;
    if (table->columns.at[i].is_derived) convert_lazily(strings, i);
    if (table->columns.at[i].hardly_repeats) pack(strings, i);
  }
}

void rcp_strings_free(rcp_strings *strings) { free(strings->made.at); }
