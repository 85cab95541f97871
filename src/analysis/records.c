#include "analysis/records.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_LISTED = 100, MAX_NAME = 200 };

rcp_numbers rcp_numbers_of(const rcp_records *records, int column) {
  static const double unknown = NAN;
  const rcp_column *from = &records->table->columns.at[column];
  if (from->storage == RCP_ABSENT) return (rcp_numbers){.cells = &unknown};
  if (from->storage == RCP_SAME_THROUGHOUT) return (rcp_numbers){.cells = &from->constant};
  return (rcp_numbers){from->data, SIZE_MAX, rcp_type_size(from->type) == sizeof(int32_t)};
}

static void find_times(rcp_records *records) {
  records->start = rcp_numbers_of(records, RCP_START);
  records->gputime = rcp_numbers_of(records, RCP_GPUTIME);
  records->cputime = rcp_numbers_of(records, RCP_CPUTIME);
}

static void count_kinds(rcp_records *records) {
  size_t n_work = 0, n_calls = 0, n_ranges = 0;
  for (size_t row = records->first; row < records->past; row++) {
    rcp_kind kind = rcp_kind_of(records, row);
    n_work += rcp_is_on_gpu(kind);
    n_calls += kind == RCP_KIND_API;
    n_ranges += rcp_kinds[kind].nests;
  }
  records->n_work = n_work;
  records->n_calls = n_calls;
  records->n_ranges = n_ranges;
}

rcp_records rcp_records_of(rcp_table *table, const rcp_segment *segment, size_t past) {
  rcp_records records = {.table = table,
                         .worker = table->pool->workers,
                         .file = segment->file,
                         .run = segment->run,
                         .first = segment->first_row,
                         .past = past,
                         .session = NAN};
  records.kind = rcp_numbers_of(&records, RCP_KIND);
  records.device = rcp_numbers_of(&records, RCP_DEVICE);
  records.stream = rcp_numbers_of(&records, RCP_STREAM);
  records.context = rcp_numbers_of(&records, RCP_CONTEXT);
  records.thread = rcp_numbers_of(&records, RCP_THREAD);
  records.correlation = rcp_numbers_of(&records, RCP_CORRELATION);
  find_times(&records);
  count_kinds(&records);
  return records;
}

/* A column that turned out to be the same throughout still has its memory, untouched. */
void rcp_forget_time(rcp_records *records, int column, size_t row) {
  rcp_column *times = &records->table->columns.at[column];
  rcp_cell *cells = times->data;
  if (!cells) return;
  if (times->storage == RCP_SAME_THROUGHOUT) {
    for (size_t i = 0; i < records->table->n_rows; i++) cells[i] = times->constant;
    times->storage = RCP_STORED;
    find_times(records);
  }
  cells[row] = RCP_NA;
}

void rcp_report_loss(const rcp_records *records, const char *format, ...) {
  char cause[MAX_NAME + 200];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  rcp_push_problem(&records->file->problems, records->worker, records->run, RCP_LOSS, NULL,
                   rcp_span_of(cause));
}

void rcp_reject_length(rcp_records *records, size_t row, const char *fault) {
  bool on_gpu = rcp_is_on_gpu(rcp_kind_of(records, row));
  rcp_forget_time(records, on_gpu ? RCP_GPUTIME : RCP_CPUTIME, row);
  if (++records->n_impossible > MAX_LISTED) return;
  rcp_span name = rcp_span_at(records, RCP_METHOD, row);
  if (rcp_is_empty(name)) name = rcp_span_of("NA");
  int length = rcp_length(name) < MAX_NAME ? (int)rcp_length(name) : MAX_NAME;
  rcp_report_loss(records, "`%.*s` %s, so its time is left out.", length, name.at, fault);
}

void rcp_count_unlisted(const rcp_records *records) {
  if (records->n_impossible <= MAX_LISTED) return;
  rcp_report_loss(records, "Further events whose times are impossible: %zu.",
                  records->n_impossible - MAX_LISTED);
}

size_t rcp_stream_of(rcp_map *streams, const rcp_records *records, size_t row) {
  int64_t key = (int64_t)rcp_stream_key(records, row);
  uint32_t number = rcp_map_get(streams, key);
  if (number) return number - 1;
  number = (uint32_t)streams->size + 1;
  rcp_allocated(records->worker, rcp_map_put(streams, key, number));
  return number - 1;
}
