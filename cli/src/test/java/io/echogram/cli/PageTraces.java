package io.echogram.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Small traces in JSON lines, each with what once misled a page. */
final class PageTraces {
  static final String DIVISION = "app::Vec<double, 3>::operator/(app::Vec<double, 3> const&) const";

  private final StringBuilder lines = new StringBuilder();

  private PageTraces() {}

  /** The ranks a and b. Three messages with the tags 10 to 12 share their call and both stamps. */
  static Path twins(Path file) throws IOException {
    PageTraces trace = new PageTraces();
    trace.enter("a", 0, "MPI_Startall").enter("b", 0, "MPI_Waitall");
    for (int tag = 10; tag <= 12; tag++) {
      trace.end("send", "a", 100, "b", tag).end("receive", "b", 900, "a", tag);
    }
    return trace.leave("a", 1000).leave("b", 1000).write(file);
  }

  /** One rank, whose functions have slashes in their names. */
  static Path slashes(Path file) throws IOException {
    PageTraces trace = new PageTraces();
    trace.enter("a", 0, "io").enter("a", 100, "flush").leave("a", 200).leave("a", 300);
    int time = 300;
    for (String name : List.of("io/flush", "/v1/users", "/v2/users", DIVISION)) {
      trace.enter("a", time, name).leave("a", time += 200);
    }
    return trace.write(file);
  }

  /** One message from a to b, whose receive is not recorded. */
  static Path onlyASend(Path file) throws IOException {
    PageTraces trace = new PageTraces();
    trace.enter("a", 0, "MPI_Send").end("send", "a", 10, "b", 1).leave("a", 20);
    return trace.enter("b", 0, "work").leave("b", 20).write(file);
  }

  private PageTraces enter(String rank, int micros, String function) {
    return add("enter", rank, micros, ", \"function\": \"" + function + "\"");
  }

  private PageTraces leave(String rank, int micros) {
    return add("leave", rank, micros, "");
  }

  private PageTraces end(String type, String rank, int micros, String peer, int tag) {
    return add(
        type, rank, micros, ", \"peer\": \"%s\", \"tag\": %d, \"bytes\": 8".formatted(peer, tag));
  }

  private PageTraces add(String type, String rank, int micros, String more) {
    lines.append(
        "{\"type\": \"%s\", \"rank\": \"%s\", \"time_ns\": %d%s}%n"
            .formatted(type, rank, 1000 * micros, more));
    return this;
  }

  private Path write(Path file) throws IOException {
    return Files.writeString(file, lines);
  }
}
