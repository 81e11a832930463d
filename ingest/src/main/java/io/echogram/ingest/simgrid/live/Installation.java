package io.echogram.ingest.simgrid.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.ingest.preload.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The SimGrid that a command will run with. */
record Installation(Path library) {
  private static final Pattern SMPIMAIN = Pattern.compile("\"(/[^\"\\n]*)/simgrid/smpimain\"");
  private static final Pattern LINKED = Pattern.compile("libsimgrid\\S* => (/.*) \\(0x");

  /** The smpirun script names its own installation's smpimain, one folder below the library. */
  static Installation ofSmpirun(Path smpirun) throws IOException {
    Matcher named = SMPIMAIN.matcher(new String(Files.readAllBytes(smpirun), UTF_8));
    Path folder =
        named.find() ? Path.of(named.group(1)) : smpirun.toRealPath().resolveSibling("../lib");
    Path library = folder.resolve("libsimgrid.so");
    if (!Files.exists(library)) {
      throw new IOException("SimGrid's library is not at " + library.normalize());
    }
    return new Installation(library.toRealPath());
  }

  /** Empty if the program is not linked to SimGrid. */
  static Optional<Installation> ofSimulator(Invocation program) {
    Matcher linked = LINKED.matcher(program.libraries());
    try {
      return linked.find()
          ? Optional.of(new Installation(Path.of(linked.group(1)).toRealPath()))
          : Optional.empty();
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  /** The header folders of an installed SimGrid, or of a build tree and its source tree. */
  List<Path> includeFolders() {
    List<Path> folders = new ArrayList<>();
    for (Path above = library.getParent(); above != null; above = above.getParent()) {
      if (Files.isDirectory(above.resolve("include/simgrid"))) {
        folders.add(above.resolve("include"));
      }
    }
    return folders;
  }
}
