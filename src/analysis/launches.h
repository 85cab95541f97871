/* Finds launches whose GPU work the profiler has dropped. */
#ifndef RCP_ANALYSIS_LAUNCHES_H
#define RCP_ANALYSIS_LAUNCHES_H

#include "analysis/records.h"

rcp_screen rcp_may_lack_work;

/* A launch is not held to account if it failed, if it went into a graph under capture, or if its
   work may still have been queued when the recording ended. */
void rcp_check_launches(const rcp_records *records);

/* Whether a launch has no work. Only a whole run shows if that was lost, queued or captured. */
bool rcp_has_lone_launch(const rcp_records *records);

#endif
