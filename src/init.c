/* Registers the .Call entry points. */
#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>
#include <Rinternals.h>

#include "glue/annotations.h"
#include "glue/capture.h"
#include "glue/critical_path.h"
#include "glue/lazy_vector.h"
#include "glue/model.h"
#include "glue/packed_strings.h"
#include "glue/read.h"
#include "glue/slices.h"
#include "glue/summary.h"
#include "glue/timeline.h"
#include "glue/write.h"

/* The cast through void (*)(void) tells the compiler that the change of type is meant. */
#define ENTRY(name, arguments) \
  { #name, (DL_FUNC)(void (*)(void))(name), arguments }

static const R_CallMethodDef entries[] = {
    ENTRY(R_cudaProfilerInitialize, 3),
    ENTRY(R_cudaProfilerToggle, 1),
    ENTRY(C_capture_recording, 0),
    ENTRY(C_capture_survey, 0),
    ENTRY(C_capture_check, 3),
    ENTRY(C_push_range, 1),
    ENTRY(C_pop_range, 0),
    ENTRY(C_end_step, 1),
    ENTRY(C_define_statements, 3),
    ENTRY(C_enter_statement, 2),
    ENTRY(C_current_statement, 0),
    ENTRY(C_open_stacks, 0),
    ENTRY(C_start_stacks, 1),
    ENTRY(C_stop_stacks, 0),
    ENTRY(C_kernel_names, 2),
    ENTRY(C_is_communication, 1),
    ENTRY(C_work_categories, 3),
    ENTRY(C_group_rows, 1),
    ENTRY(C_group_sums, 3),
    ENTRY(C_group_timings, 3),
    ENTRY(C_hash_numbers, 1),
    ENTRY(C_rows_within, 2),
    ENTRY(C_slice_numbers, 3),
    ENTRY(C_sweep_devices, 1),
    ENTRY(C_explain_gaps, 1),
    ENTRY(C_critical_path, 1),
    ENTRY(C_read, 2),
    ENTRY(C_list_folder, 1),
    ENTRY(C_record_model, 0),
    ENTRY(C_write_log, 2),
    ENTRY(C_write_trace, 2),
    ENTRY(C_write_bytes, 2),
    ENTRY(C_join_logs, 2),
    ENTRY(C_is_same_file, 2),
    {NULL, NULL, 0},
};

attribute_visible void R_init_RCUDAProf(DllInfo *dll);

void R_init_RCUDAProf(DllInfo *dll) {
  R_registerRoutines(dll, NULL, entries, NULL, NULL);
  R_useDynamicSymbols(dll, FALSE);
  rcp_register_lazy_vectors(dll);
  rcp_register_packed_strings(dll);
}
