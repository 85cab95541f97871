/* One run's rows, as the checks and the joins see them. */
#ifndef RCP_ANALYSIS_RECORDS_H
#define RCP_ANALYSIS_RECORDS_H

#include "model/event_columns.h"
#include "table/table.h"

/* A numeric column. One that is absent or the same throughout has a single cell, and no mask. */
typedef struct {
  const void *cells;
  size_t mask;
  bool has_integers;
} rcp_numbers;

static inline double rcp_at(rcp_numbers column, size_t row) {
  if (!column.has_integers) return ((const double *)column.cells)[row & column.mask];
  int32_t value = ((const int32_t *)column.cells)[row];
  return value == RCP_NA_INTEGER ? NAN : (double)value;
}

/* Positions among the cells of a side table. */
typedef struct {
  size_t first, past;
} rcp_cell_bounds;

typedef struct {
  rcp_table *table;
  rcp_worker *worker;
  rcp_file *file;
  int run; /* in its file */
  size_t first, past;
  double session; /* how long the profiler says that it recorded, from `start` 0, or NaN */
  rcp_numbers kind, start, gputime, cputime, device, stream, context, thread, correlation;
  size_t n_work, n_calls, n_ranges;
  size_t n_impossible;
  uint32_t *launchers;         /* see joins.h */
  rcp_cell_bounds allocations; /* around its records of memory */
} rcp_records;

/* A linear pass that changes nothing, and so is safe on any thread. Nearly every run gives false,
   and then needs neither the check behind it nor that check's sorting. */
typedef bool rcp_screen(const rcp_records *records);

/* The rows from those of `segment` up to row `past`. The caller frees `launchers`. */
rcp_records rcp_records_of(rcp_table *table, const rcp_segment *segment, size_t past);

/* Valid until the column is first written to. */
rcp_numbers rcp_numbers_of(const rcp_records *records, int column);

static inline rcp_text rcp_text_at(const rcp_records *records, int column, size_t row) {
  const rcp_text *texts = records->table->columns.at[column].data;
  return texts ? texts[row] : 0;
}

/* Empty for NA. */
static inline rcp_span rcp_span_at(const rcp_records *records, int column, size_t row) {
  return rcp_text_span(records->worker->pool, rcp_text_at(records, column, row));
}

static inline rcp_kind rcp_kind_of(const rcp_records *records, size_t row) {
  if (records->kind.has_integers) {
    int32_t kind = ((const int32_t *)records->kind.cells)[row];
    return kind == RCP_NA_INTEGER ? RCP_NO_KIND : (rcp_kind)kind;
  }
  double kind = rcp_at(records->kind, row);
  return isnan(kind) ? RCP_NO_KIND : (rcp_kind)kind;
}

/* A row without a length ends where it starts. */
static inline double rcp_end_of(const rcp_records *records, size_t row, rcp_kind kind) {
  double length = rcp_at(rcp_is_on_gpu(kind) ? records->gputime : records->cputime, row);
  return rcp_at(records->start, row) + (length > 0 ? length : 0);
}

/* A small number is all in a double's upper bits. */
static inline uint64_t rcp_mix_in(uint64_t key, double number) {
  return (key + __builtin_bswap64((uint64_t)rcp_number_cell(number).bits)) * 0x9E3779B97F4A7C15;
}

static inline uint64_t rcp_stream_key(const rcp_records *records, size_t row) {
  uint64_t key = rcp_mix_in(0, rcp_at(records->device, row));
  key = rcp_mix_in(key, rcp_at(records->context, row));
  return rcp_mix_in(key, rcp_at(records->stream, row));
}

/* Numbers the streams of a run from 0, in the order of their first rows. `streams` starts empty.
   Without memory it halts the pool, and the number is void. */
size_t rcp_stream_of(rcp_map *streams, const rcp_records *records, size_t row);

/* Makes a time of the row unknown. `column` is its start, its `gputime` or its `cputime`. */
void rcp_forget_time(rcp_records *records, int column, size_t row);

/* Takes a row's length out of the totals, and lists it as a problem. `fault` completes a sentence
   that starts with the row's name. */
void rcp_reject_length(rcp_records *records, size_t row, const char *fault);

/* Counts the rejected rows that were too many to list. */
void rcp_count_unlisted(const rcp_records *records);

/* Makes the run partial. */
void rcp_report_loss(const rcp_records *records, const char *format, ...) RCP_PRINTF(2, 3);

/* For a long loop over rows, which asks only now and then. */
static inline bool rcp_halted_at(const rcp_records *records, size_t row) {
  enum { ROWS_PER_POLL = 1 << 16 };
  return (row + 1) % ROWS_PER_POLL == 0 && rcp_halted(records->worker);
}

#endif
