package io.echogram.ingest.collector;

import java.util.regex.Pattern;

/**
 * A program or library, as it was while the job ran.
 *
 * @param path empty for code that was made at run time
 * @param size 0 if it was no file
 */
public record RecordedModule(String path, long size, long changed, int role) {
  static final int PLAIN = 0;
  static final int COLLECTOR = 1;
  static final int PYTHON = 2;

  /** MPI's own libraries, and its bindings. */
  private static final Pattern MPI =
      Pattern.compile(
          ".*/(lib(mpi|mpi_[^/]*|mpich[^/]*|mpifort[^/]*|mpicxx|fmpich|open-(pal|rte)|mca_[^/]*|pmix)\\.so[^/]*|mca_[^/]*|mpi4py/MPI\\.[^/]*)");

  /** What a compiler links every program of a language to. */
  private static final Pattern RUNTIME =
      Pattern.compile(
          "\\[vdso]|.*/(ld-[^/]*|lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\\+\\+|c\\+\\+(abi)?|gfortran|quadmath|atomic|gomp|omp|iomp5|ifcore(mt)?|imf|svml|intlc|[atl]san|ubsan)(-[\\d.]+)?\\.so[^/]*)");

  static RecordedModule read(RecordView record) {
    return new RecordedModule(
        record.texts(40, 1).get(0), record.i64(24), record.i64(32), record.i32(8));
  }

  /** Whether its functions have a place in a call path. */
  boolean isShown() {
    return role == PLAIN && !MPI.matcher(path).matches();
  }

  boolean isRuntime() {
    return RUNTIME.matcher(path).matches();
  }

  /** As a program is linked to it: "libpetsc.so.3" for "/usr/lib/libpetsc.so.3.18.5". */
  String name() {
    return path.substring(path.lastIndexOf('/') + 1).replaceFirst("(\\.so\\.\\d+)\\..*", "$1");
  }
}
