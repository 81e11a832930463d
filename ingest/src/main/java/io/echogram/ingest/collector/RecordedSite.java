package io.echogram.ingest.collector;

import io.echogram.ingest.preload.SourceNames;
import io.echogram.ingest.preload.Symbols;
import java.util.List;

/**
 * A place in the program, as the collector defines it.
 *
 * @param address in the module; of an MPI call, the one that it returns to
 * @param caller with {@code source}, what a simulation has looked up by itself; else empty
 */
public record RecordedSite(
    int sort,
    String name,
    String module,
    long address,
    long moduleSize,
    long moduleChanged,
    String caller,
    String source) {
  static final int MPI_CALL = 0;
  static final int FUNCTION = 1;
  static final int BLOCK = 2;

  /** No place, but a type signature or a reduction. */
  static final int NAME = 3;

  /** A call of POSIX I/O. */
  static final int FILE_CALL = 4;

  static RecordedSite read(RecordView record) {
    List<String> texts = record.texts(40, 4);
    return new RecordedSite(
        record.i32(8),
        texts.get(0),
        texts.get(1),
        record.i64(16),
        record.i64(24),
        record.i64(32),
        texts.get(2),
        texts.get(3));
  }

  RecordedModule file() {
    return new RecordedModule(module, moduleSize, moduleChanged, RecordedModule.PLAIN);
  }

  /** That of a function's first instruction, or of a call's last byte. */
  long instruction() {
    return sort == FUNCTION ? address : address - 1;
  }

  /** The place that the record itself tells. */
  public Symbols.Place told() {
    return new Symbols.Place(
        caller.isEmpty() ? null : SourceNames.of(caller, !source.matches(".*\\.[ch]\\w*:\\d+")),
        source.isEmpty() ? null : source,
        false);
  }
}
