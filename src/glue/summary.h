/* The .Call entry points behind summaries. R/answer-groups.R and R/table-kernel-name.R check the
 * arguments. */
#ifndef RCP_GLUE_SUMMARY_H
#define RCP_GLUE_SUMMARY_H

#include <Rinternals.h>

/* These two return NULL if memory ran out. */
SEXP C_kernel_names(SEXP methods, SEXP with_parameters);

/* Takes the names that C_kernel_names gives. */
SEXP C_is_communication(SEXP names);
SEXP C_group_rows(SEXP columns);

/* Of GPU work, from the codes of its kinds, its kernelName() and its operators. */
SEXP C_work_categories(SEXP kinds, SEXP names, SEXP ops);

SEXP C_group_sums(SEXP groups, SEXP count, SEXP column);

/* `columns` has time, calls, min and max. */
SEXP C_group_timings(SEXP groups, SEXP count, SEXP columns);

/* Eight raw bytes, which are the same for columns of one type whose values are. */
SEXP C_hash_numbers(SEXP column);

/* The rows, from 1, whose value lies within the two `bounds` or on one. */
SEXP C_rows_within(SEXP column, SEXP bounds);

#endif
