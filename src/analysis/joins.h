/* What the joins share: the columns that they write, and the call behind each row on a stream. */
#ifndef RCP_ANALYSIS_JOINS_H
#define RCP_ANALYSIS_JOINS_H

#include "analysis/records.h"
#include "base/map.h"

#define RCP_NO_ROW SIZE_MAX

/* The cells of a column, which is created if need be. NULL only if the pool has halted. */
void *rcp_writable(const rcp_records *records, int column);

/* These two pass over an unknown value, so that a column comes into being with its first. */
void rcp_put_text(const rcp_records *records, int column, size_t row, rcp_text text);
void rcp_put_number(const rcp_records *records, int column, size_t row, double number);

/* A run's calls by their correlation ids. Rows count from 1, and are in the array or in the map. */
typedef struct {
  uint32_t *rows;
  uint64_t first_id, n_ids;
  rcp_map map;
} rcp_call_index;

rcp_call_index rcp_index_calls(const rcp_records *records);
void rcp_free_call_index(rcp_call_index *calls);

/* The row of a call, or RCP_NO_ROW. */
size_t rcp_find_call(const rcp_call_index *calls, double id);

/* Readies rcp_launcher_of(), once for a run. False without memory. */
bool rcp_find_launchers(rcp_records *records);

/* The call that has the correlation id of a row on a stream, or RCP_NO_ROW. */
static inline size_t rcp_launcher_of(const rcp_records *records, size_t row) {
  return (size_t)records->launchers[row - records->first] - 1;
}

/* Gives each row on a stream the text of its call, where that has one. */
void rcp_pass_to_launched(rcp_records *records, int column);

#endif
