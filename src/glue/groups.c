/* Feeds R's columns to analysis/groups.h in blocks, so that a compact ALTREP column stays compact.
 */
#include "analysis/groups.h"

#include <string.h>

#include "base/hash.h"
#include "glue/lists.h"
#include "glue/summary.h"

enum { BLOCK = 1024 };

static size_t block_rows(R_xlen_t from, R_xlen_t total) {
  return (size_t)(total - from < BLOCK ? total - from : BLOCK);
}

/* A block of a double or integer column, in place or in `buffer`. A NULL column is all NA. */
static const double *read_numbers(SEXP column, R_xlen_t from, size_t rows, double *buffer) {
  if (TYPEOF(column) == REALSXP) {
    const double *values = REAL_OR_NULL(column);
    if (values) return values + from;
    REAL_GET_REGION(column, from, (R_xlen_t)rows, buffer);
  } else if (TYPEOF(column) == INTSXP) {
    int values[BLOCK];
    INTEGER_GET_REGION(column, from, (R_xlen_t)rows, values);
    for (size_t i = 0; i < rows; i++) buffer[i] = values[i] == NA_INTEGER ? NA_REAL : values[i];
  } else {
    for (size_t i = 0; i < rows; i++) buffer[i] = NA_REAL;
  }
  return buffer;
}

/* ---- Numbering the groups ---- */

static void read_double_keys(SEXP column, R_xlen_t from, size_t rows, uint64_t *keys) {
  double buffer[BLOCK];
  const double *values = read_numbers(column, from, rows, buffer);
  memcpy(keys, values, rows * sizeof *keys);
  if (Rf_inherits(column, "integer64")) return;
  /* Zero and NA each have more than one pattern of bits. */
  for (size_t i = 0; i < rows; i++) {
    if (values[i] == 0) keys[i] = 0;
    if (ISNAN(values[i])) keys[i] = UINT64_MAX;
  }
}

static void read_integer_keys(SEXP column, R_xlen_t from, size_t rows, uint64_t *restrict keys) {
  int buffer[BLOCK];
  const int *values = DATAPTR_OR_NULL(column);
  if (values && rows == BLOCK) {
    values += from;
  } else {
    memset(buffer + rows, 0, (BLOCK - rows) * sizeof *buffer);
    (TYPEOF(column) == LGLSXP ? LOGICAL_GET_REGION : INTEGER_GET_REGION)(column, from,
                                                                         (R_xlen_t)rows, buffer);
    values = buffer;
  }
  for (size_t i = 0; i < BLOCK; i++) keys[i] = (uint32_t)values[i]; /* a fixed count vectorises */
}

static void read_keys(SEXP column, R_xlen_t from, size_t rows, uint64_t keys[BLOCK]) {
  if (TYPEOF(column) == REALSXP) {
    read_double_keys(column, from, rows, keys);
  } else if (TYPEOF(column) == STRSXP) {
    /* R keeps one copy of each string, so its address is its key while the vector holds it. */
    const SEXP *strings = STRING_PTR_RO(column) + from;
    for (size_t i = 0; i < rows; i++) keys[i] = (uintptr_t)strings[i];
  } else {
    read_integer_keys(column, from, rows, keys);
  }
}

/* Most columns split no group, and finding that out is cheaper than hashing them. */
static bool splits_any(SEXP column, const int *groups, int count) {
  const void *scope = vmaxget();
  rcp_first_keys first = {.keys = (uint64_t *)R_alloc((size_t)count, sizeof *first.keys)};
  bool follows = true;
  for (R_xlen_t from = 0, total = XLENGTH(column); follows && from < total; from += BLOCK) {
    uint64_t keys[BLOCK];
    size_t rows = block_rows(from, total);
    read_keys(column, from, rows, keys);
    follows = rcp_keys_follow_groups(&first, keys, groups + from, rows);
  }
  vmaxset(scope);
  return !follows;
}

static bool split_by(rcp_splitter *splitter, SEXP column, int *groups) {
  rcp_splitter_reset(splitter);
  for (R_xlen_t from = 0, total = XLENGTH(column); from < total; from += BLOCK) {
    uint64_t keys[BLOCK];
    size_t rows = block_rows(from, total);
    read_keys(column, from, rows, keys);
    if (!rcp_split_groups(splitter, keys, groups + from, rows)) return false;
  }
  return true;
}

static SEXP first_rows(const int *groups, int count) {
  SEXP first = Rf_allocVector(INTSXP, count);
  for (int row = 0, found = 0; found < count; row++) {
    if (groups[row] > found) INTEGER(first)[found++] = row + 1;
  }
  return first;
}

typedef struct {
  SEXP columns;
  rcp_splitter splitter;
} grouping;

static SEXP group_rows(void *data) {
  grouping *job = data;
  R_xlen_t rows = XLENGTH(VECTOR_ELT(job->columns, 0));
  SEXP result = PROTECT(RCP_NEW_LIST("id", "first"));
  int *groups = rcp_set_integers(result, "id", (size_t)rows);
  for (R_xlen_t row = 0; row < rows; row++) groups[row] = 1;
  int count = rows > 0;
  bool ok = true;
  for (R_xlen_t i = 0; ok && i < XLENGTH(job->columns); i++) {
    SEXP column = VECTOR_ELT(job->columns, i);
    if (!splits_any(column, groups, count)) continue;
    ok = split_by(&job->splitter, column, groups);
    count = job->splitter.count;
  }
  if (ok) rcp_set(result, "first", first_rows(groups, count));
  UNPROTECT(1);
  return ok ? result : R_NilValue;
}

static void release(void *job, Rboolean jump) {
  (void)jump;
  rcp_splitter_reset(&((grouping *)job)->splitter);
}

SEXP C_group_rows(SEXP columns) {
  grouping job = {.columns = columns};
  return R_UnwindProtect(group_rows, &job, release, &job, NULL);
}

SEXP C_hash_numbers(SEXP column) {
  uint64_t hash = (uint64_t)XLENGTH(column);
  for (R_xlen_t from = 0, total = XLENGTH(column); from < total; from += BLOCK) {
    uint64_t keys[BLOCK];
    size_t rows = block_rows(from, total);
    read_keys(column, from, rows, keys);
    hash = rcp_hash(hash, (rcp_span){(const char *)keys, (const char *)(keys + rows)});
  }
  SEXP bytes = Rf_allocVector(RAWSXP, sizeof hash);
  memcpy(RAW(bytes), &hash, sizeof hash);
  return bytes;
}

/* ---- Statistics by group ---- */

static double known_or_na(double value, size_t known) {
  return known && !ISNAN(value) ? value : NA_REAL;
}

SEXP C_group_sums(SEXP groups, SEXP count, SEXP column) {
  int n = Rf_asInteger(count);
  rcp_sum *sums = (rcp_sum *)S_alloc(n, sizeof *sums); /* zeroed, and freed by R */
  for (R_xlen_t from = 0, total = XLENGTH(groups); from < total; from += BLOCK) {
    double buffer[BLOCK];
    size_t rows = block_rows(from, total);
    rcp_add_values(sums, INTEGER(groups) + from, read_numbers(column, from, rows, buffer), rows);
  }
  SEXP result = Rf_allocVector(REALSXP, n);
  for (int i = 0; i < n; i++) REAL(result)[i] = known_or_na(sums[i].total, sums[i].known);
  return result;
}

static SEXP timings_to_list(const rcp_timing *timings, int n) {
  SEXP result = PROTECT(RCP_NEW_LIST("total", "mean", "min", "max"));
  double *total = rcp_set_doubles(result, "total", (size_t)n);
  double *mean = rcp_set_doubles(result, "mean", (size_t)n);
  double *min = rcp_set_doubles(result, "min", (size_t)n);
  double *max = rcp_set_doubles(result, "max", (size_t)n);
  for (int i = 0; i < n; i++) {
    rcp_timing timing = timings[i];
    total[i] = known_or_na(timing.total, timing.known);
    mean[i] = timing.calls > 0 ? timing.total / timing.calls : NA_REAL;
    min[i] = known_or_na(timing.min, timing.known);
    max[i] = known_or_na(timing.max, timing.known);
  }
  UNPROTECT(1);
  return result;
}

SEXP C_group_timings(SEXP groups, SEXP count, SEXP columns) {
  SEXP time = rcp_get(columns, "time"), calls = rcp_get(columns, "calls");
  SEXP min = rcp_get(columns, "min"), max = rcp_get(columns, "max");
  int n = Rf_asInteger(count);
  rcp_timing *timings = (rcp_timing *)S_alloc(n, sizeof *timings);
  double unknown[BLOCK];
  read_numbers(R_NilValue, 0, BLOCK, unknown);
  for (R_xlen_t from = 0, total = XLENGTH(groups); from < total; from += BLOCK) {
    double buffers[4][BLOCK];
    size_t rows = block_rows(from, total);
    rcp_timed_rows values = {
        .time = read_numbers(time, from, rows, buffers[0]),
        .calls = read_numbers(calls, from, rows, buffers[1]),
        .min = Rf_isNull(min) ? unknown : read_numbers(min, from, rows, buffers[2]),
        .max = Rf_isNull(max) ? unknown : read_numbers(max, from, rows, buffers[3]),
    };
    rcp_add_timings(timings, INTEGER(groups) + from, values, rows);
  }
  return timings_to_list(timings, n);
}

/* ---- Choosing rows ---- */

SEXP C_rows_within(SEXP column, SEXP bounds) {
  double lower = REAL(bounds)[0], upper = REAL(bounds)[1];
  R_xlen_t total = XLENGTH(column), count = 0;
  int *found = (int *)R_alloc((size_t)total + 1, sizeof *found); /* costs only as it is touched */
  for (R_xlen_t from = 0; from < total; from += BLOCK) {
    double buffer[BLOCK];
    size_t rows = block_rows(from, total);
    const double *values = read_numbers(column, from, rows, buffer);
    for (size_t i = 0; i < rows; i++) {
      found[count] = (int)from + (int)i + 1;
      count += (values[i] >= lower) & (values[i] <= upper);
    }
  }
  SEXP result = Rf_allocVector(INTSXP, count);
  if (count) memcpy(INTEGER(result), found, (size_t)count * sizeof *found);
  return result;
}
