/* A table's columns as R vectors. Any of these may jump out of C. */
#ifndef RCP_GLUE_FRAME_H
#define RCP_GLUE_FRAME_H

#include "glue/texts.h"

SEXPTYPE rcp_vector_type(rcp_type type);

/* Makes a vector an integer64, or a factor if there are `names` for its levels. */
void rcp_set_class(SEXP vector, rcp_type type, const char *const *names);

/* Tries to have R's heap ready for a result, unless the bytes of `room` so far are enough. */
void rcp_make_room(rcp_demand demand, uint64_t *room);

/* Allocates the vectors that threads fill, and points the planned table at them. */
SEXP rcp_allocate_columns(rcp_table *table, uint64_t room);

/* The named list of the filled table's columns, given the vectors from above in `strings`. It is
   void if the pool has halted. */
SEXP rcp_finish_columns(rcp_strings *strings);

#endif
