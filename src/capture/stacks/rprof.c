#include "capture/stacks/rprof.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

/* R's line for a stack has at most 10,500 bytes. The names of new files come before it. */
enum { SAMPLE_SIZE = 1 << 17, REWIND_SIZE = 1 << 15, CLOSE_ON_EXEC = 1 };

static struct {
  int file;
  off_t offset;
  void (*write_stack)(int);
  FILE *stream; /* R's own, if it writes through one */
  char path[32];
} rprof = {.file = -1};

/* R 4.2 adds no frame to a line of this length. Later versions, which have no stream, write the
 * whole stack or nothing. */
enum { FULL_LINE = 10000 };
static const char missing_frames[] = "\"<outer frames missing>\" \n";

static char sample[SAMPLE_SIZE + sizeof missing_frames];

/* Every call of Rprof() replaces the handler before it closes the file, so this one shows that none
 * has come since ours. */
static void ignore_signal(int number) { (void)number; }
static void claim_signal(void) { signal(SIGPROF, ignore_signal); }

static struct sigaction present_action(void) {
  struct sigaction action = {0};
  sigaction(SIGPROF, NULL, &action);
  return action;
}

bool rcp_rprof_is_ours(void) { return present_action().sa_handler == ignore_signal; }

static long count_writes(void) {
  char text[512] = "";
  int file = open("/proc/thread-self/io", O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  const char *count = read(file, text, sizeof text - 1) > 0 ? strstr(text, "syscw:") : NULL;
  close(file);
  return count ? strtol(count + strlen("syscw:"), NULL, 10) : 0;
}

/* With `event = "elapsed"` there is no timer, and a stopped Rprof() leaves a handler too. Only a
 * running one writes when it gets the signal. */
bool rcp_rprof_is_taken(void) {
  struct itimerval timer = {0};
  getitimer(ITIMER_PROF, &timer);
  struct sigaction action = present_action();
  if (timerisset(&timer.it_interval) || action.sa_flags & SA_SIGINFO) return true;
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) return false;
  long before = count_writes();
  raise(SIGPROF);
  return count_writes() > before;
}

const char *rcp_rprof_open(void) {
  rcp_rprof_close();
  rprof.file = (int)syscall(SYS_memfd_create, "rcudaprof-stacks", CLOSE_ON_EXEC);
  snprintf(rprof.path, sizeof rprof.path, "/proc/self/fd/%d", rprof.file);
  return rprof.file < 0 ? "" : rprof.path;
}

/* R 4.2 writes through a stream, which holds a sample back. fflush(NULL) is no way out, since a
 * signal may come while R is within another. The C library chains its streams, newest first. */
static FILE *find_stream(const struct stat *ours) {
  FILE *found = NULL;
#ifdef __GLIBC__
  FILE *newest = fopen("/dev/null", "re");
  if (!newest) return NULL;
  for (FILE *stream = newest; stream && !found; stream = stream->_chain) {
    struct stat other;
    if (fstat(fileno(stream), &other) != 0) continue;
    if (other.st_dev == ours->st_dev && other.st_ino == ours->st_ino) found = stream;
  }
  fclose(newest);
#endif
  return found;
}

/* A stream that has been written to starts to fill a new buffer only after another flush. */
static bool lend_buffer(FILE *stream) {
  return setvbuf(stream, sample, _IOFBF, SAMPLE_SIZE) == 0 && fputc('\n', stream) != EOF &&
         fflush(stream) == 0;
}

static void rewind_file(void) {
  if (ftruncate(rprof.file, 0) == 0) rprof.offset = 0;
}

bool rcp_rprof_adopt(void) {
  setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
  rprof.write_stack = present_action().sa_handler;
  claim_signal();
  struct stat file;
  if (fstat(rprof.file, &file) != 0) return false;
  bool has_header = file.st_size > 0;
  rprof.stream = has_header ? NULL : find_stream(&file);
  rewind_file();
  return has_header || (rprof.stream && lend_buffer(rprof.stream));
}

void rcp_rprof_close(void) {
  if (rprof.file >= 0) close(rprof.file);
  rprof.file = -1;
}

static bool is_cut(rcp_span text) {
  while (rcp_skip(&text, "#File ")) {
    while (!rcp_is_empty(text) && *text.at++ != '\n') continue;
  }
  return rcp_length(text) > FULL_LINE;
}

/* The stream's buffer is ours, so nothing need reach the file. */
static size_t take_from_stream(void) {
  size_t size = __fpending(rprof.stream);
  __fpurge(rprof.stream);
  if (!is_cut((rcp_span){sample, sample + size})) return size;
  return (size_t)(stpcpy(sample + size - 1, missing_frames) - sample); /* over the line end */
}

static size_t take_from_file(void) {
  ssize_t size = pread(rprof.file, sample, SAMPLE_SIZE, rprof.offset);
  if (size < 0) size = 0;
  rprof.offset += size;
  if (rprof.offset >= REWIND_SIZE) rewind_file();
  return (size_t)size;
}

rcp_span rcp_rprof_sample(void) {
  if (!rcp_rprof_is_ours()) return rcp_span_of("");
  rprof.write_stack(SIGPROF);
  claim_signal(); /* R's handler installs itself again */
  return (rcp_span){sample, sample + (rprof.stream ? take_from_stream() : take_from_file())};
}
