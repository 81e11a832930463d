package io.echogram.ingest.simgrid.live;

import io.echogram.ingest.preload.Invocation;
import io.echogram.schemas.BadInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options of an smpirun command, read as its script reads them: up to the program's name. */
final class SmpirunOptions {
  private static final Set<String> WITH_VALUE =
      Set.of(
          "-np",
          "-n",
          "-bandwidth",
          "-latency",
          "-platform",
          "-hostfile",
          "-machinefile",
          "-replay",
          "-tmpdir",
          "-trace-comment",
          "-trace-comment-file",
          "-trace-file",
          "-wrapper");
  private static final Map<String, String> DEBUGGERS =
      Map.of(
          "-gdb", "gdb --args", "-lldb", "lldb --", "-vgdb", "valgrind --vgdb=yes --vgdb-error=0");

  private final List<String> arguments;
  private final Map<String, String> values = new HashMap<>();
  private final int end;

  SmpirunOptions(List<String> arguments) {
    this.arguments = arguments;
    int at = 0;
    while (at < arguments.size() && arguments.get(at).startsWith("-")) {
      String option = arguments.get(at++);
      if (WITH_VALUE.contains(option)) {
        if (at == arguments.size()) {
          throw new BadInputException("smpirun's option " + option + " needs a value");
        }
        values.put(option.equals("-machinefile") ? "-hostfile" : option, arguments.get(at++));
      } else if (DEBUGGERS.containsKey(option)) {
        values.put("-wrapper", DEBUGGERS.get(option));
      } else {
        values.put(option, "");
      }
    }
    end = at;
  }

  /** An option's value, empty for a flag, or null if it was not given. */
  @Nullable String get(String option) {
    return values.get(option);
  }

  /** Empty if there is none, as in a replay. */
  String program() {
    return end < arguments.size() ? arguments.get(end) : "";
  }

  /** The arguments, with a last wrapper that preloads the library around the user's own wrapper. */
  List<String> preloading(Path library, Invocation launch) {
    StringBuilder wrapper = new StringBuilder("env ").append(launch.preload(library));
    for (String word : values.getOrDefault("-wrapper", "").split("\\s+")) {
      if (word.startsWith("LD_PRELOAD=")) {
        wrapper
            .append(' ')
            .append(Invocation.preload(word.substring("LD_PRELOAD=".length()), library));
      } else if (!word.isEmpty()) {
        wrapper.append(' ').append(word);
      }
    }
    List<String> result = new ArrayList<>(arguments);
    result.addAll(end, List.of("-wrapper", wrapper.toString()));
    return result;
  }
}
