/* The reports of `nsys stats`, as aligned text, boxed text, CSV, TSV or JSON. stats_header.c reads
   a table's header and stats_rows.c a row. stats.c follows the tables, and stats_runs.c gives each
   to a run. stats_unread.c names what stands there instead of a table that we read. */
#ifndef RCP_FORMATS_NSYS_STATS_H
#define RCP_FORMATS_NSYS_STATS_H

#include "formats/common/timings.h"
#include "table/file.h"

/* Titles are absent from CSV and unreliable where ranks share a log, so headers tell these apart.
 */
typedef enum {
  RCP_NSYS_NO_REPORT,
  RCP_NSYS_KERNEL_SUMMARY,
  RCP_NSYS_SHAPE_SUMMARY, /* of kernels, by grid and block */
  RCP_NSYS_MEMORY_SUMMARY,
  RCP_NSYS_CALL_SUMMARY, /* of CUDA, the OS or another library: only the names differ */
  RCP_NSYS_RANGE_SUMMARY,
  RCP_NSYS_MIXED_SUMMARY, /* has a `Category` for each row */
  RCP_NSYS_SIZE_SUMMARY,  /* the memory summary's operations again, with their bytes */
  RCP_NSYS_GPU_TRACE,
  RCP_NSYS_API_TRACE,
  RCP_NSYS_RANGE_TRACE
} rcp_nsys_report;

static inline bool rcp_nsys_is_trace(rcp_nsys_report report) {
  return report >= RCP_NSYS_GPU_TRACE;
}

/* Where a time is read to. Only a row's kind says whose it is, unless all rows are calls. */
static inline int rcp_nsys_time_column(rcp_nsys_report report) {
  return report == RCP_NSYS_API_TRACE ? RCP_CPUTIME : RCP_GPUTIME;
}

/* A layout's style holds its report and, above that, a bit for each kind of row to drop. */
enum { RCP_NSYS_REPORT_MASK = 0xF };
#define RCP_NSYS_KIND_BIT(kind) ((RCP_NSYS_REPORT_MASK + 1) << (int)(kind))

enum {
  RCP_NSYS_GPU_KINDS = RCP_NSYS_KIND_BIT(RCP_KIND_KERNEL) | RCP_NSYS_KIND_BIT(RCP_KIND_MEMCPY) |
                       RCP_NSYS_KIND_BIT(RCP_KIND_MEMSET)
};

static inline rcp_nsys_report rcp_nsys_report_in(const rcp_layout *layout) {
  return (rcp_nsys_report)(layout->style & RCP_NSYS_REPORT_MASK);
}

rcp_nsys_report rcp_nsys_report_of(rcp_span line);

/* Whether a line is the header of any report, such as one that is not read. */
bool rcp_nsys_is_header(rcp_span line);

/* Whether a line is a header that was printed with `nohdrunit`. */
bool rcp_nsys_lacks_units(rcp_span line);

rcp_layout *rcp_nsys_layout(rcp_file *file, rcp_span header, rcp_nsys_report report);

/* An aligned trace has empty cells, so the rule of dashes under its header says where each cell
   starts. That becomes the field's style, which in a summary is the cell's number of words. */
void rcp_nsys_take_rule(rcp_layout *layout, const rcp_line *rule);

rcp_row_parser rcp_nsys_parse_row;
rcp_likeness rcp_nsys_likeness;
rcp_cell_reader rcp_nsys_read_whole, rcp_nsys_read_seconds, rcp_nsys_read_name,
    rcp_nsys_read_category;

/* Whether a line starts with a number, as rows do. */
bool rcp_nsys_is_row(rcp_span line);

typedef struct {
  unsigned reports;                           /* a bit for each that the run has had */
  rcp_text scripts[RCP_NSYS_REPORT_MASK + 1]; /* by report: the one that printed it, if known */
  int kinds;                                  /* RCP_NSYS_KIND_BIT of the work that those cover */
  bool lacks_kernels;                         /* nsys says so */
  rcp_text absence; /* the first report for which nsys found no data, in its words */
  rcp_text failure; /* the last one of GPU work that it could not make */
  int failed_kinds;
  double kernels, direct_launches, graph_launches;
} rcp_nsys_run;

typedef struct {
  rcp_file *file;
  RCP_VECTOR(rcp_nsys_run) runs;
  size_t first_open_run; /* earlier ones are of another database */
  rcp_text database, script;
  rcp_nsys_report last_report;
  bool may_interleave, is_interleaved;
} rcp_nsys_runs;

static inline rcp_nsys_run *rcp_nsys_current_run(const rcp_nsys_runs *runs) {
  return &runs->runs.at[runs->file->run];
}

void rcp_nsys_runs_init(rcp_nsys_runs *runs, rcp_file *file);

/* Takes note of the database that the next report is of, and of the script that prints it. */
void rcp_nsys_note_source(rcp_nsys_runs *runs, rcp_span name, rcp_span script);

/* Selects the run that a report belongs to. False on failure. */
bool rcp_nsys_choose_run(rcp_nsys_runs *runs, rcp_nsys_report report);

/* Counts a summary's row towards the current run's kernels and launches. */
void rcp_nsys_count_launches(rcp_nsys_runs *runs, rcp_kind kind, rcp_span name, double calls);

/* Marks the runs that lack work, and frees the list. */
void rcp_nsys_runs_finish(rcp_nsys_runs *runs);

/* ---- stats_json.c ---- */

typedef struct {
  enum { RCP_NSYS_JSON_OUTSIDE, RCP_NSYS_JSON_IN_LIST, RCP_NSYS_JSON_IN_OBJECT } state;
  size_t n_objects; /* in this list */
  rcp_bytes keys, values;
  rcp_line header, row; /* the last object as CSV */
} rcp_nsys_json;

typedef enum {
  RCP_NSYS_JSON_NONE, /* the line is not of a list */
  RCP_NSYS_JSON_START,
  RCP_NSYS_JSON_SYNTAX,
  RCP_NSYS_JSON_ROW,
  RCP_NSYS_JSON_END
} rcp_nsys_json_event;

/* Whether a line is a cell that only a report has. */
bool rcp_nsys_is_json_member(rcp_span line);
rcp_nsys_json_event rcp_nsys_take_json(rcp_nsys_json *json, rcp_worker *worker,
                                       const rcp_line *line);

/* ---- stats_unread.c ---- */

typedef struct {
  char report[64]; /* the one that nsys has last announced, or empty */
  bool awaits_header;
  char cause[400]; /* why a file without rows is refused, or empty */
} rcp_nsys_unread;

/* Whether a line shows a report, even one that is not read. */
bool rcp_nsys_is_unread(rcp_span line);

/* `script` is what follows `with [` in a line that announces a report. */
void rcp_nsys_note_script(rcp_nsys_unread *unread, rcp_span script);

/* Notes a report that was announced and has not come. */
void rcp_nsys_end_report(rcp_nsys_unread *unread, rcp_nsys_runs *runs);

/* For a table whose header we know and whose rows give none of ours. */
void rcp_nsys_note_unread_report(rcp_nsys_unread *unread, const char *otherwise);
void rcp_nsys_note_other_header(rcp_nsys_unread *unread, rcp_span header);

/* Sees each line that is of no table that we read. True if it is a reason for skipping a report. */
bool rcp_nsys_take_unread(rcp_nsys_unread *unread, rcp_nsys_runs *runs, const rcp_line *line);

#endif
