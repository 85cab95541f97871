/* Spares a large result most of its page faults, on Linux. */
#ifndef RCP_BASE_PAGES_H
#define RCP_BASE_PAGES_H

#include "base/pool.h"

/* For a block of `size` bytes that is written roughly in order, and now `from` one offset `to`
   another. Has the system supply the pages ahead in batches, at half the cost of a fault for each.
   No content changes, so other threads may be writing there. */
void rcp_supply_pages(char *block, size_t size, size_t from, size_t to);

/* For a block that the calling thread is about to write all of. Fresh memory costs more than most
   passes over it, and this part the other threads can share. False if the pool has halted,
   after which writing the block would only keep the user waiting. */
bool rcp_supply_all_pages(rcp_worker *caller, void *block, size_t size);

#endif
