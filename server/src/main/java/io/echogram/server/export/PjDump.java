package io.echogram.server.export;

import static io.echogram.schemas.Values.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.Container;
import io.echogram.schemas.avro.Lane;
import io.echogram.schemas.avro.LinkLabel;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.CallRow;
import io.echogram.server.table.TextWriter;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The rows that pj_dump writes for containers, states and links. No CSV library writes its comma
 * and space between fields.
 */
final class PjDump {
  /** The name and the type of the container that holds all others. */
  private static final String ROOT = "0";

  /** SimGrid's words, for messages that were never Paje links. */
  private static final LinkLabel MPI_MESSAGE = new LinkLabel(ROOT, "MPI_LINK", "PTP");

  private static final Pattern NEEDS_QUOTES = Pattern.compile("[,\"\r\n]");

  private final Writer out;
  private final Catalog names;
  private long links;

  private PjDump(Writer out, Catalog names) {
    this.out = out;
    this.names = names;
  }

  static List<String> write(RunView run, OutputStream stream) throws IOException {
    Writer out = new BufferedWriter(new OutputStreamWriter(stream, UTF_8), 1 << 16);
    PjDump dump = new PjDump(out, run.catalog());
    dump.containers(run);
    OrderedFacts.calls(run, dump::state);
    OrderedFacts.messages(run, dump::link);
    out.flush();
    return dump.links == 0
        ? List.of()
        : List.of("The links' keys are serial numbers: the trace's own are not kept.");
  }

  private void containers(RunView run) throws IOException {
    begin("Container", ROOT, ROOT, Math.min(0, run.start()), run.end());
    last(ROOT);
    for (int id = 0; id < names.containers().size(); id++) {
      Container container = names.containers().get(id);
      boolean top = container.getParent() == NONE;
      // The root is listed too if something happened in it.
      if (!(top && container.getName().equals(ROOT) && container.getType().equals(ROOT))) {
        long end = names.trait(id, TraitKind.DESTROYED).orElse(run.end());
        begin(
            "Container",
            top ? ROOT : name(container.getParent()),
            container.getType(),
            Math.max(run.start(), names.isUnordered() ? names.born(id) : container.getCreatedNs()),
            end);
        last(container.getName());
      }
    }
  }

  private void state(CallRow call) throws IOException {
    Lane lane = names.lanes().get(call.lane());
    begin("State", name(lane.getContainer()), lane.getName(), call.start(), call.end());
    // pj_dump writes the depth as a real number.
    out.append(", ").append(Long.toString(call.depth())).append(".000000000");
    last(names.sites().get(call.site()).getFunction());
  }

  private void link(MessageRow message) throws IOException {
    int id = message.label();
    LinkLabel label = id == NONE ? MPI_MESSAGE : names.linkLabels().get(id);
    begin("Link", label.getContainer(), label.getType(), message.sent(), message.received());
    text(label.getValue());
    text(name(message.sender()));
    text(name(message.receiver()));
    last(Long.toString(++links));
  }

  private String name(int container) {
    return names.containers().get(container).getName();
  }

  private void begin(String kind, String container, String type, long start, long end)
      throws IOException {
    out.write(kind);
    text(container);
    text(type);
    seconds(start);
    seconds(end);
    seconds(end - start);
  }

  private void last(String text) throws IOException {
    text(text);
    out.write('\n');
  }

  private void seconds(long nanos) throws IOException {
    out.append(", ").append(BigDecimal.valueOf(nanos, 9).toPlainString());
  }

  /** A quote counts only straight after the comma, so a quoted field goes without the space. */
  private void text(String text) throws IOException {
    String safe = TextWriter.defuse(text);
    if (NEEDS_QUOTES.matcher(safe).find()) {
      out.append(",\"").append(safe.replace("\"", "\"\"")).append('"');
    } else {
      out.append(", ").append(safe);
    }
  }
}
