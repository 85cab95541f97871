/* Columns that cost no memory until something asks for a pointer to their data. They are saved
   as ordinary vectors, so a stored table does not depend on these classes. */
#ifndef RCP_GLUE_LAZY_VECTOR_H
#define RCP_GLUE_LAZY_VECTOR_H

#include <R_ext/Rdynload.h>
#include <Rinternals.h>

void rcp_register_lazy_vectors(DllInfo *dll);

/* A vector of `type` that repeats the one element of `values`, or shows all of them as that type.
   `values` is an ordinary vector: of doubles, or a single string for a vector of strings. */
SEXP rcp_lazy_vector(SEXPTYPE type, SEXP values, R_xlen_t length);

/* The `strings` at the integer `codes`, which count from 0. */
SEXP rcp_lazy_strings(SEXP strings, SEXP codes, R_xlen_t length);

#endif
