package io.echogram.analysis.time;

import com.carrotsearch.hppc.LongObjectHashMap;
import io.echogram.analysis.measure.time.NestedCalls;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Folders;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.Site;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;

/** Puts names to the {@link Callers} in a run's rows. */
public final class CallPaths {
  /** Stands for the time in no recorded call. */
  public static final String COMPUTING = Callers.COMPUTING;

  /** Stands for callers that were not kept, or are too many to name. */
  public static final String UNKNOWN_CALLERS = "?";

  private static final int DEEPEST = 256;

  private record Frame(int site, long callers) {}

  private final Catalog names;
  private final LongObjectHashMap<Frame> frames = new LongObjectHashMap<>();

  private CallPaths(RunView run) {
    names = run.catalog();
    run.unmerged(
        NestedCalls.MEASURE,
        Query.ALL,
        (rows, row) -> know(rows.id(row, NestedCalls.SITE), rows.get(row, NestedCalls.CALLERS)));
    for (int site = frames.isEmpty() ? 0 : names.sites().size(); site > 0; site--) {
      know(site - 1, Callers.TOP);
    }
  }

  public static CallPaths of(RunView run) {
    return run.once(CallPaths.class, CallPaths::new);
  }

  /** The callers of what is called within a call. */
  public long within(int site, long callers) {
    return Callers.within(callers, Callers.ofSite(names.sites().get(site)));
  }

  /** A call with its callers, outermost first, joined by slashes. */
  public String path(int site, long callers) {
    return String.join("/", functions(site, callers));
  }

  /** The same, as a list. */
  public List<String> functions(int site, long callers) {
    Deque<String> path = new ArrayDeque<>();
    String textOf = null;
    for (Frame frame = new Frame(site, callers); ; ) {
      Site named = names.sites().get(frame.site);
      if (textOf != null && !textOf.equals(named.getFunction()) && named.getSource() != null) {
        path.push(textOf);
      }
      path.push(named.getFunction());
      textOf = named.getCaller();
      Frame outer =
          frame.callers == Callers.TOP || path.size() >= DEEPEST ? null : frames.get(frame.callers);
      if (outer == null) {
        if (frame.callers != Callers.TOP || textOf != null) {
          path.push(
              frame.callers == Callers.TOP ? Objects.requireNonNull(textOf) : UNKNOWN_CALLERS);
        }
        return List.copyOf(path);
      }
      frame = outer;
    }
  }

  /** As in "main/halo_y/MPI_Recv, at a.c:20". */
  public String place(int site, long callers) {
    String source = names.source(site);
    return (callers == Values.UNKNOWN ? names.function(site) : path(site, callers))
        + (source == null ? "" : ", at " + Folders.omit(source));
  }

  private void know(int site, long callers) {
    if (callers != Values.UNKNOWN) {
      frames.put(within(site, callers), new Frame(site, callers));
    }
  }
}
