/* One recording, from a start to the next stop: the order of calls that CUPTI needs. */
#ifndef RCP_CAPTURE_SESSION_RECORDING_H
#define RCP_CAPTURE_SESSION_RECORDING_H

#include "capture/periodic.h"
#include "capture/session/writer.h"

typedef struct {
  rcp_sources sources;
  rcp_writer writer;
  rcp_periodic flusher;
} rcp_recording;

/* CUPTI must be loaded, and the log open. A failed start undoes all that it did. */
bool rcp_recording_start(rcp_recording *recording, rcp_log *log, rcp_config config,
                         rcp_fault *error);
/* Returns when the GPU finished. Whatever is missing goes into `warning` and the log's notes. */
uint64_t rcp_recording_stop(rcp_recording *recording, rcp_fault *warning);

#endif
