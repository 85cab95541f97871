/* The least and the most of some whole numbers, such as stamps or ids. */
#ifndef RCP_BASE_BOUNDS_H
#define RCP_BASE_BOUNDS_H

#include <stdbool.h>
#include <stdint.h>

/* Empty if `least` is above `most`. */
typedef struct {
  int64_t least, most;
} rcp_bounds;

#define RCP_NO_BOUNDS ((rcp_bounds){INT64_MAX, INT64_MIN})

static inline void rcp_widen(rcp_bounds *bounds, int64_t value) {
  if (value < bounds->least) bounds->least = value;
  if (value > bounds->most) bounds->most = value;
}

static inline void rcp_enclose(rcp_bounds *bounds, rcp_bounds other) {
  if (other.least > other.most) return;
  rcp_widen(bounds, other.least);
  rcp_widen(bounds, other.most);
}

static inline bool rcp_is_within(int64_t value, rcp_bounds bounds) {
  return value >= bounds.least && value <= bounds.most;
}

static inline bool rcp_overlap(rcp_bounds a, rcp_bounds b) {
  return a.least <= a.most && b.least <= b.most && a.least <= b.most && b.least <= a.most;
}

#endif
