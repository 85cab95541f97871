/* Runs a read: threads parse, R allocates the columns, threads fill them. */
#include "glue/read.h"

#include <setjmp.h>
#include <stdlib.h>
#include <time.h>

#include "analysis/derive.h"
#include "formats/format.h"
#include "formats/recognise.h"
#include "glue/frame.h"
#include "glue/lists.h"
#include "glue/run_details.h"
#include "table/fill.h"

/* About how much of a large read is done when a stage begins, and how much its loop then adds. The
   last two have many small loops, whose progress says nothing. */
typedef struct {
  double before, own;
} stage;

static const stage parsing = {0, 0.45}, filling = {0.45, 0.2}, deriving = {0.65, 0},
                   collecting = {0.9, 0};

typedef struct {
  SEXP inputs;
  SEXP interrupt; /* where R wanted to jump when it was interrupted */
  const char *reader;
  uint32_t threads;
  bool headers_only;
  rcp_wanted wanted;
  SEXP progress;
  stage stage;
  time_t last_report;
  rcp_pool pool;
  rcp_file *files;
  size_t n_files;
  rcp_table table;
  uint64_t room; /* made in R's heap */
  rcp_strings strings;
  rcp_error error;
} read_job;

static void report_progress(read_job *job) {
  time_t now = time(NULL);
  if (now <= job->last_report) return;
  job->last_report = now;
  double share = job->stage.before + job->stage.own * rcp_share_done(&job->pool);
  Rf_eval(PROTECT(Rf_lang2(job->progress, PROTECT(Rf_ScalarReal(share)))), R_BaseEnv);
  UNPROTECT(2);
}

/* The main thread does this between its tasks, so that the other threads never wait for R. */
static SEXP attend_to_r(void *data) {
  read_job *job = data;
  R_CheckUserInterrupt();
  rcp_make_room(job->pool.forecast, &job->room);
  if (job->strings.table) rcp_strings_catch_up(&job->strings);
  report_progress(job);
  return R_NilValue;
}

static void catch_jump(void *landing, Rboolean jump) {
  if (jump) longjmp(*(jmp_buf *)landing, 1);
}

/* R must not jump while other threads run. The jump is caught here and resumed in `failure`. */
static bool check_in_with_r(void *job) {
  jmp_buf landing;
  if (setjmp(landing)) return true;
  R_UnwindProtect(attend_to_r, job, catch_jump, &landing, ((read_job *)job)->interrupt);
  return false;
}

static SEXP failure(read_job *job) {
  if (job->pool.halt == RCP_ECANCELLED) R_ContinueUnwind(job->interrupt);
  rcp_fail_memory(&job->error);
  SEXP fields = PROTECT(Rf_mkNamed(STRSXP, (const char *[]){"kind", "message", ""}));
  SET_STRING_ELT(fields, 0, Rf_mkChar(rcp_status_name(job->error.status)));
  SET_STRING_ELT(fields, 1, Rf_mkCharCE(job->error.message, CE_UTF8));
  UNPROTECT(1);
  return fields;
}

static bool prepare(read_job *job) {
  job->files = calloc((size_t)XLENGTH(job->inputs), sizeof *job->files);
  if (!job->files || !rcp_pool_init(&job->pool, job->threads)) return false;
  job->n_files = (size_t)XLENGTH(job->inputs);
  job->pool.check_in = check_in_with_r;
  job->pool.check_in_context = job;
  for (size_t i = 0; i < job->n_files; i++) {
    SEXP input = VECTOR_ELT(job->inputs, (R_xlen_t)i);
    job->files[i].headers_only = job->headers_only;
    job->files[i].wanted = job->wanted;
    rcp_source *source = &job->files[i].source;
    if (TYPEOF(input) == RAWSXP) {
      const char *bytes = (const char *)RAW(input);
      source->memory = XLENGTH(input) ? (rcp_span){bytes, bytes + XLENGTH(input)} : rcp_span_of("");
    } else {
      source->path = Rf_translateChar(STRING_ELT(input, 0));
    }
  }
  return true;
}

static void parse_file(void *context, size_t index, rcp_worker *worker) {
  read_job *job = context;
  rcp_parse_file(&job->files[index], job->reader, worker);
}

static SEXP collect(read_job *job, SEXP columns) {
  SEXP result = PROTECT(RCP_NEW_LIST("columns", "sideTables", "rows", "unread", "files", "facts",
                                     "problems", "ascii"));
  rcp_set(result, "columns", columns);
  rcp_set(result, "sideTables", rcp_list_side_tables(&job->table, &job->strings));
  rcp_set(result, "rows", rcp_row_counts(&job->table));
  rcp_set(result, "unread", rcp_list_unread(&job->table));
  rcp_set(result, "files", rcp_list_files(&job->table));
  rcp_set(result, "facts", rcp_list_facts(&job->table, &job->strings));
  rcp_set(result, "problems", rcp_list_problems(&job->table, &job->strings));
  rcp_set(result, "ascii", Rf_ScalarLogical(!job->strings.has_non_ascii));
  UNPROTECT(1);
  return result;
}

static SEXP run(void *data) {
  read_job *job = data;
  if (!prepare(job)) return failure(job);
  rcp_parallel(job->pool.workers, job->n_files, parse_file, job);
  job->table = (rcp_table){.schema = rcp_reader_schema(job->reader),
                           .pool = &job->pool,
                           .files = job->files,
                           .n_files = job->n_files};
  if (job->pool.halt || rcp_table_plan(&job->table, &job->error)) return failure(job);

  job->strings.vectors = PROTECT(rcp_allocate_columns(&job->table, job->room));
  job->strings.table = &job->table;
  job->stage = filling;
  rcp_table_fill(&job->table);
  job->stage = deriving;
  rcp_derive_columns(&job->table);
  job->stage = collecting;
  SEXP columns = PROTECT(job->pool.halt ? R_NilValue : rcp_finish_columns(&job->strings));
  SEXP result = job->pool.halt ? R_NilValue : collect(job, columns);
  UNPROTECT(2);
  return job->pool.halt ? failure(job) : result;
}

static void release(void *data, Rboolean jump) {
  (void)jump;
  read_job *job = data;
  rcp_strings_free(&job->strings);
  rcp_table_free(&job->table);
  for (size_t i = 0; i < job->n_files; i++) rcp_file_free(&job->files[i]);
  free(job->files);
  rcp_pool_free(&job->pool);
}

static rcp_wanted wanted_of(SEXP selection) {
  rcp_wanted wanted = {0};
  if (Rf_isNull(selection)) return wanted;
  const int *left_out = LOGICAL_RO(rcp_get(selection, "leftOut"));
  for (int kind = 1; kind < RCP_PAST_KINDS; kind++) wanted.leaves_out[kind] = left_out[kind - 1];
  const double *window = rcp_get_doubles(selection, "window");
  wanted.has_window = window;
  if (window) {
    wanted.from = window[0];
    wanted.to = window[1];
  }
  return wanted;
}

SEXP C_read(SEXP inputs, SEXP options) {
  read_job job = {.inputs = inputs, /* the rest is zeroed, so release() is always safe */
                  .reader = CHAR(STRING_ELT(rcp_get(options, "reader"), 0)),
                  .threads = (uint32_t)Rf_asInteger(rcp_get(options, "threads")),
                  .headers_only = Rf_asLogical(rcp_get(options, "headersOnly")),
                  .wanted = wanted_of(rcp_get(options, "wanted")),
                  .progress = rcp_get(options, "progress"),
                  .stage = parsing,
                  .last_report = time(NULL) + 1};
  job.interrupt = PROTECT(R_MakeUnwindCont());
  SEXP result = R_UnwindProtect(run, &job, release, &job, NULL);
  UNPROTECT(1);
  return result;
}
