package io.echogram.cli.live;

import io.echogram.ingest.archive.Part;
import io.echogram.ingest.collector.FolderReader;
import io.echogram.ingest.collector.Launch;
import io.echogram.ingest.collector.Share;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the ranks of a launch that run where this process does. A rank names its node as Slurm does
 * if srun has started it, and otherwise by the host name, which several of Slurm's nodes may share.
 */
final class ThisNode {
  private static final String CLAIM = ".follower";

  private ThisNode() {}

  /** Empty if none has begun, or another follower has taken them. */
  static Optional<Share> share(Launch launch) {
    try {
      String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
      String own = System.getenv().getOrDefault("SLURMD_NODENAME", host);
      for (String name : List.of(System.getenv().getOrDefault("ECHOGRAM_NODE", own), host)) {
        Share share = new Share(Part.WHOLE, name);
        if (new FolderReader(launch.folder(), share, null).source().isPresent()) {
          return Optional.of(share).filter(found -> claim(launch, name, own));
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether the follower of any node has taken ranks of a launch. */
  static boolean isFollowed(Launch launch) {
    return Stream.ofNullable(launch.folder().path().toFile().list())
        .flatMap(Stream::of)
        .anyMatch(name -> name.endsWith(CLAIM));
  }

  /** The first claim stands, and its maker may come again. */
  private static boolean claim(Launch launch, String node, String claimant) {
    Path file =
        launch.folder().path().resolve(URLEncoder.encode(node, StandardCharsets.UTF_8) + CLAIM);
    try {
      try {
        Files.writeString(file, claimant, StandardOpenOption.CREATE_NEW);
        return true;
      } catch (FileAlreadyExistsException taken) {
        return Files.readString(file).equals(claimant);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
