package io.echogram.ingest.paraver;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.paraver.Ids.Site;
import io.echogram.ingest.trace.Access;
import io.echogram.ingest.trace.TraceSink;
import org.jspecify.annotations.Nullable;

/** What the events of one thread's present call tell of a file. */
final class FileCall {
  /** Descriptors are small numbers that a process uses again. */
  private static final int MOST_DESCRIPTORS = 1024;

  long descriptor = UNKNOWN;
  long bytes = UNKNOWN;

  /** Only a call that opens a file names it. */
  @Nullable String name;

  void clear() {
    descriptor = bytes = UNKNOWN;
    name = null;
  }

  /** Tells the sink of a call that has returned, if it was on a file. */
  void tell(Site site, Task task, long entry, long exit, TraceSink sink) {
    if (descriptor == UNKNOWN && bytes == UNKNOWN) {
      return;
    }
    if (name != null && descriptor >= 0 && descriptor < MOST_DESCRIPTORS) {
      task.files.put(descriptor, name);
    }
    String file =
        name != null
            ? name
            : descriptor == UNKNOWN
                ? "(MPI-IO)"
                : task.files.getOrDefault(descriptor, "descriptor " + descriptor);
    if (site.name().contains("close")) {
      task.files.remove(descriptor);
    }
    Access.Kind kind =
        bytes == UNKNOWN
            ? Access.Kind.OTHER
            : site.name().contains("read")
                ? Access.Kind.READ
                : site.name().contains("write") ? Access.Kind.WRITE : Access.Kind.OTHER;
    long moved = kind == Access.Kind.OTHER ? 0 : bytes;
    sink.access(task.container, new Access(site.id(), file, kind, 1, moved, exit - entry), exit);
  }
}
