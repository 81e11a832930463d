// The streams of stdio. The C library's own reads and writes cannot be stood in for, so a call is
// timed if the stream's buffer will not do for it, and counts the bytes that pass the buffer.
#undef _FORTIFY_SOURCE
#include "timed.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-inconsistent-*)

// How much fprintf writes shows only afterwards.
enum { USUAL_LINE = 256 };

// Another thread may move these pointers meanwhile, which at worst miscounts a call.
static int64_t unwritten(const FILE *stream) {
  return stream->_IO_write_ptr - stream->_IO_write_base;
}

static int64_t unread(const FILE *stream) { return stream->_IO_read_end - stream->_IO_read_ptr; }

static bool fits(const FILE *stream, size_t bytes) {
  return stream->_IO_write_ptr + bytes <= stream->_IO_write_end;
}

// A call that has only made the buffer counts as neither a read nor a write.
static void end(const struct access *call, uint16_t flags, int64_t bytes) {
  access_end(call, flags, bytes > 0 ? bytes : -1);
}

#define STREAM(type, function, shown, stays_in_buffer, flags, held, moved, parameters, arguments)  \
  type(function) parameters;                                                                       \
  STAND_IN(function)                                                                               \
  EXPORTED type(function) parameters {                                                             \
    struct access call;                                                                            \
    if ((stays_in_buffer) || !access_begin(&call, HERE(shown), stream->_fileno))                   \
      return NEXT(function) arguments;                                                             \
    int64_t before = (held);                                                                       \
    type result = NEXT(function) arguments;                                                        \
    end(&call, flags, before + (int64_t)(moved) - (held));                                         \
    return result;                                                                                 \
  }
#define WRITING(type, function, stays, ...)                                                        \
  STREAM(type, function, #function, stays, WRITES, unwritten(stream), __VA_ARGS__)
#define READING(type, function, shown, stays, ...)                                                 \
  STREAM(type, function, shown, stays, READS, -unread(stream), __VA_ARGS__)

WRITING(size_t, fwrite, !size || !count || fits(stream, size *count), size *result,
        (const void *bytes, size_t size, size_t count, FILE *stream), (bytes, size, count, stream))
WRITING(int, fputs, fits(stream, strlen(text)), result < 0 ? 0 : strlen(text),
        (const char *text, FILE *stream), (text, stream))
WRITING(int, fputc, fits(stream, 1), result != EOF, (int letter, FILE *stream), (letter, stream))
WRITING(int, putc, fits(stream, 1), result != EOF, (int letter, FILE *stream), (letter, stream))
WRITING(int, fflush, !stream || !unwritten(stream), 0, (FILE * stream), (stream))
WRITING(int, fseek, !unwritten(stream), 0, (FILE * stream, long at, int from), (stream, at, from))
WRITING(int, fseeko, !unwritten(stream), 0, (FILE * stream, off_t at, int from), (stream, at, from))
WRITING(int, fseeko64, !unwritten(stream), 0, (FILE * stream, off64_t at, int from),
        (stream, at, from))

READING(size_t, fread, "fread", !size || !count || size * count <= (size_t)unread(stream),
        size *result, (void *bytes, size_t size, size_t count, FILE *stream),
        (bytes, size, count, stream))
READING(size_t, __fread_chk, "fread", !size || !count || size * count <= (size_t)unread(stream),
        size *result, (void *bytes, size_t room, size_t size, size_t count, FILE *stream),
        (bytes, room, size, count, stream))
READING(char *, fgets, "fgets", size <= unread(stream), result ? strlen(result) : 0,
        (char *text, int size, FILE *stream), (text, size, stream))

int __vfprintf_chk(FILE *stream, int strictness, const char *format, va_list values);

// A line that is longer than usual is counted when it has been written, without its time.
static int print(const struct origin *origin, FILE *stream, int strictness, const char *format,
                 va_list values) {
  struct access call;
  bool timed = !fits(stream, USUAL_LINE) && access_begin(&call, origin, stream->_fileno);
  int64_t before = unwritten(stream);
  int length = strictness < 0 ? vfprintf(stream, format, values)
                              : __vfprintf_chk(stream, strictness, format, values);
  int64_t written = before + length - unwritten(stream);
  if (timed && written <= 0 && timed_stop(call.thread))
    thread_release(call.thread);
  else if (timed || (written > 0 && access_begin(&call, origin, stream->_fileno)))
    end(&call, WRITES, written);
  return length;
}

#define PRINT(strictness)                                                                          \
  va_list values;                                                                                  \
  va_start(values, format);                                                                        \
  int length = print(HERE("fprintf"), stream, strictness, format, values);                         \
  va_end(values);                                                                                  \
  return length

EXPORTED int fprintf(FILE *stream, const char *format, ...) { PRINT(-1); }

EXPORTED int __fprintf_chk(FILE *stream, int strictness, const char *format, ...) {
  PRINT(strictness);
}

#define OPEN(function)                                                                             \
  STAND_IN(function)                                                                               \
  EXPORTED FILE *function(const char *path, const char *mode) {                                    \
    struct access call = access_begin_open();                                                      \
    FILE *stream = NEXT(function)(path, mode);                                                     \
    access_end_open(&call, HERE("fopen"), stream ? stream->_fileno : -1);                          \
    return stream;                                                                                 \
  }

OPEN(fopen)
OPEN(fopen64)

STAND_IN(fclose)
EXPORTED int fclose(FILE *stream) {
  struct access call;
  int file = stream->_fileno;
  int64_t left = unwritten(stream);
  bool timed = access_begin_close(&call, HERE("fclose"), file);
  int result = NEXT(fclose)(stream);
  descriptor_changed(file);
  if (timed)
    end(&call, WRITES, result ? 0 : left);
  return result;
}

// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-inconsistent-*)
