package io.echogram.ingest.simgrid.platform;

import io.echogram.ingest.trace.Network;
import io.echogram.ingest.trace.Network.Link;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.anomaly.PlatformAnomalies;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A SimGrid platform with ranks placed on it. Routes are worked out on demand, by one thread. */
public final class SimGridNetwork implements Network {
  /** The name of the container that holds all others in a Paje trace. */
  private static final String ROOT = "0";

  /** Files that are copied together are written within this time. */
  private static final long TOGETHER_MILLIS = 10_000;

  private final String file;
  private final Platform platform;
  private final @Nullable Hostfile hostfile;
  private @Nullable List<String> hostsByName;
  private boolean ranWithoutHostfile;
  private boolean newerThanTrace;

  SimGridNetwork(String file, Platform platform, @Nullable Hostfile hostfile) {
    this.file = file;
    this.platform = platform;
    this.hostfile = hostfile;
  }

  /**
   * Reads a platform, and the hostfile that the run was started with, if any.
   *
   * @throws BadInputException with the file, the line and the cause
   */
  public static Network read(Path platformXml, @Nullable Path hostfile) {
    Platform platform;
    try (InputStream in = Files.newInputStream(platformXml)) {
      platform = PlatformReader.read(platformXml.toString(), in);
    } catch (IOException e) {
      throw Refusal.unreadable(platformXml, e);
    }
    Hostfile hosts = hostfile == null ? null : new Hostfile(hostfile, platformXml, platform);
    return new SimGridNetwork(platformXml.toString(), platform, hosts);
  }

  /** smpirun always passes the option, and leaves it empty when it has no hostfile. */
  @Override
  public void startedBy(String command) {
    ranWithoutHostfile =
        Stream.of(command.split("\\s+"))
            .filter(word -> word.startsWith(PlatformFiles.HOSTFILE_OPTION))
            .toList()
            .equals(List.of(PlatformFiles.HOSTFILE_OPTION));
  }

  @Override
  public void recordedIn(Path trace) {
    newerThanTrace =
        Files.isRegularFile(trace)
            && new File(file).lastModified() > trace.toFile().lastModified() + TOGETHER_MILLIS;
  }

  @Override
  public @Nullable String host(
      String rank, int worldRank, @Nullable String parent, TraceSink sink) {
    if (newerThanTrace) {
      newerThanTrace = false;
      sink.anomaly(
          PlatformAnomalies.PLATFORM_CHANGED,
          file + ":1",
          "the platform's file is newer than the trace");
    }
    if (parent != null && !parent.equals(ROOT) && platform.has(parent, Point.Kind.HOST)) {
      return parent;
    }
    if (worldRank < 0) {
      return platform.has(rank, Point.Kind.HOST)
          ? rank
          : unplaced(rank, "has no rank number, and is neither a host nor inside one", sink);
    }
    if (hostfile != null) {
      return hostfile.host(worldRank);
    }
    if (parent != null && !parent.equals(ROOT) && !platform.has(parent, Point.Kind.ZONE)) {
      return unplaced(rank, "ran on " + Refusal.quote(parent) + ", which the platform lacks", sink);
    }
    if (hostsByName == null) {
      hostsByName = platform.hostsByName();
    }
    if (hostsByName.isEmpty()) {
      return unplaced(rank, "has no host, since the platform declares none", sink);
    }
    String host = hostsByName.get(worldRank % hostsByName.size());
    if (ranWithoutHostfile) {
      return host;
    }
    sink.anomaly(
        PlatformAnomalies.DEFAULT_PLACEMENT,
        file + ":1",
        "no hostfile was given or found, so placement is SimGrid's default, the hosts in name order: "
            + (Refusal.quote(rank) + " on " + Refusal.quote(host)));
    return host;
  }

  private @Nullable String unplaced(String rank, String cause, TraceSink sink) {
    sink.anomaly(
        PlatformAnomalies.RANK_NOT_ON_PLATFORM, file + ":1", Refusal.quote(rank) + " " + cause);
    return null;
  }

  @Override
  public List<Link> route(String from, String to, TraceSink sink) {
    RouteSearch search = new RouteSearch(platform);
    try {
      List<Link> links = search.between(hostNamed(from), hostNamed(to));
      RouteSearch.Gap gap = search.gap;
      if (gap != null) {
        sink.anomaly(
            PlatformAnomalies.ROUTING_WITHOUT_LINKS, file + ":" + gap.line(), gap.detail());
      }
      return links;
    } catch (Refusal e) {
      sink.anomaly(
          PlatformAnomalies.MISSING_ROUTE,
          file + ":" + search.line,
          Refusal.quote(from) + " cannot reach " + Refusal.quote(to) + ": " + e.getMessage());
      return List.of();
    }
  }

  private Point hostNamed(String name) {
    if (!platform.has(name, Point.Kind.HOST)) {
      throw new Refusal("the platform has no host " + Refusal.quote(name));
    }
    return platform.point(name);
  }
}
