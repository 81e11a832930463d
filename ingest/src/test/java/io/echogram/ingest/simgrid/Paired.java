package io.echogram.ingest.simgrid;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.Formats;
import io.echogram.ingest.ListeningSink;
import io.echogram.ingest.ListeningSink.Heard;
import io.echogram.ingest.archive.Part;
import io.echogram.ingest.trace.TraceReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A trace's ends, paired by the plainest reading of the contract in {@code End}. */
final class Paired {
  record Message(String link, long bytes, long sent, long received) {}

  final ListeningSink sink = new ListeningSink();
  final List<Message> messages = new ArrayList<>();
  final List<Heard> unmatched = new ArrayList<>();
  int inCollectives;

  Paired(Path trace) throws IOException {
    try (TraceReader reader = Formats.open(trace, 1_000_000_000, Part.WHOLE)) {
      reader.read(sink);
    }
    List<Heard> sends = new ArrayList<>(sink.ends.stream().filter(end -> end.send).toList());
    for (Heard receive : sink.ends.stream().filter(end -> !end.send).toList()) {
      List<Heard> fitting =
          sends.stream().filter(send -> fits(send, receive)).limit(receive.skip + 1L).toList();
      sends.removeAll(fitting);
      if (fitting.size() <= receive.skip) {
        unmatched.addAll(fitting);
        unmatched.add(receive);
        continue;
      }
      unmatched.addAll(fitting.subList(0, receive.skip));
      Heard send = fitting.get(receive.skip);
      String link =
          sink.containers.get(send.container) + "," + sink.containers.get(receive.container);
      if (send.collective) {
        inCollectives++;
      } else {
        messages.add(new Message(link, send.bytes, send.time, receive.time));
      }
    }
    unmatched.addAll(sends);
  }

  private static boolean fits(Heard send, Heard receive) {
    if (send.keyed || receive.keyed) {
      return send.keyed == receive.keyed && send.key == receive.key;
    }
    return send.peer == receive.container
        && (receive.peer == NONE || receive.peer == send.container)
        && (receive.tag == UNKNOWN || receive.tag == send.tag)
        && !(receive.causal && send.time > receive.time);
  }

  List<Heard> unexcused() {
    return unmatched.stream()
        .filter(end -> end.excuse == null && !sink.omittedReceives.containsKey(end.peer))
        .toList();
  }

  List<String> anomalies() {
    return sink.anomalies.stream().map(ListeningSink.Noted::kind).distinct().toList();
  }

  static long nanos(String seconds) {
    return new BigDecimal(seconds).movePointRight(9).longValueExact();
  }
}
