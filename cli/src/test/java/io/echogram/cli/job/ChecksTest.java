package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.cli.Replay;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Real jobs with planted faults, and without. */
@Tag("tools")
class ChecksTest {
  @TempDir static Path folder;
  private static final Map<Mpi, String> PROGRAMS = new EnumMap<>(Mpi.class);
  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  private List<Finding> check(Mpi mpi, String name) throws Exception {
    if (!PROGRAMS.containsKey(mpi)) {
      PROGRAMS.put(
          mpi,
          mpi.compile(Files.createDirectories(folder.resolve(mpi.name())), "faults.c", "-pthread"));
    }
    return aboutCorrectness(
        replay.load(Jobs.check(folder, mpi.run(4, PROGRAMS.get(mpi), name)).trace()));
  }

  static List<Finding> aboutCorrectness(RunView run) {
    return Findings.of(run).stream()
        .filter(
            each ->
                each.isError()
                    || each.kind().label().matches("handle_leak|message_race|not_checked"))
        .toList();
  }

  static Stream<Arguments> faults() {
    return """
        overlap|buffer_overlap|shares 4 bytes|20 times
        self_overlap|buffer_overlap|into 4 bytes of its buffer twice|4 times
        alias|buffer_overlap|send and receive buffers share 4 bytes|rank-3
        modified|buffer_modified|have changed|The send is MPI_Isend
        buffered|potential_deadlock|buffered a send|rank-3 would wait in MPI_Send
        buffered_wait|potential_deadlock|buffered a send|rank-3 would wait in MPI_Wait
        unsynchronised|potential_deadlock|did not synchronise|rank-1 would wait in MPI_Recv
        race|message_race|another sender|2 times
        probe_race|message_race|A probe for MPI_ANY_SOURCE, in MPI_Iprobe|2 times
        next_round|message_race|a message of the next round|MPI_Ibarrier
        overwritten|buffer_modified|still receiving|MPI_Irecv
        overrun|invalid_argument|256 bytes of a local variable|4 times
        types|type_mismatch|{2 MPI_INT, 1 MPI_FLOAT} sent|12 MPI_INT
        too_short|size_mismatch|12 MPI_INT (48 bytes) sent|room for 11 MPI_INT
        too_short_wait|size_mismatch|12 MPI_INT (48 bytes) sent|room for 11 MPI_INT
        reduction|collective_mismatch|rank-2 reduces with MPI_MAX|MPI_SUM
        counts|collective_mismatch|rank-2 gives 3 MPI_INT|rank-0 expects 4 MPI_INT
        lost|lost_message|never received|tag 9
        request_leak|request_leak|never completed|4 times
        freed_receive|request_leak|frees a receive|rank-1
        handle_leak|handle_leak|datatype is never freed|4 times
        bad_rank|invalid_argument|destination is 4, and the ranks are 0 to 3|rank-3
        uncommitted|invalid_argument|not been committed|MPI_Bcast
        no_room|invalid_argument|needs 256 bytes|MPI_Buffer_attach
        failing|invalid_argument|it fails with|MPI_Cart_create
        early|invalid_argument|before MPI_Init|MPI_Comm_rank
        late|invalid_argument|after MPI_Finalize|MPI_Barrier
        crash|aborted|SIGSEGV|rank-2
        gives_up|aborted|MPI_Abort|rank-2
        exits|aborted|without MPI_Finalize|rank-2
        """
        .lines()
        .map(line -> line.split("\\|"))
        .flatMap(
            row ->
                Stream.of(Mpi.values())
                    .filter(
                        mpi ->
                            mpi == Mpi.OPEN_MPI_4
                                || row[0].matches(
                                    mpi == Mpi.MPICH_4
                                        ? "modified|too_short.*|early|crash|failing"
                                        : "overlap|bad_rank"))
                    .map(mpi -> Arguments.of(mpi, row[0], row[1], row[2], row[3])));
  }

  @ParameterizedTest(name = "{1} under {0}")
  @MethodSource("faults")
  void aPlantedFaultComesFirstWithItsLinesAndValues(
      Mpi mpi, String name, String kind, String words, String more) throws Exception {
    List<Finding> findings = check(mpi, name);
    assertThat(findings).isNotEmpty();
    Finding first = findings.get(0);
    assertThat(first.kind().label()).as("%s", findings).isEqualTo(kind);
    assertThat(first.message() + first.evidence()).contains(words, more);
    assertThat(first.places()).containsExactlyInAnyOrderElementsOf(Jobs.marked(name));
    assertThat(findings.subList(1, findings.size()))
        .as("only what follows from it")
        .allMatch(each -> each.kind().label().equals("aborted") || !each.isError());
  }

  @ParameterizedTest
  @EnumSource
  void whatOnlyLooksWrongGetsNothing(Mpi mpi) throws Exception {
    assertThat(check(mpi, "innocent")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"OPEN_MPI_4", "MPICH_5"})
  void everyWayToSendIsNoError(Mpi mpi) throws Exception {
    assertThat(
            aboutCorrectness(
                replay.load(
                    Jobs.check(folder, mpi.run(4, mpi.compile(folder, "everything.c"))).trace())))
        .extracting(each -> each.kind().label())
        .containsOnly("message_race");
  }
}
