/* What a read was asked for. A format may pass over records that are not, and R drops the rest.

   The runs, their clocks and their lengths must stay those of the whole file. Where its records
   decide those, or a run would have no row, a database still gives the earliest and the latest
   records of each run and table. */
#ifndef RCP_TABLE_WANTED_H
#define RCP_TABLE_WANTED_H

#include "base/bounds.h"
#include "model/kinds.h"

/* A zeroed one wants everything. */
typedef struct {
  bool leaves_out[RCP_PAST_KINDS];
  bool has_window;
  double from, to; /* as `start` counts */
} rcp_wanted;

static inline int64_t rcp_as_stamp(double stamp) {
  return stamp >= 0x1p63 ? INT64_MAX : stamp <= -0x1p63 ? INT64_MIN : (int64_t)stamp;
}

/* The window in a file's nanoseconds, with a margin of more than a double can be off by. */
static inline rcp_bounds rcp_window_stamps(const rcp_wanted *wanted, int64_t origin) {
  enum { MARGIN = 1 << 13 };
  return (rcp_bounds){rcp_as_stamp((double)origin + wanted->from * 1e3 - MARGIN),
                      rcp_as_stamp((double)origin + wanted->to * 1e3 + MARGIN)};
}

#endif
