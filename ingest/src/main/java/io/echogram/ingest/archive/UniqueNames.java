package io.echogram.ingest.archive;

import io.echogram.ingest.trace.TraceSink;
import io.echogram.ingest.trace.TraceSink.VariableKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Archives go by id and tables by name, so equal names must be merged or told apart. */
public final class UniqueNames {
  private record Site(String function, @Nullable String source) {}

  private record Variable(String name, String unit, VariableKind kind) {}

  private final TraceSink sink;
  private final Set<String> containers = new HashSet<>();
  private final Map<Site, Integer> sites = new HashMap<>();
  private final Map<Variable, Integer> variables = new HashMap<>();

  public UniqueNames(TraceSink sink) {
    this.sink = sink;
  }

  /** A container's own name, with its id added if an earlier container has taken that name. */
  public String distinct(String name, long id) {
    String distinct = name;
    while (!containers.add(distinct)) {
      distinct += " (" + id + ")";
    }
    return distinct;
  }

  public int site(String function, @Nullable String source) {
    return sites.computeIfAbsent(new Site(function, source), key -> sink.site(function, source));
  }

  /** A call of POSIX I/O. */
  public int ioSite(String function, @Nullable String source) {
    return sites.computeIfAbsent(
        new Site(function, source), key -> sink.ioSite(function, source, null, null));
  }

  public int variable(String name, String unit, VariableKind kind) {
    return variables.computeIfAbsent(
        new Variable(name, unit, kind), key -> sink.variable(name, unit, kind));
  }
}
