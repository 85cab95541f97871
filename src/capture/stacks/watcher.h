/* A thread that looks every millisecond whether R's thread is blocked, which the timer of its
 * processor time cannot notice. It asks for the stack once in each wait. */
#ifndef RCP_CAPTURE_STACKS_WATCHER_H
#define RCP_CAPTURE_STACKS_WATCHER_H

#include <stdatomic.h>

#include "capture/periodic.h"
#include "capture/stacks/interrupter.h"

/* R was seen waiting from `start` to `end`, and those looks stand for `time`. */
typedef struct {
  uint32_t sample;
  uint64_t start, end, time;
} rcp_wait;

/* Zero it, then set the first two members. Its thread calls both, and a stop reports the rest. */
typedef struct {
  uint32_t (*next_sample)(void); /* its number, or 0 while R must be left alone */
  void (*report)(const rcp_wait *wait);

  _Atomic uint32_t present_sample; /* of the wait that R was in at the last look, or 0 */
  rcp_wait wait;
  rcp_blocked_call call;
  uint64_t processor_time, last_look;
  bool has_interrupted; /* which itself takes the thread's processor time on */
  rcp_periodic thread;
} rcp_watcher;

bool rcp_watcher_start(rcp_watcher *watcher);
void rcp_watcher_stop(rcp_watcher *watcher);

#endif
