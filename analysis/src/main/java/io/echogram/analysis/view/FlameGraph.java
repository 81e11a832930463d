package io.echogram.analysis.view;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallTree;
import io.echogram.schemas.Values;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The call tree as frames to draw: one for each call path, whatever its lines and ranks. */
public final class FlameGraph {
  /** A frame with less than one part in so many of the whole has no pixel. */
  private static final int NARROWEST = 2000;

  /**
   * Times are nanoseconds.
   *
   * @param path the function with its callers
   * @param opens the path whose calls stand for it: its own, unless it is known only as a caller
   * @param waiting in the function itself; UNKNOWN if the trace cannot tell
   * @param doubt why a figure is missing or rough
   */
  public record Frame(
      List<String> path,
      List<String> opens,
      long time,
      long waiting,
      long samples,
      @Nullable String doubt) {}

  private final List<String> path;
  private final Map<String, FlameGraph> inner = new TreeMap<>();
  private CallTree.@Nullable Node own;
  private long time;

  private FlameGraph(List<String> path) {
    this.path = path;
  }

  /** Shows each frame before those in it, of which the widest comes first. */
  public static void forEach(RunView run, Query query, Consumer<Frame> visitor) {
    FlameGraph root = new FlameGraph(List.of());
    CallTree.forEach(run, query, true, root::add);
    long least = Math.max(1, root.measure() / NARROWEST);
    root.visitInner(least, visitor);
  }

  private void add(CallTree.Node node) {
    FlameGraph frame = this;
    for (int depth = 1; depth <= node.functions().size(); depth++) {
      List<String> upTo = node.functions().subList(0, depth);
      frame = frame.inner.computeIfAbsent(upTo.get(depth - 1), first -> new FlameGraph(upTo));
    }
    frame.own = frame.own == null ? node : frame.own.plus(node);
  }

  private long measure() {
    long within = inner.values().stream().mapToLong(FlameGraph::measure).sum();
    time = Math.max(within, own == null ? 0 : own.inclusive());
    return time;
  }

  private void visitInner(long least, Consumer<Frame> visitor) {
    for (FlameGraph frame : widestFirst()) {
      if (frame.time >= least) {
        visitor.accept(frame.frame());
        frame.visitInner(least, visitor);
      }
    }
  }

  private Frame frame() {
    return own == null
        ? new Frame(
            path,
            widestFirst().get(0).frame().opens,
            time,
            0,
            Values.UNKNOWN,
            "It is known only as a caller, so this is the time of the calls that it makes.")
        : new Frame(path, path, time, own.waiting(), own.samples().samples(), own.doubt());
  }

  private List<FlameGraph> widestFirst() {
    return inner.values().stream().sorted(Comparator.comparingLong(frame -> -frame.time)).toList();
  }
}
