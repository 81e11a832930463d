package io.echogram.cli;

import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Sets a folder up for real SimGrid runs. */
public final class Smpi {
  private Smpi() {}

  /** Compiles a program into the folder, beside the sample platform and hostfile. */
  public static void install(Path folder, Path source, String... flags)
      throws IOException, InterruptedException {
    Fixtures.requireTool("smpirun");
    String program = source.getFileName().toString().replace(".c", "");
    if (!Files.exists(folder.resolve(program))) {
      List<String> command = new ArrayList<>(List.of("smpicc", "-o", program));
      command.addAll(List.of(flags));
      command.add(source.toAbsolutePath().toString());
      Fixtures.run(folder, command.toArray(String[]::new));
      for (String file : List.of("platform.xml", "hostfile")) {
        Files.write(folder.resolve(file), Files.readAllBytes(Fixtures.sample(file)));
      }
    }
  }
}
