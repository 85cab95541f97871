#include "glue/slices.h"

#include "base/pages.h"
#include "glue/frame.h"
#include "glue/lists.h"

enum { ROWS_PER_TASK = 1 << 16 };

typedef struct {
  const char *from;
  char *to;
  size_t item_size;
} slice;

typedef struct {
  const int *rows;
  size_t n_rows, tasks_per_slice;
  slice *slices;
} slicing;

static void copy_rows(void *context, size_t task, rcp_worker *worker) {
  (void)worker;
  const slicing *job = context;
  const slice own = job->slices[task / job->tasks_per_slice];
  const size_t first = task % job->tasks_per_slice * ROWS_PER_TASK, size = own.item_size;
  const size_t past = job->n_rows - first < ROWS_PER_TASK ? job->n_rows : first + ROWS_PER_TASK;
  const int *rows = job->rows;
  rcp_supply_pages(own.to, job->n_rows * size, first * size, past * size);
  if (size == sizeof(double)) {
    const int64_t *from = (const int64_t *)own.from;
    for (size_t i = first; i < past; i++) ((int64_t *)own.to)[i] = from[rows[i] - 1];
  } else {
    const int *from = (const int *)own.from;
    for (size_t i = first; i < past; i++) ((int *)own.to)[i] = from[rows[i] - 1];
  }
}

/* 0 for a column that is not copied here. */
static size_t item_size_of(SEXP column) {
  size_t size = TYPEOF(column) == REALSXP                              ? sizeof(double)
                : TYPEOF(column) == INTSXP || TYPEOF(column) == LGLSXP ? sizeof(int)
                                                                       : 0;
  return size && DATAPTR_OR_NULL(column) ? size : 0;
}

SEXP C_slice_numbers(SEXP columns, SEXP rows, SEXP threads) {
  R_xlen_t n_columns = XLENGTH(columns);
  slicing job = {.rows = INTEGER_RO(rows),
                 .n_rows = (size_t)XLENGTH(rows),
                 .slices = (slice *)R_alloc((size_t)n_columns, sizeof(slice))};
  job.tasks_per_slice = (job.n_rows + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
  rcp_make_room((rcp_demand){.n_bytes = job.n_rows * (size_t)n_columns * sizeof(double)},
                &(uint64_t){0});
  SEXP result = PROTECT(Rf_allocVector(VECSXP, n_columns));
  size_t n_slices = 0;
  for (R_xlen_t i = 0; i < n_columns; i++) {
    SEXP column = VECTOR_ELT(columns, i);
    size_t size = item_size_of(column);
    if (!size) continue;
    SEXP to = SET_VECTOR_ELT(result, i, Rf_allocVector(TYPEOF(column), XLENGTH(rows)));
    Rf_copyMostAttrib(column, to);
    job.slices[n_slices++] = (slice){DATAPTR_OR_NULL(column), rcp_data_of(to), size};
  }
  UNPROTECT(1);
  rcp_pool pool = {0};
  if (!rcp_pool_init(&pool, (uint32_t)Rf_asInteger(threads))) return R_NilValue;
  rcp_parallel(pool.workers, n_slices * job.tasks_per_slice, copy_rows, &job);
  rcp_pool_free(&pool);
  return result;
}
