#include "capture/stacks/watcher.h"

#include <string.h>

#include "capture/process.h"

/* A long wait is reported in instalments, so that a killed process's log has most of it. */
enum { PERIOD_MS = 1, LONGEST_REPORT_NS = 500000000 };

static void report(rcp_watcher *self) {
  if (self->wait.time) self->report(&self->wait);
  self->wait.time = 0;
}

/* A thread that has not run is still in the same wait. One that we interrupted has run only our
 * handler, if it is back in the same call and has taken no other sample. */
static bool is_same_wait(const rcp_watcher *self, const rcp_blocked_call *call,
                         uint64_t processor_time, uint32_t next_sample) {
  if (memcmp(call, &self->call, sizeof *call) != 0) return false;
  return processor_time == self->processor_time ||
         (self->has_interrupted && next_sample - self->wait.sample <= 1);
}

static void look(void *data) {
  rcp_watcher *self = data;
  uint64_t now = rcp_clock_now(), elapsed = now - self->last_look;
  self->last_look = now;
  uint64_t processor_time = rcp_host_processor_time();
  uint32_t next_sample = self->next_sample();
  rcp_blocked_call call;
  if (!next_sample || !rcp_host_is_blocked(&call)) {
    self->present_sample = 0;
    report(self);
    return;
  }
  self->has_interrupted = !is_same_wait(self, &call, processor_time, next_sample);
  if (self->has_interrupted) {
    rcp_interrupt_blocked_host(&call);
    report(self);
    self->wait.sample = next_sample;
    self->call = call;
  }
  self->processor_time = processor_time;
  self->present_sample = self->wait.sample;
  if (!self->wait.time) self->wait.start = now;
  self->wait.end = now;
  self->wait.time += elapsed;
  if (self->wait.time > LONGEST_REPORT_NS) report(self);
}

bool rcp_watcher_start(rcp_watcher *watcher) {
  watcher->last_look = rcp_clock_now();
  return rcp_periodic_start(&watcher->thread, PERIOD_MS, look, watcher);
}

void rcp_watcher_stop(rcp_watcher *watcher) {
  rcp_periodic_stop(&watcher->thread);
  report(watcher);
}
