// Python's own functions, files and lines. The interpreter is whichever the process has, so its
// functions are looked up by name. All are of CPython's public C API, from 3.9 on.
#include "unwind.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_TEXT = 400, FIRST_BYTECODES = 2 };

typedef struct object object;

// PyMethodDef, whose layout is part of the stable ABI.
struct method {
  const char *name;
  object *(*function)(object *, object *);
  int flags;
  const char *doc;
};

static struct {
  int (*Py_IsInitialized)(void);
  int (*Py_AddPendingCall)(int (*)(void *), void *);
  void (*Py_DecRef)(object *);
  void (*Py_IncRef)(object *);
  int (*PyGILState_Ensure)(void);
  void (*PyGILState_Release)(int);
  void *(*PyGILState_GetThisThreadState)(void);
  object *(*PyThreadState_GetFrame)(void *);
  object *(*PyFrame_GetBack)(object *);
  object *(*PyFrame_GetCode)(object *);
  int (*PyFrame_GetLineNumber)(object *);
  object *(*PyObject_GetAttrString)(object *, const char *);
  const char *(*PyUnicode_AsUTF8)(object *);
  long (*PyLong_AsLong)(object *);
  void (*PyErr_Fetch)(object **, object **, object **);
  void (*PyErr_Restore)(object *, object *, object *);
  void *(*PyEval_SaveThread)(void);
  void (*PyEval_RestoreThread)(void *);
  object *(*PyImport_ImportModule)(const char *);
  object *(*PyCFunction_NewEx)(struct method *, object *, object *);
  object *(*PyObject_CallMethod)(object *, const char *, const char *, ...);
  object *(*PyObject_CallNoArgs)(object *);
  object *(*PySys_GetObject)(const char *);
  object *(*PyLong_FromUnsignedLong)(unsigned long);
  object *(*PyDict_GetItem)(object *, object *);
  // An older Python lacks these.
  int (*PyFrame_GetLasti)(object *);
  int (*PyGC_Disable)(void);
  int (*PyGC_Enable)(void);
} py;

// The collector's thread has this while it uses the interpreter, which must not end meanwhile.
static pthread_mutex_t in_use = PTHREAD_MUTEX_INITIALIZER;
static pid_t running_in; // 0 unless the interpreter will tell of its end.

static object *before_end(object *self, object *arguments) {
  (void)self, (void)arguments;
  if (running_in == getpid()) {
    void *state = py.PyEval_SaveThread();
    pthread_mutex_lock(&in_use);
    running_in = 0;
    pthread_mutex_unlock(&in_use);
    py.PyEval_RestoreThread(state);
  }
  return py.PyLong_FromUnsignedLong(0);
}

static void ask_for_end(void) {
  enum { METH_NOARGS = 4 };
  static struct method method = {"echogram", before_end, METH_NOARGS, NULL};
  int held = py.PyGILState_Ensure();
  object *type, *value, *traceback;
  py.PyErr_Fetch(&type, &value, &traceback);
  object *module = py.PyImport_ImportModule("atexit");
  object *function = module ? py.PyCFunction_NewEx(&method, NULL, NULL) : NULL;
  object *result = function ? py.PyObject_CallMethod(module, "register", "O", function) : NULL;
  running_in = result ? getpid() : 0;
  py.Py_DecRef(result);
  py.Py_DecRef(function);
  py.Py_DecRef(module);
  py.PyErr_Restore(type, value, traceback);
  py.PyGILState_Release(held);
}

#define FIND(name) (py.name = (__typeof__(py.name))dlsym(RTLD_DEFAULT, #name))

void python_start(void) {
  void *code = dlsym(RTLD_DEFAULT, "PyEval_EvalCode");
  bool found = code && FIND(Py_IsInitialized) && FIND(Py_AddPendingCall) && FIND(Py_DecRef) &&
               FIND(Py_IncRef) && FIND(PyGILState_Ensure) && FIND(PyGILState_Release) &&
               FIND(PyGILState_GetThisThreadState) && FIND(PyThreadState_GetFrame) &&
               FIND(PyFrame_GetBack) && FIND(PyFrame_GetCode) && FIND(PyFrame_GetLineNumber) &&
               FIND(PyObject_GetAttrString) && FIND(PyUnicode_AsUTF8) && FIND(PyLong_AsLong) &&
               FIND(PyErr_Fetch) && FIND(PyErr_Restore) && FIND(PyEval_SaveThread) &&
               FIND(PyEval_RestoreThread) && FIND(PyImport_ImportModule) &&
               FIND(PyCFunction_NewEx) && FIND(PyObject_CallMethod) && FIND(PyObject_CallNoArgs) &&
               FIND(PySys_GetObject) && FIND(PyLong_FromUnsignedLong) && FIND(PyDict_GetItem);
  if (found && FIND(PyGC_Enable) && FIND(PyGC_Disable))
    FIND(PyFrame_GetLasti);
  (void)dlerror(); // The failure is not the program's.
  python_code = found ? (uintptr_t)code : 0;
  if (found && py.Py_IsInitialized() && py.PyGILState_GetThisThreadState())
    ask_for_end();
}

bool python_is_there(void) { return running_in; }

bool python_with_gil(void (*function)(void *), void *argument) {
  pthread_mutex_lock(&in_use);
  bool runs = running_in && py.Py_IsInitialized();
  if (runs) {
    int held = py.PyGILState_Ensure();
    function(argument);
    py.PyGILState_Release(held);
  }
  pthread_mutex_unlock(&in_use);
  return runs;
}

bool python_call_soon(int (*function)(void *)) {
  return py.Py_IsInitialized() && !py.Py_AddPendingCall(function, NULL);
}

// Keeps the end of a text that is too long, which of a path says the most.
static bool copy_attribute(object *code, const char *name, char into[LONGEST_TEXT]) {
  object *value = py.PyObject_GetAttrString(code, name);
  const char *text = value ? py.PyUnicode_AsUTF8(value) : NULL;
  size_t length = text ? strlen(text) : 0;
  (void)snprintf(into, LONGEST_TEXT, "%s",
                 text ? text + (length < LONGEST_TEXT ? 0 : length - LONGEST_TEXT + 1) : "?");
  py.Py_DecRef(value);
  py.PyErr_Restore(NULL, NULL, NULL);
  return text;
}

static RARE void define(struct stacks *stacks, const struct frame_slot *slot, object *frame,
                        object *code) {
  char name[LONGEST_TEXT], file[LONGEST_TEXT];
  object *type, *value, *traceback;
  py.PyErr_Fetch(&type, &value, &traceback);
  if (!copy_attribute(code, "co_qualname", name))
    copy_attribute(code, "co_name", name);
  copy_attribute(code, "co_filename", file);
  object *first_line = py.PyObject_GetAttrString(code, "co_firstlineno");
  struct python_frame_record record = {.head.number = slot->number,
                                       .caller = slot->caller,
                                       .line = py.PyFrame_GetLineNumber(frame),
                                       .first_line =
                                           first_line ? (int32_t)py.PyLong_AsLong(first_line) : 0};
  py.Py_DecRef(first_line);
  py.PyErr_Restore(type, value, traceback);
  const char *texts[] = {name, file};
  log_definition(stacks->thread, PYTHON_FRAME, &record.head, sizeof record, NULL, 0, texts, 2);
  py.Py_IncRef(code); // Its address stands for it from now on.
}

// Takes the reference to the frame.
static int32_t number_of(struct stacks *stacks, int32_t caller, object *frame) {
  object *code = py.PyFrame_GetCode(frame);
  // A line takes a search, and the offset of the bytecode does not.
  uintptr_t place = (uintptr_t)(py.PyFrame_GetLasti ? py.PyFrame_GetLasti(frame)
                                                    : py.PyFrame_GetLineNumber(frame));
  // No address of machine code has the highest bit.
  struct frame_slot *slot =
      frame_slot(stacks, caller, mix(place << 48 | place >> 16, (uintptr_t)code) | 1ULL << 63);
  if (slot && slot->number == NO_FRAME) {
    slot->number = stacks->frames++;
    define(stacks, slot, frame, code);
  }
  py.Py_DecRef(code);
  py.Py_DecRef(frame);
  return slot ? slot->number : caller;
}

// Frame objects are made on demand, which must not run the program's finalizers.
static bool pause_collecting(void) { return py.PyGC_Disable && py.PyGC_Disable(); }

// Takes the reference to the frame, and turns the garbage collector on again if it was.
static int32_t number_all(struct stacks *stacks, object *frame, bool collects) {
  object **frames = (object **)stacks->text;
  int count = 0, innermost = 0;
  for (; frame && count < DEEPEST_FRAMES; frame = py.PyFrame_GetBack(frame))
    frames[count++] = frame;
  py.Py_DecRef(frame);
  // The interpreter looks up from its work on entering a function, which has not run by then.
  if (count > 1 && py.PyFrame_GetLasti && py.PyFrame_GetLasti(frames[0]) <= FIRST_BYTECODES)
    py.Py_DecRef(frames[innermost++]);
  int32_t number = NO_FRAME;
  while (count > innermost)
    number = number_of(stacks, number, frames[--count]);
  if (collects)
    py.PyGC_Enable();
  return number;
}

int32_t python_stack(struct stacks *stacks) {
  void *state = py.Py_IsInitialized() ? py.PyGILState_GetThisThreadState() : NULL;
  if (!state)
    return NO_FRAME;
  // mpi4py lets go of the GIL around a call, and takes it again straight after.
  int held = py.PyGILState_Ensure();
  bool collects = pause_collecting();
  int32_t number = number_all(stacks, py.PyThreadState_GetFrame(state), collects);
  py.PyGILState_Release(held);
  return number;
}

int32_t python_stack_of(struct stacks *stacks, pthread_t thread) {
  bool collects = pause_collecting();
  object *function = py.PySys_GetObject("_current_frames");
  object *all = function ? py.PyObject_CallNoArgs(function) : NULL;
  object *key = all ? py.PyLong_FromUnsignedLong((unsigned long)thread) : NULL;
  object *frame = key ? py.PyDict_GetItem(all, key) : NULL;
  py.PyErr_Restore(NULL, NULL, NULL);
  py.Py_IncRef(frame);
  py.Py_DecRef(key);
  py.Py_DecRef(all);
  return number_all(stacks, frame, collects);
}
