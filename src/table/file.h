/* What one file, or pasted text, adds to a table: runs, rows, facts and problems. One thread parses
   it. Rows that it parses wait here until R has allocated the result. Blocks that hold nothing but
   rows are only counted, and all threads later parse them straight into place. */
#ifndef RCP_TABLE_FILE_H
#define RCP_TABLE_FILE_H

#include "base/map.h"
#include "model/side_tables.h"
#include "table/frames.h"
#include "table/layout.h"
#include "table/wanted.h"

enum { RCP_MAX_COLUMNS = 16384 };

/* Something known about a run. The key is "metadata" or a column of profileRuns(). */
typedef struct {
  int run;
  const char *key; /* static */
  rcp_text value;
} rcp_fact;

typedef enum {
  RCP_REMARK,  /* the tool's own warning */
  RCP_NO_WORK, /* the tool says that it saw no GPU work */
  RCP_DAMAGE,  /* a line that could not be read */
  RCP_LOSS,    /* records are missing */
  RCP_FAILURE  /* the tool reports an error */
} rcp_problem_type;

typedef struct {
  int run;
  rcp_problem_type type;
  uint64_t line; /* 0 if it has none */
  rcp_text cause, excerpt;
} rcp_problem;

typedef RCP_VECTOR(rcp_problem) rcp_problems;

/* A time in which one statement of R was the current one. It gives no row. */
typedef struct {
  int run;
  rcp_text code, location;
  double start, end;
} rcp_statement_interval;

typedef struct rcp_file rcp_file;

/* Consecutive rows of one run and layout. Filling a table is a task for each. */
struct rcp_segment {
  const rcp_layout *layout;
  int run;
  size_t n_rows;
  size_t n_slots; /* cells per row; a layout may gain more after this segment */
  bool deferred;
  size_t first_cell;     /* in the file's `staged`, unless deferred */
  size_t block;          /* if deferred; never the first */
  uint64_t lines_before; /* if deferred */
  const void *records;   /* if its rows are yet to be made of those */
  size_t first_record;
  size_t n_unread;      /* rows that it stands for, if it has none */
  rcp_kind unread_kind; /* of the first of those */

  /* These are for the table's copy of it. */
  rcp_file *file;
  int table_run; /* counted over all files, from 0 */
  size_t first_row;
  rcp_problems problems;
  bool failed;
  atomic_bool is_filled; /* from then on, the calling thread may read its texts */
};

struct rcp_file {
  rcp_source source;
  rcp_error error;
  const rcp_schema *schema;
  const char *format;
  const char *const *signs; /* of the format being parsed; see signs.h */
  rcp_worker *worker;
  bool headers_only;         /* only the facts are wanted, so a parser may pass over its rows */
  bool lasts_as_its_records; /* it has no session, so each run lasts until its last record */
  bool is_read_again;        /* filling the table needs the source */
  rcp_wanted wanted;
  bool lacks_ranges, lacks_launches; /* as not wanted; a launch is a call and its work */
  bool lacks_far_events;             /* of a trace: those that say nothing of the window */
  bool needs_all;                    /* only the records that it lacks could settle a doubt */

  int n_runs;
  int first_run; /* its place among the runs of all files, once the table is planned */
  int run;       /* the one that new rows, facts and problems go to */
  RCP_VECTOR(rcp_fact) facts;
  rcp_problems problems;
  rcp_problems strays; /* foreign lines since the last row, which the next makes problems */
  RCP_VECTOR(rcp_statement_interval) statement_intervals;
  rcp_logged_frames frames;
  RCP_VECTOR(rcp_cell) side_tables[RCP_N_SIDE_TABLES]; /* each a row after another */
  int64_t memory_origin; /* where rows have stamps, the one that the side table counts from */
  rcp_map main_threads;  /* by run, where the file names one */

  /* Columns are the schema's, then the file's own. */
  rcp_dictionary own_names;
  RCP_VECTOR(rcp_type) own_types;
  RCP_VECTOR(int) own_places; /* where the table has put each */

  rcp_layout *layouts;
  rcp_layout *bulk; /* if set, reads every line that looks like a row; see walk.h */
  RCP_VECTOR(rcp_segment) segments;
  RCP_VECTOR(rcp_cell) staged;
  RCP_VECTOR(rcp_cell) cells;
  rcp_row row;

  void *kept; /* by the format, for rcp_defer_rows */
  void (*free_kept)(void *kept);
};

void rcp_free_kept(rcp_file *file);
void rcp_file_free(rcp_file *file);

/* Frees what only parsing needs, unless some of that was put off. The next of many small files then
   finds that memory still in the cache. */
void rcp_file_shrink(rcp_file *file);

/* True once parsing should stop, for whatever reason. */
bool rcp_file_failed(rcp_file *file);

/* A file starts with one run, number 0. */
void rcp_begin_run(rcp_file *file);
void rcp_add_fact(rcp_file *file, const char *key, rcp_span value);
void rcp_add_text_fact(rcp_file *file, const char *key, rcp_text value);
void rcp_add_number_fact(rcp_file *file, const char *key, int64_t value);

/* The cells of a new row of the current run, all NA and valid until the next. NULL without memory.
 */
rcp_cell *rcp_add_side_row(rcp_file *file, rcp_side_table table);

/* `line` may be NULL. */
void rcp_add_problem(rcp_file *file, rcp_problem_type type, const rcp_line *line, rcp_span cause);
void rcp_push_problem(rcp_problems *problems, rcp_worker *worker, int run, rcp_problem_type type,
                      const rcp_line *line, rcp_span cause);

/* Lists a line that could not be read. If the file ends within it, that is the cause instead. */
void rcp_add_damage(rcp_file *file, const rcp_line *line, const char *cause);

/* Says that records of the current run are missing, at no particular line. */
void rcp_add_loss(rcp_file *file, const char *cause);

static inline int rcp_column_count(const rcp_file *file) {
  return file->schema->n_columns + (int)file->own_types.n;
}
rcp_type rcp_column_type(const rcp_file *file, int column);

/* Both give RCP_NO_COLUMN on failure. Own columns are created when first named. */
int rcp_standard_column(const rcp_file *file, rcp_span name);
int rcp_own_column(rcp_file *file, rcp_span name, rcp_type type);

/* The file owns it. NULL without memory. */
rcp_layout *rcp_new_layout(rcp_file *file, rcp_row_parser *parse, char separator);

/* A blank row, or NULL on failure. Finish it with rcp_end_row before starting another. */
rcp_row *rcp_begin_row(rcp_file *file, rcp_layout *layout);

/* Keeps or drops the row, and lists its flaw as a problem at `line`, which may be NULL. */
void rcp_end_row(rcp_file *file, bool keep, const rcp_line *line);

/* A run's rows must be together. A format whose runs interleave calls this after its last row. */
void rcp_gather_runs(rcp_file *file);

void rcp_drop_rows(rcp_file *file);

void rcp_defer_block(rcp_file *file, size_t block, size_t n_rows, uint64_t lines_before);

/* Counts rows of the current run, which the layout's `make_row` makes from `position` on when the
   table is filled: in any thread, and with no copy on the way. The records must lie in what the
   file keeps, and each that fits the layout must be counted, in order. */
void rcp_defer_rows(rcp_file *file, const rcp_layout *layout, const void *records, size_t position,
                    size_t n_rows);

/* Counts rows of the current run that are not wanted, so that the others know their positions. */
void rcp_pass_over_rows(rcp_file *file, const rcp_layout *layout, rcp_kind kind, size_t n_rows);

#endif
