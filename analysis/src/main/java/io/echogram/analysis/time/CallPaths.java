package io.echogram.analysis.time;

import com.carrotsearch.hppc.LongObjectHashMap;
import io.echogram.analysis.measure.time.NestedCalls;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Fingerprint;
import io.echogram.analysis.run.Folders;
import io.echogram.analysis.run.FunctionNames;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.Site;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts names to the {@link Callers} in a run's rows. */
public final class CallPaths {
  /** Stands for callers that were not kept, or are too many to name. */
  public static final String UNKNOWN_CALLERS = "?";

  private static final int DEEPEST = 256;

  /** How many functions of a path a sentence has room for. */
  private static final int MOST_TOLD = 5;

  record Frame(int site, long callers) {}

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

  /** Names a path in a URL. The path itself cannot, since a function's name can hold a slash. */
  public static String id(List<String> functions) {
    Fingerprint id = new Fingerprint();
    functions.forEach(id::with);
    return "p" + id.text();
  }

  public String id(int site, long callers) {
    return id(functions(site, callers));
  }

  /** A call with its callers, outermost first. The site NONE is the time outside all calls. */
  public List<String> functions(int site, long callers) {
    if (site == Values.NONE) {
      return List.of(Callers.COMPUTING);
    }
    List<Frame> stack = frames(site, callers);
    Deque<String> path = new ArrayDeque<>();
    String textOf = null;
    for (Frame frame : stack) {
      Site named = names.sites().get(frame.site);
      if (textOf != null && !textOf.equals(named.getFunction()) && named.getSource() != null) {
        path.push(textOf);
      }
      path.push(named.getFunction());
      textOf = named.getSampled() ? null : named.getCaller();
    }
    if (stack.get(stack.size() - 1).callers != Callers.TOP) {
      path.push(UNKNOWN_CALLERS);
    } else if (textOf != null) {
      path.push(textOf);
    }
    return List.copyOf(path);
  }

  /** A call and those around it as far as they are known, innermost first. */
  List<Frame> frames(int site, long callers) {
    List<Frame> stack = new ArrayList<>();
    for (Frame frame = new Frame(site, callers);
        frame != null && stack.size() < DEEPEST;
        frame = frames.get(frame.callers)) {
      stack.add(frame);
    }
    return stack;
  }

  /** As in "main/halo_y/MPI_Recv, at a.c:20". Of a long path it gives only the ends. */
  public String place(int site, long callers) {
    List<String> path =
        new ArrayList<>(
            callers == Values.UNKNOWN
                ? List.of(String.valueOf(names.function(site)))
                : functions(site, callers));
    path.replaceAll(FunctionNames::brief);
    if (path.size() > MOST_TOLD + 1) {
      path.subList(1, path.size() - MOST_TOLD + 1).clear();
      path.add(1, "...");
    }
    String line = line(names.source(site), names.library(site));
    return String.join("/", path) + (line == null ? "" : ", " + line);
  }

  /** As in "at a.c:20", or "within VecNorm of libpetsc.so, called at a.c:20"; null if not known. */
  public static @Nullable String line(@Nullable String source, @Nullable String library) {
    return source == null
        ? null
        : (library == null ? "at " : "within " + library + ", called at ") + Folders.omit(source);
  }

  private void know(int site, long callers) {
    if (callers != Values.UNKNOWN) {
      frames.put(within(site, callers), new Frame(site, callers));
    }
  }
}
