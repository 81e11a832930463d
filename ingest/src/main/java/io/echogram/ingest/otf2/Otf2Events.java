package io.echogram.ingest.otf2;

import static io.echogram.ingest.otf2.Otf2Definitions.UNDEFINED;
import static io.echogram.schemas.Values.UNKNOWN;
import static io.echogram.schemas.anomaly.ArchiveAnomalies.RECORDING_MAY_BE_PARTIAL;
import static io.echogram.schemas.anomaly.ArchiveAnomalies.UNDEFINED_REFERENCE;

import io.echogram.ingest.archive.Damage;
import io.echogram.ingest.archive.EventFile;
import io.echogram.ingest.archive.Tally;
import io.echogram.ingest.otf2.Otf2Definitions.Clock;
import io.echogram.ingest.otf2.Otf2Ids.Site;
import io.echogram.ingest.otf2.Otf2Ids.Variable;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.anomaly.RecorderGaps;
import org.jspecify.annotations.Nullable;

/** Decodes one location's event records. */
final class Otf2Events {
  private static final int TIMESTAMP = 5;
  private static final int ATTRIBUTES = 6;
  private static final int MEASUREMENT = 11;
  private static final int ENTER = 12;
  private static final int LEAVE = 13;
  private static final int SEND = 14;
  private static final int ISEND = 15;
  private static final int ISEND_COMPLETE = 16;
  private static final int IRECV_POST = 17;
  private static final int RECV = 18;
  private static final int IRECV_COMPLETE = 19;
  private static final int REQUEST_TEST = 20;
  private static final int REQUEST_CANCELLED = 21;
  private static final int COLLECTIVE_BEGIN = 22;
  private static final int COLLECTIVE_END = 23;
  private static final int METRIC = 31;
  private static final int RMA_PUT = 46;
  private static final int RMA_GET = 47;
  private static final int RMA_ATOMIC = 48;
  private static final int CONTEXT_ENTER = 66;
  private static final int CONTEXT_LEAVE = 67;
  private static final int ICOLLECTIVE_START = 85;
  private static final int ICOLLECTIVE_COMPLETE = 86;

  private static final int TYPE_SIGNED = 8;
  private static final int TYPE_DOUBLE = 10;
  private static final int TYPE_SOURCE = 20;

  // How far a location may run ahead of the others: switching at every stamp costs as much as
  // decoding.
  private static final int LEAD_STAMPS = 256;
  private static final long LEAD_NS = 5_000_000;

  final Otf2Records in;
  private final TraceSink sink;
  private final Otf2Ids catalogue;
  private final Tally tally;
  private final Clock clock;
  private final boolean hasSources;
  private final LocalDefinitions local;
  private final Rank rank;
  private final int lane;
  private final MpiEvents mpi;
  private long time = UNKNOWN;
  private long lastStamp;
  private int source = UNDEFINED;
  private String function = "";

  Otf2Events(Archive archive, Otf2Records in, LocalDefinitions local, Rank rank, int lane) {
    this.in = in;
    this.local = local;
    this.rank = rank;
    this.lane = lane;
    sink = archive.sink();
    catalogue = archive.catalogue();
    tally = archive.tally();
    clock = archive.definitions().clock;
    hasSources = !archive.definitions().sources.isEmpty();
    mpi = new MpiEvents(archive, in, local, rank, lane);
  }

  long advance(long until) throws Damage {
    // Threads of one process keep strictly to time, which is all that orders their messages.
    int lead = rank.hasThreads() ? 0 : LEAD_STAMPS;
    while (true) {
      int type = in.next();
      if (type == TIMESTAMP) {
        long stamp = in.fixed64();
        if (stamp < lastStamp) {
          throw Damage.unreadable("a time stamp is earlier than the one before it");
        }
        lastStamp = stamp;
        boolean first = time == UNKNOWN;
        time = clock.timer().nanos(local.corrected(stamp) - clock.offset());
        if (first) {
          rank.locationBegan(time);
        }
        if (time > until && (lead-- <= 0 || time - LEAD_NS > until)) {
          return time;
        }
      } else if (type == Otf2Records.END_OF_FILE) {
        return EventFile.END;
      } else if (type == ATTRIBUTES) {
        attributes();
      } else if (time == UNKNOWN) {
        throw Damage.unreadable("an event comes before the first time stamp");
      } else {
        event(type);
        tally.event();
        source = UNDEFINED;
      }
    }
  }

  /** Gives the last time in the file, or UNKNOWN. */
  long finish() {
    mpi.dropOpenCollective();
    return time;
  }

  private void event(int type) throws Damage {
    switch (type) {
      case ENTER -> enter(catalogue.site(local.global(LocalDefinitions.REGION, in.c32()), source));
      case LEAVE -> {
        in.c32();
        sink.leave(lane, time);
      }
      case SEND, ISEND -> mpi.message(true, type == ISEND, time);
      case RECV, IRECV_COMPLETE -> mpi.message(false, type == IRECV_COMPLETE, time);
      case ISEND_COMPLETE -> rank.sendCompleted(in.c64(), lane, time);
      case IRECV_POST -> rank.receives.start(in.c64(), time, null);
      case REQUEST_CANCELLED -> rank.cancelled(in.c64());
      case COLLECTIVE_BEGIN -> {
        skipBody();
        mpi.collectiveBegin(time);
      }
      case COLLECTIVE_END, ICOLLECTIVE_COMPLETE ->
          mpi.collectiveEnd(type == COLLECTIVE_END, function, time);
      case ICOLLECTIVE_START -> rank.collectives.start(firstField(), time, null);
      case METRIC -> metric();
      case RMA_PUT -> mpi.transfer("put", time);
      case RMA_GET -> mpi.transfer("get", time);
      case RMA_ATOMIC -> mpi.transfer("atomic", time);
      case CONTEXT_ENTER ->
          enter(
              catalogue.siteOfContext(local.global(LocalDefinitions.CONTEXT, (int) firstField())));
      case CONTEXT_LEAVE -> {
        skipBody();
        sink.leave(lane, time);
      }
      case MEASUREMENT -> measurement();
      case REQUEST_TEST, 24, 28, 29, 30 -> {
        in.c64(); // These have one number, and no length.
        tally.skip(family(type));
      }
      default -> {
        skipBody();
        tally.skip(family(type));
      }
    }
  }

  private void enter(Site site) {
    function = site.function();
    sink.enter(lane, site.id(), time);
  }

  private void metric() throws Damage {
    in.beginBody();
    @Nullable Variable[] metric = catalogue.metric(local.global(LocalDefinitions.METRIC, in.c32()));
    int count = in.count(in.u8());
    for (int i = 0; i < count; i++) {
      int type = in.u8();
      long bits = in.c64();
      Variable variable = metric != null && i < metric.length ? metric[i] : null;
      if (variable == null) {
        sink.anomaly(UNDEFINED_REFERENCE, "a sample's metric is not defined");
      } else {
        double value = (double) bits;
        if (type == TYPE_DOUBLE) {
          value = Double.longBitsToDouble(bits);
        } else if (type != TYPE_SIGNED && bits < 0) {
          value += 0x1p64;
        }
        sink.reading(rank.container, lane, variable.id(), time, value * variable.scale());
      }
    }
    in.endBody();
  }

  private void measurement() throws Damage {
    in.beginBody();
    boolean off = in.u8() == 2;
    in.endBody();
    if (off) {
      String reason = RecorderGaps.SWITCHED_OFF;
      sink.anomaly(RECORDING_MAY_BE_PARTIAL, reason);
      rank.omits(reason);
    }
  }

  /** Of the next event's attributes, only a source position is of use. */
  private void attributes() throws Damage {
    in.beginBody();
    for (int left = hasSources ? in.count(in.c32()) : 0; left > 0; left--) {
      in.c32(); // which attribute
      switch (in.u8()) {
        case 1, 5 -> in.fixed(1);
        case 2, 6 -> in.fixed(2);
        case 9 -> in.fixed(4);
        case TYPE_DOUBLE -> in.fixed64();
        case TYPE_SOURCE -> source = local.global(LocalDefinitions.SOURCE, in.c32());
        default -> in.c64();
      }
    }
    in.endBody();
  }

  private long firstField() throws Damage {
    in.beginBody();
    long value = in.c64();
    in.endBody();
    return value;
  }

  private void skipBody() throws Damage {
    in.beginBody();
    in.endBody();
  }

  private static String family(int type) {
    if ((type >= 24 && type <= 30) || (type >= 53 && type <= 65)) {
      return "threads and tasks";
    } else if (type >= 35 && type <= 52) {
      return "one-sided synchronisation";
    } else if (type >= 69 && type <= 82) {
      return "file I/O";
    }
    return switch (type) {
      case 10 -> "buffer flushes";
      case REQUEST_TEST -> "tests of requests";
      case 32, 33, 34 -> "parameters";
      case 68 -> "call-stack samples";
      case 83, 84 -> "program begin and end";
      case 87, 88 -> "communicator lifetimes";
      default -> "unknown kinds";
    };
  }
}
