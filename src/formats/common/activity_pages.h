/* The fast way through the tables of activities, in two passes over their pages. First threads
   survey batches of leaves. Once R has allocated the result, they write the rows straight into it.
 */
#ifndef RCP_FORMATS_COMMON_ACTIVITY_PAGES_H
#define RCP_FORMATS_COMMON_ACTIVITY_PAGES_H

#include "formats/common/activities.h"

typedef struct {
  const rcp_activities *database;
  const rcp_activity_table *table;
  rcp_activity_columns columns;
  rcp_btree tree;
  int fields[RCP_MAX_SELECTED]; /* by column */
  int n_fields;
  atomic_bool has_records;
  rcp_layout *layout;
} rcp_paged_table;

typedef struct {
  uint16_t leaf, index; /* in the batch, and in that leaf */
} rcp_record_place;

typedef struct rcp_batch rcp_batch;

/* The records of one process in one batch. */
typedef struct {
  const rcp_batch *batch;
  rcp_process tally;
  RCP_VECTOR(rcp_record_place) places;
  rcp_bounds stamps, correlations;
  int run; /* -1 if it gives no rows */
  bool is_passed_over;
} rcp_record_group;

struct rcp_batch {
  rcp_paged_table *table;
  size_t first_leaf, n_leaves;
  RCP_VECTOR(rcp_record_group) groups;
  int64_t last_process;
};

typedef RCP_VECTOR(rcp_batch) rcp_batches;

/* Once for a file. What only the library can read is left to it. `tables` is static. */
void rcp_read_activities(rcp_activities *database, const rcp_activity_table *tables,
                         size_t n_tables);

/* The bounds of the correlation ids of a group's records that overlap `stamps`. */
rcp_bounds rcp_correlations_within(const rcp_record_group *group, rcp_bounds stamps,
                                   rcp_worker *worker);

/* Sets `is_passed_over` for the groups that the file's `wanted` does not need. */
void rcp_choose_groups(const rcp_events *events, const rcp_batches *batches);

#endif
