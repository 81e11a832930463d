package io.echogram.cli.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import io.echogram.cli.Smpi;
import io.echogram.schemas.MpiCall;
import io.echogram.server.table.Row;
import io.echogram.testsupport.Fixtures;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each id in a table, which is a link on a page, leads to the thing that its row names. */
class LinkTargetsTest {
  private static final long MS = 1_000_000;

  /** So many rows of a long table are followed, at even distances. */
  private static final int FOLLOWED = 60;

  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  static Stream<Path> samples() {
    return Stream.concat(
        Stream.of(
                "late_sender.trace",
                "halo.trace",
                "mixed.trace",
                "deadlock.trace",
                "otf/ring/ring.otf",
                "otf2/halo")
            .map(Fixtures::sample),
        Stream.of("call_paths", "eztrace2_nonblocking", "smpi_replay.trace")
            .map(name -> Simulations.source("cases/" + name)));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void everyLinkOfASampleOpensWhatItNames(Path trace) {
    expectTrueLinks(replay.load(trace));
  }

  @Test
  void soDoThoseOfAnApplication() {
    expectTrueLinks(replay.load(Fixtures.corpus("otf/lulesh_8p")));
  }

  @Test
  void aWaitAndTheCriticalPathLeadToTheLateSendAndNotToWhatFollowsIt() {
    RunView run = replay.load(Fixtures.sample("late_sender.trace"));
    Row receive = call(run, "rank=rank-1", "at=0.7");
    assertThat(receive.text("function")).isEqualTo("PMPI_Recv");
    assertThat(receive.text("before_id")).isEqualTo(receive.text("cause_id"));
    Row send = call(run, "call=" + receive.text("cause_id"));
    assertThat(texts(send, "rank", "function", "start_s"))
        .containsExactly("rank-0", "PMPI_Send", "0.75");

    // Until its last send, the path is on rank-0.
    assertThat(call(run, "rank=rank-1", "at=0.4").text("before_rank")).isEmpty();
    assertThat(call(run, "wait=late_sender").text("function")).isEqualTo("PMPI_Recv");
  }

  @Test
  void messagesWithEqualStampsAreToldApart(@TempDir Path folder) throws Exception {
    Smpi.install(folder, Simulations.source("twin_messages.c"));
    RunView run =
        replay.load(
            Simulations.watch(folder, Simulations.smpirun(folder, 2, "twin_messages")).trace());
    List<Row> messages = Replay.rows(run, "messages");
    assertThat(messages.stream().map(row -> row.text("id")).distinct()).hasSize(9);
    assertThat(
            messages.stream()
                .map(row -> only(run, "message_ends", "message=" + row.text("id")))
                .map(row -> row.text("tag") + ":" + row.text("bytes"))
                .distinct())
        .containsExactlyInAnyOrder("10:8", "11:4000", "12:50000");
    expectTrueLinks(run);
  }

  @Test
  void aNameWithASlashIsOneFrame() {
    RunView run =
        Script.play(
            replay,
            script -> {
              script.enter(0, "io", 0);
              script.call(0, "flush", MS, 3 * MS);
              script.leave(0, 5 * MS);
              script.call(0, "io/flush", 5 * MS, 9 * MS);
            });
    assertThat(Replay.lines(run, "flame?rank=r0", "depth", "function", "inclusive_s"))
        .containsExactly("0,io,0.005000000", "1,flush,0.002000000", "0,io/flush,0.004000000");
    assertThat(Replay.lines(run, "call_paths?rank=r0", "path", "function"))
        .containsExactly("io,io", "io/flush,flush", "io/flush,io/flush");
    expectTrueLinks(run);
  }

  @Test
  void aFunctionThatIsKnownOnlyAsACallerIsAFrameThatLeadsToItsCall() {
    RunView run =
        Script.playInBatches(
            replay,
            sink -> {
              long time = 0;
              for (String caller : List.of("halo_x", "halo_y", "halo_y")) {
                time += 10 * MS;
                sink.enter(
                    0,
                    sink.site(
                        "MPI_Barrier", caller + ".c:7", caller, null, MpiCall.of("MPI_Barrier")),
                    time);
                sink.leave(0, time + MS);
              }
            });
    List<Row> frames = Replay.rows(run, "flame", "rank=r0");
    assertThat(frames.stream().map(row -> row.text("depth") + row.text("function")))
        .containsExactly("0(computing)", "0halo_y", "1MPI_Barrier", "0halo_x", "1MPI_Barrier");
    assertThat(call(run, "step=longest", "path_id=" + frames.get(3).text("path_id")).text("source"))
        .isEqualTo("halo_x.c:7");

    Row before = call(run, "step=longest", "function=(computing)", "source=halo_y.c:7");
    assertThat(texts(before, "start_s", "end_s")).containsExactly("0.011", "0.02");
    expectTrueLinks(run);
  }

  static void expectTrueLinks(RunView run) {
    for (Row state : some(run, "states")) {
      Row call = call(run, "call=" + state.text("id"));
      expectSame(call, state, "rank", "lane", "function", "start_s", "end_s", "path");
      expectCause(run, call);
      if (!call.text("before_id").isEmpty()) {
        assertThat(texts(call(run, "call=" + call.text("before_id")), "rank", "function"))
            .isEqualTo(texts(call, "before_rank", "before_function"));
      }
    }
    for (Row message : some(run, "messages")) {
      Row found = Replay.rows(run, "message_ends", "message=" + message.text("id")).get(0);
      expectSame(found, message, "sender", "receiver", "sent_s", "received_s", "tag", "bytes");
      if (!found.text("send_id").isEmpty()) {
        assertThat(texts(call(run, "call=" + found.text("send_id")), "rank", "function"))
            .isEqualTo(texts(message, "sender", "send_call"));
      }
    }
    for (Row end : some(run, "unmatched")) {
      if (!end.text("call_id").isEmpty()) {
        assertThat(call(run, "call=" + end.text("call_id")).text("function"))
            .isEqualTo(end.text("call"));
      }
    }
    for (String table : List.of("critical_path", "call_paths", "longest_calls")) {
      for (Row row : some(run, table)) {
        Row call = longest(run, row, "function", "path_id", "rank", "source");
        expectSame(call, row, "rank", "function", "path");
        expectSame(call(run, "call=" + call.text("id")), call, "function", "start_s", "end_s");
      }
    }
    for (Row cause : some(run, "causes")) {
      expectSame(longest(run, cause, "function", "rank", "source"), cause, "rank", "function");
    }
    for (Row frame : some(run, "flame")) {
      assertThat(longest(run, frame, "path_id").text("stack").lines())
          .element((int) frame.integer("depth"))
          .isEqualTo(frame.text("function"));
    }
  }

  /** The cause of a late sender's wait must have sent the rank a message. */
  private static void expectCause(RunView run, Row call) {
    if (call.text("cause").isEmpty()) {
      return;
    }
    assertThat(call.text("cause_id")).as("the cause of %s", call).isNotEmpty();
    Row cause = call(run, "call=" + call.text("cause_id"));
    assertThat(cause.text("rank")).isEqualTo(call.text("cause"));
    switch (call.text("wait_kind")) {
      case "late_sender" ->
          assertThat(
                  Replay.lines(
                      run, "message_ends?call=" + cause.text("id"), "outgoing", "receiver"))
              .contains("true," + call.text("rank"));
      case "late_receiver" -> assertThat(cause.text("function")).containsPattern("(?i)recv|start");
      default ->
          assertThat(cause.text("function")).doesNotContainPattern("(?i)send|recv|wait|finalize");
    }
  }

  private static Row longest(RunView run, Row row, String... columns) {
    return call(
        run,
        Stream.concat(
                Stream.of("step=longest"),
                Stream.of(columns)
                    .filter(column -> !row.text(column).isEmpty())
                    .map(column -> column + "=" + row.text(column)))
            .toArray(String[]::new));
  }

  private static List<Row> some(RunView run, String table) {
    List<Row> rows = Replay.rows(run, table);
    return IntStream.iterate(0, at -> at < rows.size(), at -> at + 1 + rows.size() / FOLLOWED)
        .mapToObj(rows::get)
        .toList();
  }

  private static void expectSame(Row found, Row named, String... columns) {
    assertThat(texts(found, columns)).isEqualTo(texts(named, columns));
  }

  private static List<String> texts(Row row, String... columns) {
    return Stream.of(columns).map(row::text).toList();
  }

  private static Row call(RunView run, String... parameters) {
    return only(run, "call", parameters);
  }

  private static Row only(RunView run, String table, String... parameters) {
    List<Row> rows = Replay.rows(run, table, parameters);
    assertThat(rows).as("%s with %s", table, List.of(parameters)).hasSize(1);
    return rows.get(0);
  }
}
