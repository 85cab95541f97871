/* Gets R's call stack from R's own profiler, which is the only public way to it from C. Rprof()
 * installs a handler of SIGPROF that appends the stack to a file. We stop its timer, call the
 * handler when we want a stack, and read the file, which lies in memory. All is for R's thread. */
#ifndef RCP_CAPTURE_STACKS_RPROF_H
#define RCP_CAPTURE_STACKS_RPROF_H

#include "base/span.h"

/* Whether Rprof(), or any other profiler that takes SIGPROF, is running for someone else. */
bool rcp_rprof_is_taken(void);

/* The file to give to Rprof(), or "" if none can be made. */
const char *rcp_rprof_open(void);
/* Takes charge of the Rprof() that has just been started on that file. */
bool rcp_rprof_adopt(void);
/* False once anyone has called Rprof() again. */
bool rcp_rprof_is_ours(void);
void rcp_rprof_close(void);

/* What R writes for the present stack, valid until the next call. It is empty if there is none, or
 * if Rprof() is no longer ours. One that R has cut ends in the frame "<outer frames missing>".
 * Safe in a signal handler, but not reentrant. */
rcp_span rcp_rprof_sample(void);

#endif
