package io.echogram.server.http;

import static io.echogram.testsupport.Fixtures.sample;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.Replay;
import io.echogram.cli.Tap;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.util.List;
import org.junit.jupiter.api.Test;

class UpdateFeedTest {
  private final StringBuilder sent = new StringBuilder();

  @Test
  void aStreamEndsWithItsRunThoughAnotherHasTakenTheName() {
    try (Replay replay = new Replay()) {
      List<EventBatch> first = beginning("mixed.trace");
      replay.send(first);
      UpdateFeed feed =
          new UpdateFeed(
              replay.runs(), new UpdateFeed.Key("run", replay.runs().open("run").created()));
      ClientStream client = new ClientStream(new Listener());
      feed.add(client);
      assertThat(feed.refresh()).isTrue();

      first.forEach(batch -> batch.setAction(Action.DELETE));
      replay.send(first);
      replay.send(beginning("halo.trace"));
      feed.refresh();

      assertThat(sent).contains("mixed.trace").doesNotContain("halo.trace");
      assertThat(client.closed()).isDone();
    }
  }

  private static List<EventBatch> beginning(String trace) {
    return Tap.stretches(Replay.trace(sample(trace)), "run", 2, 100).get(0);
  }

  private final class Listener extends ServletOutputStream {
    @Override
    public void write(int character) {
      sent.append((char) character);
    }

    @Override
    public boolean isReady() {
      return true;
    }

    @Override
    public void setWriteListener(WriteListener listener) {}
  }
}
