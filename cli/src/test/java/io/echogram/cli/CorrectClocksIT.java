package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.cli.MadeTrace.Sent;
import io.echogram.cli.broker.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that correct clocks on one broker and publish to another. */
class CorrectClocksIT {
  private static final long MS = 1_000_000;

  @Test
  void serveAndIngestGiveTheTrueLatencies(@TempDir Path folder) throws IOException {
    // A ping and a pong of 1 ms each, with the clock of p1 50 ms ahead.
    Path trace =
        new MadeTrace(
                List.of(
                    new Sent("p0", "p1", 100 * MS, 151 * MS, 8),
                    new Sent("p1", "p0", 152 * MS, 103 * MS, 8)))
            .write(folder.resolve("skewed.trace"), new Random(1));
    SharedServer shared = SharedServer.get();

    try (Echogram serve =
            Echogram.start(
                folder,
                "serve",
                trace,
                "--correct-clocks",
                "--port=0",
                "--kafka-port=" + Ports.free());
        Echogram ingest =
            Echogram.start(
                folder,
                "ingest",
                trace,
                "--correct-clocks",
                "--bootstrap-servers=" + shared.kafka())) {
      assertThat(ingest.awaitExit()).as(ingest.err()).isZero();
      expectCorrected(ingest, shared.api());
      expectCorrected(serve, serve.awaitApi());
    }
  }

  private static void expectCorrected(Echogram command, Api api) {
    api.awaitEnd("skewed");
    assertThat(command.err()).contains("up to 50 ms apart");
    assertThat(api.json(Api.run("skewed") + "/links"))
        .extracting(link -> link.get("latency_mean_s").asDouble())
        .containsExactly(0.001, 0.001);
    assertThat(api.text("/api/v1/runs")).as("the first pass").doesNotContain("skewed-clocks");
  }
}
