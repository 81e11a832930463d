package io.echogram.server.table.time;

import static io.echogram.server.table.Column.integer;
import static io.echogram.server.table.Column.number;
import static io.echogram.server.table.Column.text;
import static io.echogram.server.table.Parameter.FROM;
import static io.echogram.server.table.Parameter.RANK;
import static io.echogram.server.table.Parameter.TO;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.FileUse;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.List;

/** The files table. */
public final class FilesTable extends Table {
  public FilesTable() {
    super(
        "files",
        "MPI-IO and POSIX I/O by rank, file and calling line, longest first. Only Echogram's collector records them.",
        List.of(FROM, TO, RANK),
        List.of(
            text("rank", "The rank."),
            text("file", "The file's path."),
            integer("reads", "The calls that read from it."),
            integer("read_bytes", "What they read."),
            integer("writes", "The calls that write to it."),
            integer("written_bytes", "What they wrote."),
            number("time_s", "The time in the calls, without waits for other ranks."),
            text("source", "The program's line that makes the calls, if the trace tells."),
            text("function", "What is called, such as pwrite or MPI_File_sync."),
            number("bytes_per_s", "The bytes over the time; null for calls that move none.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Catalog names = run.catalog();
    for (FileUse use : FileUse.of(run, query)) {
      out.text(names.name(use.rank())).text(use.file());
      out.integer(use.reads()).integer(use.readBytes());
      out.integer(use.writes()).integer(use.writtenBytes());
      out.seconds(use.time()).text(names.source(use.site())).text(names.function(use.site()));
      out.real(use.bytes() == 0 ? Double.NaN : 1e9 * (double) use.bytes() / (double) use.time());
    }
  }
}
