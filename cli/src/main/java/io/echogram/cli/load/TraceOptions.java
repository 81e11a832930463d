package io.echogram.cli.load;

import io.echogram.ingest.collector.Launch;
import io.echogram.ingest.simgrid.platform.PlatformFiles;
import io.echogram.ingest.simgrid.platform.SimGridNetwork;
import io.echogram.ingest.trace.Network;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Durations;
import io.echogram.schemas.PlainText;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that reads a trace. */
public final class TraceOptions {
  @Option(
      names = "--window",
      paramLabel = "WIDTH",
      description =
          "Width of the windows, such as 10ms. By default a round one that gives some hundreds.")
  private @Nullable String window;

  @Option(
      names = "--time-unit",
      paramLabel = "s|ms|us|ns",
      description = "The unit of a Paje trace's times (default: s).")
  private String timeUnit = "s";

  @Option(
      names = "--platform",
      paramLabel = "XML",
      description =
          "The SimGrid platform, for the load on the network. By default the one that the trace names, if it lies beside it.")
  private @Nullable Path platform;

  @Option(
      names = "--hostfile",
      paramLabel = "FILE",
      description = "The hostfile that placed the ranks on the platform.")
  private @Nullable Path hostfile;

  @Option(
      names = "--correct-clocks",
      description =
          "Estimate each rank's clock offset in a first pass over the trace, and take it off.")
  private boolean correctClocks;

  @Option(
      names = "--launch",
      paramLabel = "N",
      description =
          "Take only this launch of a collector's folder, from 1. By default check and servers take all, and other commands the longest.")
  private @Nullable Integer launch;

  @Option(
      names = "--step",
      paramLabel = "NAME",
      description =
          "The function, block or FILE:LINE that marks a step of the main loop. By default one is found among the calls that repeat.")
  private @Nullable String step;

  @Mixin private LabelOption labels = new LabelOption();

  /** The launch that the user has chosen. */
  public OptionalInt launch() {
    if (launch != null && launch < 1) {
      throw new BadInputException("--launch: launches are numbered from 1");
    }
    return launch == null ? OptionalInt.empty() : OptionalInt.of(launch);
  }

  /** These options once for each launch of a trace, unless it has none or the user has chosen. */
  public List<TraceOptions> forEachLaunch(String trace) {
    List<Launch> all = launch == null ? Launch.in(Path.of(trace)) : List.of();
    List<Launch> readable = all.stream().filter(Launch::isReadable).toList();
    if (readable.isEmpty()) {
      return List.of(this);
    }
    all.stream()
        .filter(each -> !readable.contains(each))
        .forEach(each -> System.err.println("Leaving out " + each.describe() + "."));
    return readable.stream().map(this::with).toList();
  }

  private TraceOptions with(Launch chosen) {
    TraceOptions copy = new TraceOptions();
    copy.window = window;
    copy.timeUnit = timeUnit;
    copy.platform = platform;
    copy.hostfile = hostfile;
    copy.correctClocks = correctClocks;
    copy.step = step;
    copy.labels = labels;
    copy.launch = chosen.number();
    return copy;
  }

  public LabelOption labels() {
    return labels;
  }

  @Nullable String step() {
    return step;
  }

  public boolean correctsClocks() {
    return correctClocks;
  }

  /** Refuses what takes two passes, for an input that allows only one. */
  public void checkReadOnce(String input) {
    if (correctClocks) {
      throw new BadInputException(
          "--correct-clocks reads the trace twice, so it needs a finished file and not " + input);
    }
  }

  /** 0 if the run's length decides. */
  public long windowNanos() {
    try {
      return window == null ? 0 : Durations.parseWidth(window);
    } catch (BadInputException e) {
      throw new BadInputException("--window: " + e.getMessage(), e);
    }
  }

  public long nanosPerUnit() {
    if (!Set.of("s", "ms", "us", "ns").contains(timeUnit.toLowerCase(Locale.ROOT))) {
      throw new BadInputException("--time-unit: '" + timeUnit + "' is not one of s, ms, us, ns");
    }
    return Durations.parse("1" + timeUnit);
  }

  /**
   * The network under a run, if its platform is known. The user's files win over those found.
   *
   * @param found the files that the trace or the simulation's command names
   */
  @Nullable Network network(Optional<PlatformFiles> found) {
    Path hosts = hostfile != null ? hostfile : found.map(PlatformFiles::hostfile).orElse(null);
    if (platform != null) {
      return SimGridNetwork.read(platform, hosts);
    }
    if (found.isEmpty()) {
      if (hostfile != null) {
        throw new BadInputException(
            "--hostfile places ranks on a platform: give --platform as well");
      }
      return null;
    }
    try {
      Network network = SimGridNetwork.read(found.get().platform(), hosts);
      System.err.println(
          "Using the platform "
              + found.get().platform()
              + (hosts == null ? "" : " and the hostfile " + hosts));
      return network;
    } catch (BadInputException e) {
      if (hostfile != null) {
        throw e;
      }
      // Nobody asked for this platform, so it must not stand in the way of the other tables.
      System.err.println(PlainText.of("Going on without a platform: " + e.getMessage()));
      return null;
    }
  }
}
