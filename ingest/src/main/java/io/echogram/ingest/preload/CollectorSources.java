package io.echogram.ingest.preload;

import java.util.List;
import java.util.stream.Stream;

/** The files of {@code collector/src}, which the jar carries to be compiled where they are used. */
public final class CollectorSources {
  public static final String RESOURCES = "/collector/src";

  private static final String MPI =
      "call.c call.h calls.txt collectives.c communicators.c function.h log.c log.h messages.c record.h requests.c sites.c wrappers.awk wrappers.c";

  private CollectorSources() {}

  public static List<String> forJob() {
    return with("job", "build.sh clocks.c files.c job.h now.c process.c regions.c");
  }

  public static List<String> forSimGrid() {
    return with("simgrid", "actors.cpp build.sh flush.cpp flush.h ranks.c");
  }

  private static List<String> with(String folder, String names) {
    return Stream.concat(
            Stream.of(MPI.split(" ")).map(name -> "mpi/" + name),
            Stream.of(names.split(" ")).map(name -> folder + "/" + name))
        .toList();
  }
}
