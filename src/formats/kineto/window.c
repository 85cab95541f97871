/* Which events a window of a trace needs. Its work takes its attribution from the calls that
   launched it, and those from the ranges around them. In training, they also take it from the
   forward pass, so whole steps are read, or everything if no range numbers them. */
#include "formats/kineto/kineto.h"

typedef struct {
  const rcp_kineto_chunks *chunks;
  const rcp_pool *pool;
  rcp_kineto_needs needs;
  rcp_bounds calls; /* the window, and the calls behind its work */
  rcp_bounds steps; /* from the last to start before those, to the first to end after them */
} search;

typedef void event_action(search *self, const rcp_kineto_event *event);

/* An event without a length may never have been closed. */
static rcp_bounds stamps_of(const rcp_kineto_event *event) {
  if (event->start == RCP_UNTIMED) return RCP_NO_BOUNDS;
  int64_t end = rcp_kineto_end(event);
  return (rcp_bounds){event->start, end == RCP_UNTIMED ? INT64_MAX : end};
}

/* A long frame takes its `range` from where it starts, so the few annotations are all kept. */
bool rcp_kineto_is_needed(const rcp_kineto_needs *needs, const rcp_kineto_event *event) {
  return (event->kind == RCP_KIND_RANGE && !event->is_operator) ||
         rcp_is_within(rcp_kineto_id(event->correlation), needs->ids) ||
         rcp_overlap(stamps_of(event), needs->time);
}

static inline void for_each_on_host(search *self, event_action *act) {
  for (size_t i = 0; i < self->chunks->n; i++) {
    const rcp_kineto_records *records = &self->chunks->at[i];
    for (size_t j = 0; j < records->host.n; j++) act(self, &records->host.at[j]);
  }
}

static void add_id(search *self, const rcp_kineto_event *event) {
  int64_t id = rcp_kineto_id(event->correlation);
  if (id && rcp_overlap(stamps_of(event), self->needs.time)) rcp_widen(&self->needs.ids, id);
}

static void add_call(search *self, const rcp_kineto_event *event) {
  if (event->kind == RCP_KIND_API && rcp_kineto_is_needed(&self->needs, event)) {
    rcp_enclose(&self->calls, stamps_of(event));
  }
}

/* An operator shares out its arithmetic among all its kernels, so it is needed whole. */
static void add_range(search *self, const rcp_kineto_event *event) {
  rcp_bounds own = stamps_of(event), *steps = &self->steps;
  if (event->kind != RCP_KIND_RANGE || event->is_frame || own.least > own.most) return;
  if (event->is_operator && rcp_overlap(own, self->calls)) rcp_enclose(&self->needs.time, own);
  if (!rcp_starts_with(rcp_text_span(self->pool, event->name), "ProfilerStep#")) return;
  if (own.least <= self->calls.least && own.least > steps->least) steps->least = own.least;
  if (own.most >= self->calls.most && own.most < steps->most) steps->most = own.most;
}

/* Old traces do not name the forward thread, but number only what autograd records. */
static bool is_of_training(const rcp_kineto_chunks *chunks) {
  for (size_t i = 0; i < chunks->n; i++) {
    const rcp_kineto_records *records = &chunks->at[i];
    if (records->operators.n && rcp_is_known(records->any_facts.sequence)) return true;
  }
  return false;
}

rcp_kineto_needs rcp_kineto_find_needs(const rcp_kineto_trace *trace, const rcp_file *file) {
  search self = {.chunks = &trace->chunks,
                 .pool = file->worker->pool,
                 .needs = {rcp_window_stamps(&file->wanted, trace->extent.earliest), RCP_NO_BOUNDS},
                 .steps = {INT64_MIN, INT64_MAX}};
  for (size_t i = 0; i < self.chunks->n; i++) {
    const rcp_kineto_records *records = &self.chunks->at[i];
    for (size_t j = 0; j < records->gpu.n; j++) add_id(&self, &records->gpu.at[j].event);
  }
  self.calls = self.needs.time;
  for_each_on_host(&self, add_call);
  self.needs.time = self.calls;
  for_each_on_host(&self, add_range);
  if (is_of_training(self.chunks)) rcp_enclose(&self.needs.time, self.steps);
  for_each_on_host(&self, add_id);
  return self.needs;
}
