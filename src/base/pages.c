#include "base/pages.h"

#include <stdint.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

void rcp_supply_pages(char *block, size_t size, size_t from, size_t to) {
#ifdef MADV_POPULATE_WRITE
  enum { BATCH = 1 << 17 };
  size_t boundary = from + -((uintptr_t)block + from) % BATCH;
  for (; boundary < to && boundary + BATCH <= size; boundary += BATCH) {
    madvise(block + boundary, BATCH, MADV_POPULATE_WRITE); /* if it is refused, the faults come */
  }
#else
  (void)block, (void)size, (void)from, (void)to;
#endif
}

enum { BYTES_PER_TASK = 1 << 20 };

typedef struct {
  char *block;
  size_t size;
} supply_job;

static void supply_some(void *context, size_t task, rcp_worker *worker) {
  (void)worker;
  const supply_job *job = context;
  rcp_supply_pages(job->block, job->size, task * BYTES_PER_TASK, (task + 1) * BYTES_PER_TASK);
}

bool rcp_supply_all_pages(rcp_worker *caller, void *block, size_t size) {
  if (caller->pool->halt) return false;
  rcp_parallel(caller, size / BYTES_PER_TASK, supply_some, &(supply_job){block, size});
  return !caller->pool->halt;
}
