#include "capture/periodic.h"

#include "capture/process.h"

static void *run(void *data) {
  rcp_periodic *self = data;
  for (;;) {
    struct timespec deadline = rcp_deadline(self->period_ms);
    if (sem_timedwait(&self->stop, &deadline) == 0) return NULL;
    self->call(self->data);
  }
}

bool rcp_periodic_start(rcp_periodic *self, long period_ms, void (*call)(void *), void *data) {
  *self = (rcp_periodic){.period_ms = period_ms, .call = call, .data = data};
  sem_init(&self->stop, 0, 0);
  self->running = rcp_start_without_signals(&self->thread, run, self) == 0;
  if (!self->running) sem_destroy(&self->stop);
  return self->running;
}

void rcp_periodic_stop(rcp_periodic *self) {
  if (!self->running) return;
  sem_post(&self->stop);
  pthread_join(self->thread, NULL);
  sem_destroy(&self->stop);
  self->running = false;
}
