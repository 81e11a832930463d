package io.echogram.server.export;

import static io.echogram.schemas.Values.UNKNOWN;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Durations;
import io.echogram.schemas.Limits;
import io.echogram.schemas.avro.Lane;
import io.echogram.schemas.avro.Site;
import io.echogram.server.report.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Chrome trace JSON. A rank is a process, with a thread for each of its lanes and one for the ends
 * of its messages: a flow must begin and end in a slice, and not every end is made in a call.
 */
final class ChromeTrace implements Nesting.Listener {
  /** A file that a failure cut short must not look whole. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .build();

  private final JsonGenerator out;
  private final Catalog names;

  /** Viewers drop what happens before 0. */
  private final long shift;

  private final BitSet communicating = new BitSet();
  private long flows;
  private long reversed;

  private ChromeTrace(RunView run, JsonGenerator out) {
    this.out = out;
    names = run.catalog();
    shift = Math.max(0, -run.start());
  }

  static List<String> write(RunView run, OutputStream stream) throws IOException {
    try (JsonGenerator out = JSON.createGenerator(stream)) {
      return new ChromeTrace(run, out).write(run);
    }
  }

  private List<String> write(RunView run) throws IOException {
    out.writeStartObject();
    out.writeStringField("displayTimeUnit", "ns");
    out.writeArrayFieldStart("traceEvents");
    Nesting nesting = new Nesting(this);
    OrderedFacts.calls(run, nesting::add);
    long cutShort = nesting.finish();
    OrderedFacts.messages(run, this::message);
    // Last, since a running run gains ranks while it is read.
    nameTracks();
    out.writeEndArray();
    out.writeEndObject();

    List<String> notes = new ArrayList<>();
    if (shift > 0) {
      notes.add(
          "The trace starts before 0, so every time is later by "
              + Durations.describe(shift)
              + ".");
    }
    if (cutShort > 0) {
      notes.add(
          "Cut short so as to nest, since the trace's times step back: "
              + Words.count(cutShort, "call")
              + ".");
    }
    if (reversed > 0) {
      notes.add(
          "Drawn from the receive to the send, which is stamped later: "
              + Words.count(reversed, "message")
              + ".");
    }
    return notes;
  }

  @Override
  public void enter(int lane, int site, long time, boolean unfinished) throws IOException {
    Site called = names.sites().get(site);
    begin("B", names.lanes().get(lane).getContainer(), laneThread(lane), time);
    label("call", called.getFunction());
    if (called.getSource() != null || unfinished) {
      out.writeObjectFieldStart("args");
      if (called.getSource() != null) {
        out.writeStringField("source", called.getSource());
      }
      if (unfinished) {
        out.writeBooleanField("unfinished", true);
      }
      out.writeEndObject();
    }
    end();
  }

  @Override
  public void leave(int lane, long time) throws IOException {
    begin("E", names.lanes().get(lane).getContainer(), laneThread(lane), time);
    end();
  }

  private void message(MessageRow message) throws IOException {
    // Viewers drop a flow that ends before it begins.
    boolean forward = message.sent() <= message.received();
    String flow = forward ? "message" : "message received before sent";
    flows++;
    reversed += forward ? 0 : 1;
    messageEnd(message, forward, "s", flow);
    messageEnd(message, !forward, "f", flow);
  }

  private void messageEnd(MessageRow message, boolean send, String phase, String flow)
      throws IOException {
    int rank = send ? message.sender() : message.receiver();
    long time = send ? message.sent() : message.received();
    int thread = messageThread(rank);
    communicating.set(rank);

    begin("B", rank, thread, time);
    label("message", send ? "send" : "receive");
    out.writeObjectFieldStart("args");
    out.writeStringField(
        send ? "receiver" : "sender", names.name(send ? message.receiver() : message.sender()));
    known("bytes", message.bytes());
    known("tag", message.tag());
    out.writeEndObject();
    end();

    begin(phase, rank, thread, time);
    label("message", flow);
    out.writeNumberField("id", flows);
    if (phase.equals("f")) {
      out.writeStringField("bp", "e");
    }
    end();

    begin("E", rank, thread, time);
    end();
  }

  private void nameTracks() throws IOException {
    for (int rank : names.ranks()) {
      name("process_name", rank, messageThread(rank), names.containers().get(rank).getName());
      beginMetadata("process_sort_index", rank, messageThread(rank));
      out.writeNumberField("sort_index", rank);
      out.writeEndObject();
      end();
      if (communicating.get(rank)) {
        name("thread_name", rank, messageThread(rank), "messages");
      }
    }
    for (int id = 0; id < names.lanes().size(); id++) {
      Lane lane = names.lanes().get(id);
      name("thread_name", lane.getContainer(), laneThread(id), lane.getName());
    }
  }

  private void name(String what, int rank, int thread, String name) throws IOException {
    beginMetadata(what, rank, thread);
    out.writeStringField("name", name);
    out.writeEndObject();
    end();
  }

  private void beginMetadata(String what, int rank, int thread) throws IOException {
    begin("M", rank, thread, -shift);
    out.writeStringField("name", what);
    out.writeObjectFieldStart("args");
  }

  private void begin(String phase, int rank, int thread, long time) throws IOException {
    out.writeStartObject();
    out.writeStringField("ph", phase);
    out.writeNumberField("pid", process(rank));
    out.writeNumberField("tid", thread);
    out.writeNumberField("ts", BigDecimal.valueOf(time + shift, 3));
  }

  private void label(String category, String name) throws IOException {
    out.writeStringField("cat", category);
    out.writeStringField("name", name);
  }

  private void known(String name, long value) throws IOException {
    if (value != UNKNOWN) {
      out.writeNumberField(name, value);
    }
  }

  private void end() throws IOException {
    out.writeEndObject();
  }

  // Perfetto takes 0 for the idle task, and a thread's number for unique among all processes.
  private static int process(int rank) {
    return rank + 1;
  }

  private static int laneThread(int lane) {
    return Limits.CONTAINERS + 1 + lane;
  }

  private static int messageThread(int rank) {
    return process(rank);
  }
}
