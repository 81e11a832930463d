package io.echogram.ingest.otf2;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.EventFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One location's event file, which takes memory only while it is being merged. */
final class LocationStream implements EventFile {
  private final Archive archive;
  private final Path path;
  private final LocalDefinitions local;
  private final Rank rank;
  private final int lane;
  private @Nullable Otf2Events events;

  LocationStream(Archive archive, Path path, LocalDefinitions local, Rank rank, int lane) {
    this.archive = archive;
    this.path = path;
    this.local = local;
    this.rank = rank;
    this.lane = lane;
    archive.files().expect(path);
    rank.addLocation();
  }

  int container() {
    return rank.container;
  }

  @Override
  public void open() {
    Otf2Records in = new Otf2Records(path, archive.anchor().eventChunkBytes(), archive.files());
    events = new Otf2Events(archive, in, local, rank, lane);
  }

  @Override
  public long advance(long until) throws Damage {
    return events == null ? END : events.advance(until);
  }

  @Override
  public void ended(@Nullable String loss) {
    if (loss != null) {
      rank.omits(loss);
    }
    rank.locationEnded(events == null ? UNKNOWN : events.finish());
  }

  @Override
  public void release() {
    if (events != null) {
      events.in.close();
      events = null;
    }
  }

  @Override
  public String position() {
    return events == null ? path.toString() : events.in.position();
  }
}
