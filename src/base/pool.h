/* The threads of one read. Each worker has its own buffers and dictionary, so tasks share no
   lock. Threads live only inside rcp_parallel, which keeps a later fork safe. */
#ifndef RCP_BASE_POOL_H
#define RCP_BASE_POOL_H

#include <stdatomic.h>

#include "base/dictionary.h"
#include "base/status.h"

enum { RCP_MAX_THREADS = 64 };

/* Names a string in one of the pool's dictionaries. 0 is NA. */
typedef uint32_t rcp_text;

typedef struct rcp_pool rcp_pool;

typedef struct {
  rcp_pool *pool;
  uint32_t index; /* 0 is the calling thread */
  rcp_dictionary strings;
  rcp_bytes block;           /* the input that a task is working on */
  rcp_bytes unquoted;        /* a cell with its doubled quotes undone */
  rcp_bytes scratch;         /* for a format's own use */
  rcp_text sound_names[251]; /* that a format has checked, in any file */
  char padding[64];          /* keeps neighbours off each other's cache lines */
} rcp_worker;

/* What a result needs. */
typedef struct {
  uint64_t n_bytes, n_texts;
} rcp_demand;

/* Gives the calling thread time for work of its own. It returns true to cancel the read. */
typedef bool rcp_check_in(void *context);

struct rcp_pool {
  rcp_worker *workers;
  uint32_t size;
  bool uses_simd;
  rcp_demand forecast; /* lets the caller make room for the result early; zero if unknown */
  bool busy;
  size_t n_tasks;    /* of the latest parallel loop */
  double share_done; /* if not 0, of work that takes many such loops */
  atomic_size_t next_task;
  atomic_int halt;        /* the rcp_status that ends the whole read */
  rcp_check_in *check_in; /* may be NULL */
  void *check_in_context;
};

bool rcp_pool_init(rcp_pool *pool, uint32_t size);
void rcp_pool_free(rcp_pool *pool);

/* Long loops poll this and give up when it is true. */
bool rcp_halted(rcp_worker *worker);

/* Passes on the outcome of an allocation, and halts the pool if it failed. Callers then need
   only stay safe: the read's result is thrown away. An earlier interrupt remains the cause. */
static inline bool rcp_allocated(rcp_worker *worker, bool succeeded) {
  if (!succeeded) atomic_compare_exchange_strong(&worker->pool->halt, &(int){RCP_OK}, RCP_EMEMORY);
  return succeeded;
}

typedef void rcp_task(void *context, size_t index, rcp_worker *worker);

/* Runs tasks 0 to count - 1 and waits for them. Inside another parallel task they run in turn,
   so threads go to the files if there are several, and to one file's blocks otherwise. */
void rcp_parallel(rcp_worker *caller, size_t count, rcp_task *task, void *context);

/* How far the latest parallel loop has come, from 0 to 1. For the calling thread. */
double rcp_share_done(const rcp_pool *pool);

/* For work that takes many loops, until it sets 0. Within another parallel task it does nothing. */
static inline void rcp_set_share_done(rcp_worker *caller, double share) {
  if (!caller->pool->busy) caller->pool->share_done = share;
}

rcp_text rcp_intern(rcp_worker *worker, rcp_span text);

/* For texts that hardly repeat, whose search would miss the cache. Each gets a new number. */
rcp_text rcp_keep_text(rcp_worker *worker, rcp_span text);

/* Empty for NA, which a failed rcp_intern gives too. Safe while other threads intern, and valid as
   long as the pool. */
rcp_span rcp_text_span(const rcp_pool *pool, rcp_text text);

#endif
