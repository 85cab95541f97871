/* A thread that calls a function at intervals, and takes no signals. */
#ifndef RCP_CAPTURE_PERIODIC_H
#define RCP_CAPTURE_PERIODIC_H

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

/* All zero is stopped. */
typedef struct {
  long period_ms;
  void (*call)(void *data);
  void *data;
  pthread_t thread;
  sem_t stop;
  bool running;
} rcp_periodic;

bool rcp_periodic_start(rcp_periodic *self, long period_ms, void (*call)(void *), void *data);
/* Waits for a call in progress. Does nothing unless it is running. */
void rcp_periodic_stop(rcp_periodic *self);

#endif
