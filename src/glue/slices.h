/* Copies many rows out of a table that was just read, on several threads. */
#ifndef RCP_GLUE_SLICES_H
#define RCP_GLUE_SLICES_H

#include <Rinternals.h>

/* The `rows` are integers within the table. Gives a list with NULL for each column that is lazy or
   of text, and NULL itself if memory ran out. */
SEXP C_slice_numbers(SEXP columns, SEXP rows, SEXP threads);

#endif
