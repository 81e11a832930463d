package io.echogram.cli.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.Findings;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.Replay;
import io.echogram.testsupport.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Debian's LAMMPS and HPCC, against the counts of Open MPI's own monitoring. */
@Tag("tools")
class ApplicationsTest {
  /** A line of the program's own messages: sender, receiver, bytes and count. */
  private static final Pattern MONITORED =
      Pattern.compile("(?m)^E\\t(\\d+)\\t(\\d+)\\t(\\d+) bytes\\t(\\d+) msgs");

  @TempDir Path folder;
  private final Replay replay = new Replay();

  @AfterEach
  void close() {
    replay.close();
  }

  @Test
  void lammps() throws Exception {
    String program = Fixtures.requireTool("lmp").toString();
    assertAgrees(
        program,
        "-in",
        Fixtures.ROOT.resolve("bench/melt.lammps").toAbsolutePath().toString(),
        "-var",
        "steps",
        "50");
  }

  @Test
  void hpccAlsoPolls() throws Exception {
    String program = Fixtures.requireTool("hpcc").toString();
    Path example = Path.of("/usr/share/doc/hpcc/examples/_hpccinf.txt");
    assumeTrue(Files.exists(example), "needs hpcc's example input");
    Files.writeString(
        folder.resolve("hpccinf.txt"),
        Files.readString(example).replaceFirst("(?m)^\\d+( +Ns)", "300$1"));
    RunView run = assertAgrees(program);
    // This error is real: its ping-pong test hangs if MPI_Send and MPI_Bcast synchronise, as they
    // may.
    assertThat(Findings.of(run))
        .filteredOn(Finding::isError)
        .singleElement()
        .extracting(Finding::message)
        .asString()
        .startsWith("The run finished only because")
        .contains("MPI_Send", "MPI_Bcast");
    assertThat(Replay.lines(run, "call_paths", "path"))
        .anyMatch(path -> path.endsWith("MPI_Testany"));
  }

  private RunView assertAgrees(String... program) throws Exception {
    List<String> command = Mpi.OPEN_MPI_4.run(4, program);
    command.set(command.indexOf("ob1"), "ob1,monitoring");
    // Open MPI's linear all-to-all would be counted among the program's own messages.
    command.addAll(
        1,
        List.of(
            "--mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_alltoall_algorithm 2"
                .split(" ")));
    command.addAll(
        1,
        List.of(
            "--mca pml_monitoring_enable 2 --mca pml_monitoring_enable_output 3 --mca pml_monitoring_filename counted"
                .split(" ")));
    RunView run = replay.load(Jobs.check(folder, command).trace());
    List<String> counted = new ArrayList<>();
    for (int rank = 0; rank < 4; rank++) {
      MONITORED
          .matcher(Files.readString(folder.resolve("counted." + rank + ".prof")))
          .results()
          .forEach(
              link ->
                  counted.add(
                      "rank-%s,rank-%s,%s,%s"
                          .formatted(link.group(1), link.group(2), link.group(4), link.group(3))));
    }
    assertThat(Jobs.links(run)).isNotEmpty().containsExactlyInAnyOrderElementsOf(counted);
    assertThat(Summary.of(run).unmatchedSends() + Summary.of(run).unmatchedReceives()).isZero();
    assertThat(Findings.of(run))
        .noneMatch(finding -> finding.isError() && !program[0].endsWith("hpcc"));
    return run;
  }
}
