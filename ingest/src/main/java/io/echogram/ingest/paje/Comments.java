package io.echogram.ingest.paje;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.simgrid.Actors;
import io.echogram.ingest.simgrid.SmpiTrace;
import io.echogram.ingest.text.BadLine;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Limits;
import io.echogram.schemas.anomaly.LiveAnomalies;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The comments that begin with {@code #@}, in which {@code echogram watch} adds to a simulation's
 * trace what SimGrid leaves out. docs/collector-format.md describes them.
 */
final class Comments {
  private final PajeLines lines;
  private final FieldTexts names;
  private final PajeDefinitions defined;
  private final TraceSink sink;
  private final SmpiTrace smpi;
  private final Actors actors;
  private final Map<Long, Container> containers = new HashMap<>();
  private final Map<String, Integer> hosts = new HashMap<>();

  Comments(
      PajeLines lines, FieldTexts names, PajeDefinitions defined, TraceSink sink, SmpiTrace smpi) {
    this.lines = lines;
    this.names = names;
    this.defined = defined;
    this.sink = sink;
    this.smpi = smpi;
    actors = smpi.actors();
  }

  void read() {
    if (lines.fields < 3 || lines.length(0) != 2 || lines.bytes[lines.from[0] + 1] != '@') {
      return;
    }
    String what = lines.text(1);
    if (lines.unterminated) {
      throw new BadLine("a comment of Echogram's always has its line end");
    }
    switch (what) {
      case "mpi" -> record();
      case "failed" -> sink.anomaly(LiveAnomalies.SIMULATION_FAILED, names.text(2));
      case "interrupted" -> sink.anomaly(LiveAnomalies.SIMULATION_INTERRUPTED, names.text(2));
      case "born" -> born(number(2), time());
      case "transfer" -> actors.transfer(number(2), host(5), host(6), number(4), time());
      case "arrived" -> actors.arrived(number(2), time());
      case "gone", "enter", "leave", "put", "get", "done" -> act(what, number(2), time());
      default -> {} // Somebody else's, or a later version's.
    }
  }

  private void record() {
    int rank = (int) Math.min(number(2), Integer.MAX_VALUE);
    try {
      smpi.recorded(rank, Base64.getDecoder().decode(lines.text(field(3))));
    } catch (IllegalArgumentException e) {
      throw new BadLine("the record is not Base64");
    } catch (Damage damage) {
      throw new BadLine(damage.reason());
    }
  }

  private void born(long actor, long time) {
    Container container = defined.createActor(names.keep(field(4)) + "-" + actor, field(5), time);
    containers.put(actor, container);
    actors.born(actor, container.id);
  }

  private void act(String what, long actor, long time) {
    if (!actors.has(actor)) {
      // An actor that is killed leaves its states after its end.
      return;
    }
    switch (what) {
      case "enter" -> actors.enter(actor, names.text(field(4)), time);
      case "leave" -> actors.leave(actor, time);
      case "put" -> actors.put(actor, number(4), number(5), put(), time);
      case "get" -> actors.get(actor, number(4), time);
      case "done" -> actors.done(number(4), actor, time);
      default -> {
        actors.gone(actor);
        defined.destroy(Objects.requireNonNull(containers.remove(actor)), time);
      }
    }
  }

  private Actors.Put put() {
    return lines.fields <= 6
        ? Actors.Put.AWAITED
        : lines.text(6).equals("eager") ? Actors.Put.EAGER : Actors.Put.DETACHED;
  }

  /** A transfer between hosts has no actors, so each host gets a rank for its transfers. */
  private int host(int field) {
    return hosts.computeIfAbsent(
        names.keep(field(field)),
        name -> defined.createActor(name + "-transfers", field, time()).id);
  }

  private long time() {
    long time = number(3);
    if (time > Limits.TIME_NS) {
      throw new BadLine("the time " + lines.quoted(3) + " is beyond 126 years");
    }
    return time;
  }

  private long number(int field) {
    try {
      return Math.max(0, Long.parseLong(lines.text(field(field))));
    } catch (NumberFormatException e) {
      throw new BadLine(lines.quoted(field) + " is not a whole number");
    }
  }

  private int field(int field) {
    if (field >= lines.fields) {
      throw new BadLine("fields are missing from " + lines.quotedLine());
    }
    return field;
  }
}
