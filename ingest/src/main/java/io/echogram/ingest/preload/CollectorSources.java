package io.echogram.ingest.preload;

import java.util.List;
import java.util.stream.Stream;

/** The files of {@code collector/src}, which the jar carries to be compiled where they are used. */
public final class CollectorSources {
  public static final String RESOURCES = "/collector/src";

  /** Turns the checks on if it is 1. */
  public static final String CHECK_VARIABLE = "ECHOGRAM_CHECK";

  private static final String MPI =
      "call.c call.h calls.txt collectives.c communicators.c function.h io.c log.c log.h messages.c nesting.c polls.c record.h requests.c sites.c wrappers.awk wrappers.c";

  private static final String CHECK =
      "arguments.c buffers.c check.h checks.c contents.c datatypes.c epochs.c handles.c lifetimes.c pending.h spans.c windows.c";

  private static final String STACK =
      "calls.c frames.c kernel.h modules.c python.c rules.c stack.h unwind.c unwind.h window.c";

  private CollectorSources() {}

  public static List<String> forJob() {
    return Stream.concat(
            with(
                "job",
                "accesses.c build.sh clocks.c dlclose.c dlsym.c exec.c failures.c files.c frees.c gomp.c job.h launch.c launchers.c lifecycle.c now.c ompt.c openmp.c openmp.h posix.c process.c program_threads.c regions.c sampler.c sampler.h signals.c sleeps.c streams.c symbols.c threads.c timed.c timed.h usage.c watcher.c weak.c")
                .stream(),
            in("stack", STACK))
        .toList();
  }

  public static List<String> forSimGrid() {
    return with("simgrid", "actors.cpp build.sh flush.cpp flush.h ranks.c");
  }

  private static List<String> with(String folder, String names) {
    return Stream.of(in("mpi", MPI), in("check", CHECK), in(folder, names))
        .flatMap(files -> files)
        .toList();
  }

  private static Stream<String> in(String folder, String names) {
    return Stream.of(names.split(" ")).map(name -> folder + "/" + name);
  }
}
