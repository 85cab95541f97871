#include "analysis/attribution/work.h"

#include <stdlib.h>

#include "analysis/attribution/flops.h"
#include "analysis/joins.h"
#include "model/categories.h"
#include "model/kernel_name.h"

static uint32_t read_origin(rcp_worker *worker, rcp_span method) {
  (void)worker;
  if (!rcp_is_library_kernel(method)) return RCP_OWN_KERNELS;
  return rcp_is_network_kernel(method) ? RCP_NETWORK_KERNELS : RCP_LIBRARY_KERNELS;
}

rcp_kernel_origin rcp_survey_kernels(const rcp_records *records, rcp_names *names) {
  enum { N_SAMPLES = 64, SAMPLE_SIZE = 64 };
  size_t stride = (records->past - records->first) / N_SAMPLES + 1;
  uint32_t found = RCP_OWN_KERNELS;
  for (size_t first = records->first; first < records->past; first += stride) {
    size_t past = first + stride < records->past ? first + stride : records->past;
    for (size_t row = first, n_seen = 0; row < past && n_seen < SAMPLE_SIZE; row++) {
      if (rcp_kind_of(records, row) != RCP_KIND_KERNEL) continue;
      n_seen++;
      uint32_t origin = rcp_meaning(names, read_origin, rcp_text_at(records, RCP_METHOD, row));
      if (origin == RCP_NETWORK_KERNELS) return RCP_NETWORK_KERNELS;
      if (origin > found) found = origin;
    }
  }
  return (rcp_kernel_origin)found;
}

/* ---- Categories ---- */

enum { IS_AUXILIARY = 1 << 8 };

static uint32_t read_kernel(rcp_worker *worker, rcp_span method) {
  rcp_bytes *text = &worker->scratch;
  text->n = 0;
  char *name =
      rcp_append(text, method) && RCP_PUSH(*text, '\0') ? rcp_kernel_name(text->at, false) : NULL;
  if (!rcp_allocated(worker, name)) return RCP_CATEGORY_OTHER;
  uint32_t meaning = rcp_kernel_category(rcp_span_of(name));
  if (rcp_is_auxiliary_kernel(rcp_span_of(name))) meaning |= IS_AUXILIARY;
  free(name);
  return meaning;
}

static uint32_t read_operator(rcp_worker *worker, rcp_span name) {
  (void)worker;
  return rcp_operator_category(name);
}

static uint32_t kernel_at(const rcp_records *records, rcp_names *names, size_t row) {
  return rcp_meaning(names, read_kernel, rcp_text_at(records, RCP_METHOD, row));
}

static rcp_category category_at(const rcp_records *records, rcp_names *names, size_t row) {
  rcp_category of_op = rcp_meaning(names, read_operator, rcp_text_at(records, RCP_OP, row));
  rcp_category own = rcp_text_at(records, RCP_COLLECTIVE, row)
                         ? RCP_CATEGORY_COMMUNICATION
                         : kernel_at(records, names, row) % IS_AUXILIARY;
  return rcp_work_category(rcp_kind_of(records, row), own, of_op);
}

void rcp_join_categories(const rcp_records *records, rcp_names *names) {
  rcp_text texts[RCP_N_CATEGORIES];
  for (int i = 0; i < RCP_N_CATEGORIES; i++) {
    texts[i] = rcp_intern(records->worker, rcp_span_of(rcp_category_names[i]));
  }
  for (size_t row = records->first; row < records->past && !rcp_halted_at(records, row); row++) {
    if (!rcp_is_on_gpu(rcp_kind_of(records, row))) continue;
    rcp_put_text(records, RCP_CATEGORY, row, texts[category_at(records, names, row)]);
  }
}

/* ---- Operations ---- */

/* The higher a kernel ranks, the surer it is to do its operator's arithmetic. */
enum { UNKNOWN_KERNEL, MAIN_KERNEL };

typedef struct {
  rcp_arithmetic arithmetic;
  int rank;           /* of its best kernels */
  double time;        /* of those */
  size_t longest_row; /* of those */
} operator_work;

typedef struct {
  size_t row;
  uint32_t owner;
  int rank;
} counted_kernel;

typedef struct {
  const rcp_scopes *scopes;
  rcp_map owners; /* by operator's row: its place in `works`, from 1 */
  RCP_VECTOR(operator_work) works;
  RCP_VECTOR(counted_kernel) kernels;
} counter;

static rcp_arithmetic arithmetic_of(const rcp_scopes *scopes, size_t row) {
  const rcp_records *records = scopes->records;
  rcp_text name = rcp_text_at(records, RCP_METHOD, row);
  rcp_arithmetic counted = {NAN, NAN};
  if (!rcp_is_product(rcp_meaning(scopes->names, read_operator, name))) return counted;
  uint32_t formula = rcp_meaning(scopes->names, rcp_find_formula, name);
  if (formula) {
    counted = rcp_count_flops(formula, rcp_span_at(records, RCP_SHAPES, row),
                              rcp_span_at(records, RCP_CONCRETE_INPUTS, row));
  }
  if (isnan(counted.flops))
    counted.flops = rcp_at(rcp_numbers_of(records, RCP_RECORDED_FLOPS), row);
  return counted;
}

/* The work of the innermost operator around a call that has any, from 1, or 0. */
static uint32_t find_owner(counter *self, size_t call) {
  const rcp_records *records = self->scopes->records;
  const rcp_scope *op = rcp_innermost(&self->scopes->operators, rcp_extent_of(records, call));
  for (; op; op = op->parent) {
    uint32_t known = rcp_map_get(&self->owners, op->row);
    if (known) return known;
    operator_work work = {.arithmetic = arithmetic_of(self->scopes, op->row), .rank = -1};
    if (!(work.arithmetic.flops > 0)) continue;
    bool is_added =
        RCP_PUSH(self->works, work) && rcp_map_put(&self->owners, op->row, (uint32_t)self->works.n);
    return rcp_allocated(records->worker, is_added) ? (uint32_t)self->works.n : 0;
  }
  return 0;
}

static void add_kernel(counter *self, size_t row) {
  const rcp_records *records = self->scopes->records;
  size_t call = rcp_launcher_of(records, row);
  double time = rcp_at(records->gputime, row);
  if (call == RCP_NO_ROW || !(time >= 0)) return;
  if (!rcp_is_product(category_at(records, self->scopes->names, row))) return;
  counted_kernel kernel = {row, find_owner(self, call), UNKNOWN_KERNEL};
  if (!kernel.owner) return;
  uint32_t meaning = kernel_at(records, self->scopes->names, row);
  if (rcp_is_product(meaning % IS_AUXILIARY) && !(meaning & IS_AUXILIARY))
    kernel.rank = MAIN_KERNEL;
  operator_work *work = &self->works.at[kernel.owner - 1];
  if (kernel.rank < work->rank) return;
  if (kernel.rank > work->rank) *work = (operator_work){work->arithmetic, kernel.rank, 0, row};
  work->time += time;
  if (time > rcp_at(records->gputime, work->longest_row)) work->longest_row = row;
  rcp_allocated(records->worker, RCP_PUSH(self->kernels, kernel));
}

/* Where no name shows which kernels do the arithmetic, it is put down to the longest. */
static double share_of(const counter *self, counted_kernel kernel) {
  const operator_work *work = &self->works.at[kernel.owner - 1];
  if (kernel.rank < work->rank) return NAN;
  if (work->rank == MAIN_KERNEL && work->time > 0) {
    return rcp_at(self->scopes->records->gputime, kernel.row) / work->time;
  }
  return kernel.row == work->longest_row ? 1 : NAN;
}

void rcp_join_flops(const rcp_scopes *scopes) {
  rcp_records *records = scopes->records;
  if (!scopes->operators.n || !rcp_find_launchers(records)) return;
  counter self = {.scopes = scopes};
  for (size_t row = records->first; row < records->past && !rcp_halted_at(records, row); row++) {
    if (rcp_kind_of(records, row) == RCP_KIND_KERNEL) add_kernel(&self, row);
  }
  for (size_t i = 0; i < self.kernels.n && !rcp_halted_at(records, i); i++) {
    counted_kernel kernel = self.kernels.at[i];
    rcp_arithmetic whole = self.works.at[kernel.owner - 1].arithmetic;
    double share = share_of(&self, kernel);
    rcp_put_number(records, RCP_FLOPS, kernel.row, share * whole.flops);
    rcp_put_number(records, RCP_OPERANDS, kernel.row, share * whole.operands);
  }
  rcp_map_free(&self.owners);
  free(self.works.at);
  free(self.kernels.at);
}
