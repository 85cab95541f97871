/* data2 holds the values, which other vectors may share and so are never written to. Once an
   ordinary vector is needed, that takes their place. data1 holds a `view` of either, since R asks
   for many an element on its own, and each call of its API would cost as much as the rest. */
#include "glue/lazy_vector.h"

#include <R_ext/Altrep.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "glue/lists.h"

typedef struct {
  R_xlen_t length;
  const void *values; /* strings or doubles, or those of the ordinary vector */
  const int *codes;   /* of strings, or NULL */
  bool is_constant, is_expanded;
} view;

static R_altrep_class_t real_class, integer_class, logical_class, string_class;

static view *view_of(SEXP x) { return (view *)RAW(R_altrep_data1(x)); }
static R_xlen_t length_of(SEXP x) { return view_of(x)->length; }

static view new_view(SEXP values, R_xlen_t length) {
  SEXP codes = TYPEOF(values) == LISTSXP ? CDR(values) : R_NilValue;
  if (codes != R_NilValue)
    return (view){length, rcp_data_of(CAR(values)), .codes = INTEGER_RO(codes)};
  return (view){length, rcp_data_of(values), .is_constant = XLENGTH(values) == 1};
}

/* ---- Elements ---- */

static int as_integer(double value) { return isnan(value) ? NA_INTEGER : (int)value; }

static inline double real_at(const view *of, R_xlen_t i) {
  return ((const double *)of->values)[of->is_constant ? 0 : i];
}

static inline int integer_at(const view *of, R_xlen_t i) {
  return of->is_expanded ? ((const int *)of->values)[i] : as_integer(real_at(of, i));
}

static inline SEXP string_at(const view *of, R_xlen_t i) {
  return ((const SEXP *)of->values)[of->codes ? of->codes[i] : of->is_constant ? 0 : i];
}

static double real_element(SEXP x, R_xlen_t i) { return real_at(view_of(x), i); }
static int integer_element(SEXP x, R_xlen_t i) { return integer_at(view_of(x), i); }
static SEXP string_element(SEXP x, R_xlen_t i) { return string_at(view_of(x), i); }

/* ---- Regions ---- */

static void repeat_first(char *items, size_t item_size, R_xlen_t count) {
  size_t size = (size_t)count * item_size;
  for (size_t done = item_size; done < size; done *= 2) {
    memcpy(items + done, items, done < size - done ? done : size - done);
  }
}

static R_xlen_t copy_reals(view of, R_xlen_t from, R_xlen_t count, double *into) {
  if (count > of.length - from) count = of.length - from;
  if (count <= 0) return 0;
  if (of.is_constant) {
    *into = real_at(&of, 0);
    repeat_first((char *)into, sizeof *into, count);
  } else {
    memcpy(into, (const double *)of.values + from, (size_t)count * sizeof *into);
  }
  return count;
}

static R_xlen_t copy_integers(view of, R_xlen_t from, R_xlen_t count, int *into) {
  if (count > of.length - from) count = of.length - from;
  if (count <= 0) return 0;
  for (R_xlen_t i = 0; i < (of.is_constant ? 1 : count); i++) into[i] = integer_at(&of, from + i);
  if (of.is_constant) repeat_first((char *)into, sizeof *into, count);
  return count;
}

static R_xlen_t real_region(SEXP x, R_xlen_t from, R_xlen_t count, double *into) {
  return copy_reals(*view_of(x), from, count, into);
}

static R_xlen_t integer_region(SEXP x, R_xlen_t from, R_xlen_t count, int *into) {
  return copy_integers(*view_of(x), from, count, into);
}

/* ---- Whole vectors ---- */

/* The caller protects what the view points into. */
static SEXP expand(SEXPTYPE type, view of) {
  SEXP plain = Rf_allocVector(type, of.length);
  if (type == STRSXP) {
    for (R_xlen_t i = 0; i < of.length; i++) SET_STRING_ELT(plain, i, string_at(&of, i));
  } else if (type == REALSXP) {
    copy_reals(of, 0, of.length, REAL(plain));
  } else {
    copy_integers(of, 0, of.length, INTEGER(plain));
  }
  return plain;
}

static SEXP expanded(SEXP x) {
  view *own = view_of(x);
  if (!own->is_expanded) {
    R_set_altrep_data2(x, expand(TYPEOF(x), *own));
    *own = (view){own->length, rcp_data_of(R_altrep_data2(x)), .is_expanded = true};
  }
  return R_altrep_data2(x);
}

static void *dataptr(SEXP x, Rboolean writeable) {
  (void)writeable;
  return rcp_data_of(expanded(x));
}

static const void *dataptr_or_null(SEXP x) {
  return view_of(x)->is_expanded ? view_of(x)->values : NULL;
}

static void set_string_element(SEXP x, R_xlen_t i, SEXP value) {
  PROTECT(value);
  SET_STRING_ELT(expanded(x), i, value);
  UNPROTECT(1);
}

/* NULL has R make an ordinary copy. */
static SEXP duplicate(SEXP x, Rboolean deep) {
  (void)deep;
  if (view_of(x)->is_expanded) return NULL;
  return rcp_lazy_vector(TYPEOF(x), R_altrep_data2(x), length_of(x));
}

/* Some rows of a constant are a constant, and those of codes are codes. NULL leaves the rest to R.
 */
static SEXP extract_subset(SEXP x, SEXP rows, SEXP call) {
  (void)call;
  const view of = *view_of(x);
  if (TYPEOF(rows) != INTSXP || !(of.is_constant || of.codes)) return NULL;
  const int *at = INTEGER_RO(rows);
  R_xlen_t count = XLENGTH(rows);
  for (R_xlen_t i = 0; i < count; i++) {
    if (at[i] < 1 || at[i] > of.length) return NULL;
  }
  if (of.is_constant) return rcp_lazy_vector(TYPEOF(x), R_altrep_data2(x), count);
  SEXP codes = PROTECT(Rf_allocVector(INTSXP, count));
  int *to = INTEGER(codes);
  for (R_xlen_t i = 0; i < count; i++) to[i] = of.codes[at[i] - 1];
  SEXP subset = rcp_lazy_strings(CAR(R_altrep_data2(x)), codes, count);
  UNPROTECT(1);
  return subset;
}

static R_altrep_class_t with_common_methods(R_altrep_class_t class) {
  R_set_altrep_Length_method(class, length_of);
  R_set_altrep_Duplicate_method(class, duplicate);
  R_set_altvec_Dataptr_method(class, dataptr);
  R_set_altvec_Dataptr_or_null_method(class, dataptr_or_null);
  R_set_altvec_Extract_subset_method(class, extract_subset);
  return class;
}

void rcp_register_lazy_vectors(DllInfo *dll) {
  const char *package = "RCUDAProf";
  real_class = with_common_methods(R_make_altreal_class("lazy_real", package, dll));
  R_set_altreal_Elt_method(real_class, real_element);
  R_set_altreal_Get_region_method(real_class, real_region);
  integer_class = with_common_methods(R_make_altinteger_class("lazy_integer", package, dll));
  R_set_altinteger_Elt_method(integer_class, integer_element);
  R_set_altinteger_Get_region_method(integer_class, integer_region);
  logical_class = with_common_methods(R_make_altlogical_class("lazy_logical", package, dll));
  R_set_altlogical_Elt_method(logical_class, integer_element);
  R_set_altlogical_Get_region_method(logical_class, integer_region);
  string_class = with_common_methods(R_make_altstring_class("lazy_string", package, dll));
  R_set_altstring_Elt_method(string_class, string_element);
  R_set_altstring_Set_elt_method(string_class, set_string_element);
}

static R_altrep_class_t class_of(SEXPTYPE type) {
  if (type == REALSXP) return real_class;
  if (type == INTSXP) return integer_class;
  return type == LGLSXP ? logical_class : string_class;
}

SEXP rcp_lazy_vector(SEXPTYPE type, SEXP values, R_xlen_t length) {
  enum { WORTH_SAVING = 1024 };
  PROTECT(values);
  SEXP state = PROTECT(Rf_allocVector(RAWSXP, sizeof(view)));
  view *own = (view *)RAW(state);
  *own = new_view(values, length);
  SEXP x = length < WORTH_SAVING ? expand(type, *own) : R_new_altrep(class_of(type), state, values);
  UNPROTECT(2);
  return x;
}

SEXP rcp_lazy_strings(SEXP strings, SEXP codes, R_xlen_t length) {
  return rcp_lazy_vector(STRSXP, Rf_cons(strings, codes), length);
}
