#include "analysis/joins.h"

#include <stdlib.h>

#include "base/pages.h"

static void store_number(const rcp_column *column, size_t row, rcp_cell cell) {
  if (rcp_type_size(column->type) == sizeof cell) {
    ((rcp_cell *)column->data)[row] = cell;
  } else {
    ((int32_t *)column->data)[row] = isnan(cell.number) ? RCP_NA_INTEGER : (int32_t)cell.number;
  }
}

/* A column that turned out to be the same throughout still has its memory, untouched. */
static bool begin_storing(rcp_column *column, size_t n_rows, rcp_worker *worker) {
  if (!column->data) {
    column->data = calloc(n_rows, rcp_type_size(column->type));
    if (!column->data) return false;
    column->owns_data = true;
  }
  if (!rcp_supply_all_pages(worker, column->data, n_rows * rcp_type_size(column->type)))
    return false;
  rcp_cell value = column->storage == RCP_ABSENT ? RCP_NA : column->constant;
  for (size_t row = 0; column->type != RCP_TEXT && row < n_rows; row++) {
    store_number(column, row, value);
  }
  column->storage = RCP_STORED;
  return true;
}

void *rcp_writable(const rcp_records *records, int column) {
  rcp_column *to = &records->table->columns.at[column];
  bool is_stored =
      to->storage == RCP_STORED || begin_storing(to, records->table->n_rows, records->worker);
  if (!rcp_allocated(records->worker, is_stored)) return NULL;
  if (!to->has_value) to->has_value = true;
  to->is_derived = true; /* R may have taken its texts already, and must take them again */
  return to->data;
}

void rcp_put_text(const rcp_records *records, int column, size_t row, rcp_text text) {
  rcp_text *texts = text ? rcp_writable(records, column) : NULL;
  if (texts) texts[row] = text;
}

void rcp_put_number(const rcp_records *records, int column, size_t row, double number) {
  if (isnan(number) || !rcp_writable(records, column)) return;
  store_number(&records->table->columns.at[column], row, rcp_number_cell(number));
}

/* CUPTI gives the id 0 to work that no call launched. */
static int64_t key_of(double id) { return fabs(id) < 0x1p63 ? (int64_t)id : 0; }

static int64_t call_key(const rcp_records *records, size_t row) {
  return rcp_kind_of(records, row) == RCP_KIND_API ? key_of(rcp_at(records->correlation, row)) : 0;
}

/* Ids mostly count up with few gaps, and an array of them is a tenth the size of a map. */
static void make_array(const rcp_records *records, rcp_call_index *calls) {
  enum { MAX_IDS_PER_CALL = 8 };
  int64_t least = INT64_MAX, most = INT64_MIN;
  size_t n_calls = 0;
  for (size_t row = records->first; row < records->past; row++) {
    int64_t id = call_key(records, row);
    if (!id) continue;
    n_calls++;
    if (id < least) least = id;
    if (id > most) most = id;
  }
  uint64_t span = (uint64_t)most - (uint64_t)least;
  if (span / MAX_IDS_PER_CALL >= n_calls) return;
  calls->rows = calloc(span + 1, sizeof *calls->rows);
  if (!rcp_allocated(records->worker, calls->rows)) return;
  calls->first_id = (uint64_t)least;
  calls->n_ids = span + 1;
}

rcp_call_index rcp_index_calls(const rcp_records *records) {
  rcp_call_index calls = {0};
  if (!records->n_calls) return calls;
  make_array(records, &calls);
  for (size_t row = records->first; row < records->past; row++) {
    int64_t id = call_key(records, row);
    if (id && calls.rows) {
      calls.rows[(uint64_t)id - calls.first_id] = (uint32_t)row + 1;
    } else if (id) {
      rcp_allocated(records->worker, rcp_map_put(&calls.map, id, (uint32_t)row + 1));
    }
  }
  return calls;
}

size_t rcp_find_call(const rcp_call_index *calls, double id) {
  if (!calls->rows) return (size_t)rcp_map_get(&calls->map, key_of(id)) - 1;
  uint64_t place = (uint64_t)key_of(id) - calls->first_id;
  return place < calls->n_ids ? (size_t)calls->rows[place] - 1 : RCP_NO_ROW;
}

void rcp_free_call_index(rcp_call_index *calls) {
  free(calls->rows);
  rcp_map_free(&calls->map);
}

bool rcp_find_launchers(rcp_records *records) {
  if (records->launchers) return true;
  records->launchers = calloc(records->past - records->first + 1, sizeof *records->launchers);
  if (!rcp_allocated(records->worker, records->launchers)) return false;
  rcp_call_index calls = rcp_index_calls(records);
  for (size_t row = records->first; (calls.rows || calls.map.size) && row < records->past; row++) {
    if (!rcp_kinds[rcp_kind_of(records, row)].on_stream) continue;
    size_t call = rcp_find_call(&calls, rcp_at(records->correlation, row));
    records->launchers[row - records->first] = (uint32_t)(call + 1);
  }
  rcp_free_call_index(&calls);
  return true;
}

void rcp_pass_to_launched(rcp_records *records, int column) {
  rcp_text *texts = records->table->columns.at[column].data;
  if (!texts || !rcp_find_launchers(records)) return;
  for (size_t row = records->first; row < records->past; row++) {
    size_t call = rcp_launcher_of(records, row);
    if (call != RCP_NO_ROW && texts[call]) texts[row] = texts[call];
  }
}
