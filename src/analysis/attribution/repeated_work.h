/* Finds the steps of a run from the repetition of its work on the GPU. */
#ifndef RCP_ANALYSIS_ATTRIBUTION_REPEATED_WORK_H
#define RCP_ANALYSIS_ATTRIBUTION_REPEATED_WORK_H

#include "analysis/attribution/scopes.h"
#include "analysis/attribution/step_list.h"

/* Some work must come at least three times, and three quarters of the intervals between those
   must hold the same work, which is half of all. The longest such period is the step. The layers of
   a model repeat as well, so if the run `is_model`, a period must also show that it is whole.
   Adds no step otherwise. It overwrites the launches. */
void rcp_find_repeated_work(const rcp_scopes *scopes, rcp_launch_list *launches, bool is_model,
                            rcp_step_list *steps);

#endif
