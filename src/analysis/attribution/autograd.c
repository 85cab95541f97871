/* Each thread counts the nodes that it adds to autograd's graph. Operators carry the count as it
   stood, so the last to carry a number made that node, and the node repeats it when it runs. */
#include "analysis/attribution/autograd.h"

#include <stdlib.h>

/* Threads that are told apart for one sequence number. */
enum { MAX_RIVALS = 16 };

typedef struct {
  const rcp_scopes *scopes;
  rcp_gradient_link *links;
  rcp_numbers sequence, forward_thread;
  rcp_map latest;   /* by sequence number: the last thread's forward operator, from 1 */
  uint32_t *rivals; /* by operator: that of the thread before with the same number, from 1 */
  rcp_map examples; /* by autograd's number for a thread: an operator of that thread, from 1 */
} linker;

/* -1 if the operator has none. */
static int64_t number_at(rcp_numbers column, const rcp_scope *scope) {
  double number = rcp_at(column, scope->row);
  return number >= 0 && number < 0x1p53 ? (int64_t)number : -1;
}

static void index_forward_operators(linker *self) {
  const rcp_scope *all = self->scopes->operators.at;
  for (size_t i = 0; i < self->scopes->operators.n; i++) {
    if (rcp_is_backward_node(self->scopes, &all[i])) {
      self->links[i].node = &all[i];
      continue;
    }
    int64_t number = number_at(self->sequence, &all[i]);
    if (number < 0) continue;
    uint32_t before = rcp_map_get(&self->latest, number);
    bool is_same_thread = before && all[before - 1].extent.thread == all[i].extent.thread;
    self->rivals[i] = is_same_thread ? self->rivals[before - 1] : before;
    rcp_allocated(self->scopes->records->worker,
                  rcp_map_put(&self->latest, number, (uint32_t)i + 1));
  }
}

/* The one operator that fits the node, or NULL. */
static const rcp_scope *find_forward(const linker *self, const rcp_scope *node) {
  const rcp_scope *all = self->scopes->operators.at, *found = NULL;
  uint32_t example = rcp_map_get(&self->examples, number_at(self->forward_thread, node));
  uint32_t next = rcp_map_get(&self->latest, number_at(self->sequence, node));
  for (int n = 0; next && n < MAX_RIVALS; n++, next = self->rivals[next - 1]) {
    const rcp_scope *candidate = &all[next - 1];
    if (candidate->extent.start >= node->extent.start) continue;
    if (example && candidate->extent.thread != all[example - 1].extent.thread) continue;
    if (found) return NULL;
    found = candidate;
  }
  return found;
}

/* Nodes with a single candidate show which thread autograd's number stands for. */
static void link_nodes(linker *self) {
  const rcp_scope *all = self->scopes->operators.at;
  for (size_t i = 0; i < self->scopes->operators.n; i++) {
    if (rcp_halted_at(self->scopes->records, i)) return;
    rcp_gradient_link *link = &self->links[i];
    if (!link->node || link->forward) continue;
    link->forward = find_forward(self, link->node);
    if (!link->forward) continue;
    size_t forward = (size_t)(link->forward - all);
    self->links[forward].is_differentiated = true;
    int64_t thread = number_at(self->forward_thread, link->node);
    if (thread <= 0) continue;
    rcp_allocated(self->scopes->records->worker,
                  rcp_map_put(&self->examples, thread, (uint32_t)forward + 1));
  }
}

static void pass_to_inner_operators(const linker *self) {
  const rcp_scope *all = self->scopes->operators.at;
  for (size_t i = 0; i < self->scopes->operators.n; i++) {
    if (!all[i].parent) continue;
    rcp_gradient_link *link = &self->links[i], outer = self->links[all[i].parent - all];
    link->is_differentiated |= outer.is_differentiated;
    if (link->node) continue;
    link->node = outer.node;
    link->forward = outer.forward;
  }
}

rcp_gradient_link *rcp_link_gradients(const rcp_scopes *scopes) {
  size_t n = scopes->operators.n + 1;
  linker self = {.scopes = scopes,
                 .links = calloc(n, sizeof *self.links),
                 .rivals = calloc(n, sizeof *self.rivals),
                 .sequence = rcp_numbers_of(scopes->records, RCP_SEQUENCE),
                 .forward_thread = rcp_numbers_of(scopes->records, RCP_FORWARD_THREAD)};
  if (rcp_allocated(scopes->records->worker, self.links && self.rivals)) {
    index_forward_operators(&self);
    link_nodes(&self);
    if (self.examples.size) link_nodes(&self);
    pass_to_inner_operators(&self);
  }
  free(self.rivals);
  rcp_map_free(&self.latest);
  rcp_map_free(&self.examples);
  return self.links;
}
