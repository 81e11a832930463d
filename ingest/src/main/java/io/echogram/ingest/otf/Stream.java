package io.echogram.ingest.otf;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.archive.ArchiveFiles;
import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.EventFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One event file. Lines of their own set the time and the process for the records after them. */
final class Stream implements EventFile {
  private final Path path;
  private final ArchiveFiles files;
  private final OtfEvents events;
  private final List<Lane> lanes;
  private @Nullable OtfLines in;
  private @Nullable Lane lane;
  private long lastTicks;
  private long time = UNKNOWN;

  Stream(Path path, long[] processes, ArchiveFiles files, OtfEvents events) {
    this.path = path;
    this.files = files;
    this.events = events;
    this.lanes =
        Arrays.stream(processes)
            .mapToObj(id -> Objects.requireNonNull(events.catalogue.lane(id)))
            .toList();
    files.expect(path);
  }

  @Override
  public void open() {
    in = new OtfLines(path, files, true);
  }

  @Override
  public long advance(long until) throws Damage {
    OtfLines in = Objects.requireNonNull(this.in);
    while (in.next()) {
      if (in.atNumber()) {
        long ticks = in.number();
        in.finish();
        if (ticks < lastTicks) {
          throw Damage.unreadable("a time is earlier than the one before it");
        }
        lastTicks = ticks;
        time = events.timer.nanos(ticks);
        if (time > until) {
          return time;
        }
      } else if (in.take('*')) {
        lane = events.catalogue.lane(in.number());
        in.finish();
      } else {
        events.read(in, lane, time);
      }
    }
    // OTF has no end mark, so a cut between two lines shows only in what is absent.
    if (time == UNKNOWN) {
      throw Damage.cutOff("it is empty");
    }
    if (lanes.stream().anyMatch(each -> each.running)) {
      throw Damage.cutOff("a process begins in it and does not end");
    }
    return END;
  }

  @Override
  public void ended(@Nullable String loss) {
    if (loss != null) {
      for (Lane each : lanes) {
        events.sink.omitsSends(each.container, loss);
        events.sink.omitsReceives(each.container, loss);
      }
    }
  }

  @Override
  public void release() {
    if (in != null) {
      in.close();
      in = null;
    }
  }

  @Override
  public String position() {
    return in == null ? path.toString() : in.position();
  }
}
