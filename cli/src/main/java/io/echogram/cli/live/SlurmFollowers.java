package io.echogram.cli.live;

import io.echogram.cli.load.SlurmJob;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a follower on each node of a Slurm job, as a step beside the user's own. */
final class SlurmFollowers {
  /** Before this release, even an overlapping step keeps its processors from the user's steps. */
  private static final int LEAST_RELEASE = 2205;

  /**
   * Slurm signals every step of a job, and these are meant for the program. Java would use USR2.
   */
  private static final String DEAF =
      "trap '' QUIT USR1 USR2 ALRM XCPU VTALRM PROF PWR; export _JAVA_SR_SIGNUM=60; exec \"$@\"";

  private SlurmFollowers() {}

  /**
   * Returns when they have ended, which they do with the job. Gives false if they have failed.
   *
   * @param options those of ingest
   */
  static boolean run(SlurmJob job, Path folder, List<String> options) {
    Path launcher =
        Path.of(System.getProperty("java.class.path"))
            .toAbsolutePath()
            .resolveSibling("../bin/echogram");
    List<String> command =
        new ArrayList<>(
            List.of(
                "srun",
                "--overlap",
                "--quiet",
                "--job-name=echogram",
                "--nodes=" + job.nodes(),
                "--ntasks=" + job.nodes(),
                "--ntasks-per-node=1",
                "--whole",
                "--gres=none",
                "--mpi=none",
                "--export=ALL",
                "--input=none",
                "--kill-on-bad-exit=0",
                "--wait=0",
                "sh",
                "-c",
                DEAF,
                "sh",
                launcher.toString(),
                "ingest",
                folder.toString(),
                "--follow",
                "--this-node"));
    command.addAll(options);
    try {
      return canOverlap()
          && new ProcessBuilder(command)
                  .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                  .redirectError(ProcessBuilder.Redirect.INHERIT)
                  .start()
                  .onExit()
                  .join()
                  .exitValue()
              == 0;
    } catch (IOException e) {
      Watch.say("echogram: cannot start the nodes' followers: " + e.getMessage());
      return false;
    }
  }

  private static boolean canOverlap() throws IOException {
    try (InputStream said = new ProcessBuilder("srun", "--version").start().getInputStream()) {
      Matcher release =
          Pattern.compile("(\\d\\d)\\.(\\d\\d)")
              .matcher(new String(said.readAllBytes(), StandardCharsets.UTF_8));
      boolean recent =
          release.find() && Integer.parseInt(release.group(1) + release.group(2)) >= LEAST_RELEASE;
      if (!recent) {
        Watch.say("echogram: the nodes' followers need Slurm 22.05 or later.");
      }
      return recent;
    }
  }
}
