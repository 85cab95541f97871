/* R's named lists, in which the entry points take and give their values. These may jump out of C.
 */
#ifndef RCP_GLUE_LISTS_H
#define RCP_GLUE_LISTS_H

#include <Rinternals.h>

/* The element must be there, though it may be NULL. */
SEXP rcp_get(SEXP list, const char *name);

/* These two give NULL for an element that is NULL. */
static inline const int *rcp_get_integers(SEXP list, const char *name) {
  SEXP vector = rcp_get(list, name);
  return Rf_isNull(vector) ? NULL : INTEGER_RO(vector);
}

static inline const double *rcp_get_doubles(SEXP list, const char *name) {
  SEXP vector = rcp_get(list, name);
  return Rf_isNull(vector) ? NULL : REAL_RO(vector);
}

static inline size_t rcp_get_length(SEXP list, const char *name) {
  return (size_t)XLENGTH(rcp_get(list, name));
}

/* The caller keeps the list protected. Returns `value`. */
SEXP rcp_set(SEXP list, const char *name, SEXP value);

/* A list with these names, whose elements are NULL. */
#define RCP_NEW_LIST(...) Rf_mkNamed(VECSXP, (const char *[]){__VA_ARGS__, ""})

static inline SEXP rcp_set_vector(SEXP list, const char *name, SEXPTYPE type, size_t length) {
  return rcp_set(list, name, Rf_allocVector(type, (R_xlen_t)length));
}

static inline double *rcp_set_doubles(SEXP list, const char *name, size_t length) {
  return REAL(rcp_set_vector(list, name, REALSXP, length));
}

static inline int *rcp_set_integers(SEXP list, const char *name, size_t length) {
  return INTEGER(rcp_set_vector(list, name, INTSXP, length));
}

/* Of an ordinary vector of numbers, logicals or strings. Strings may only be read there. */
static inline void *rcp_data_of(SEXP vector) {
  if (TYPEOF(vector) == STRSXP) return (void *)STRING_PTR_RO(vector);
  return TYPEOF(vector) == REALSXP ? (void *)REAL(vector) : (void *)INTEGER(vector);
}

static inline SEXP rcp_string_or_na(const char *text) {
  return text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING;
}

#endif
