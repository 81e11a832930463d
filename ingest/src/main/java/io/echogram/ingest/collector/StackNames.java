package io.echogram.ingest.collector;

import io.echogram.ingest.preload.Installed;
import io.echogram.ingest.preload.Symbols.Place;
import io.echogram.ingest.stack.Stack;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.Callers;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.TimeCategory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns a job's recorded frames into the functions that people wrote.
 *
 * <p>Inlined functions get frames of their own. Frames of MPI, of the collector and of the Python
 * interpreter are left out. Of a language's runtime, which includes the system's headers, only the
 * function that the program called is kept, and not even that if it calls the program back: {@code
 * main, solve, GOMP_parallel, solve._omp_fn.0, exp, __exp1} becomes {@code main, solve, exp}.
 */
final class StackNames {
  /** Those of echogram.h and echogram.f90, and what Clang makes of a parallel region. */
  private static final Pattern NO_FUNCTION =
      Pattern.compile("(echogram::)?echogram_(begin|step)(\\(.*)?|\\.omp[_.].*|__omp_outlined.*");

  private static final Pattern PACKAGE = Pattern.compile(".*-packages/([^/]+)/.*");

  /** Those of Python that only run a module. */
  private static final Set<String> LOADERS = Set.of("runpy.py", "__main__.py");

  private enum Origin {
    OWN,
    LIBRARY,
    RUNTIME
  }

  /**
   * One function of a frame.
   *
   * @param begins its first line, or where it is inlined
   * @param part the library or package that has it
   */
  private record Function(
      String name, @Nullable String begins, @Nullable String line, Origin origin, String part) {}

  private record Site(
      String function,
      @Nullable String source,
      @Nullable String caller,
      @Nullable String library) {}

  final Map<Frame.Key, Frame> frames = new HashMap<>();
  final NamedStack empty = new NamedStack(Stack.empty(), null, null, null, null, null, false);

  private final TraceSink sink;
  private final MpiJob.Locator places;
  private final Map<Frame.Code, List<Function>> functions = new HashMap<>();
  private final Map<Site, Integer> sites = new HashMap<>();
  private int computing = Values.NONE;

  StackNames(TraceSink sink, MpiJob.Locator places) {
    this.sink = sink;
    this.places = places;
  }

  /** The site of time that no sample explains. */
  int computing() {
    if (computing == Values.NONE) {
      computing = site(new Site(Callers.COMPUTING, null, null, null));
    }
    return computing;
  }

  /**
   * @param python the interpreter's own stack, which takes the place of its frames
   */
  NamedStack of(@Nullable Frame frame, @Nullable Frame python) {
    if (frame == null) {
      return empty;
    }
    if (!frame.inPython) {
      if (frame.named == null) {
        frame.named = call(of(frame.caller, null), frame.code);
      }
      return frame.named;
    }
    NamedStack named = empty;
    NamedStack interpreted = null;
    for (Frame each : frame.outermostFirst()) {
      if (each.isInterpreter() && interpreted == null) {
        for (Frame own : python == null ? List.<Frame>of() : python.outermostFirst()) {
          named = call(named, own.code);
        }
        interpreted = named.close();
      }
      named = each.isInterpreter() ? Objects.requireNonNull(interpreted) : call(named, each.code);
    }
    return named;
  }

  /** A stack with an instrumented function that was entered before stacks were taken. */
  NamedStack enter(NamedStack callers, RecordedSite function) {
    List<Function> all =
        functions(new Frame.Machine(function.file(), function.address(), function.address()));
    return all.isEmpty() ? callers : call(callers, all.get(0));
  }

  /** A call whose name does not tell that it waits for a thread gets a frame that does. */
  private NamedStack waiting(NamedStack callers) {
    if (callers.function() != null && TimeCategory.isWaiting(callers.function())) {
      return callers;
    }
    NamedStack outer = callers.withoutRuntime();
    Site site =
        new Site(
            TimeCategory.BLOCKED_ON_THREAD, callers.source(), outer.function(), callers.library());
    return new NamedStack(
        callers.stack().call(site(site)),
        site.function,
        null,
        callers.ownLine(),
        callers.library(),
        outer,
        true);
  }

  private NamedStack call(NamedStack callers, Frame.Code code) {
    if (code instanceof Frame.Waiting) {
      return waiting(callers);
    }
    List<Function> all = functions(code);
    NamedStack named = all.isEmpty() ? callers.close() : callers;
    for (Function function : all) {
      named = call(named, function);
    }
    return named;
  }

  private NamedStack call(NamedStack callers, Function function) {
    boolean ofRuntime = function.origin == Origin.RUNTIME;
    if (ofRuntime && callers.closed()) {
      return callers;
    }
    NamedStack outer = callers.withoutRuntime();
    boolean own = function.origin == Origin.OWN;
    String library =
        own || outer.ownLine() == null
            ? null
            : Objects.requireNonNullElse(outer.library(), function.name + " of " + function.part);
    String source = own || outer.ownLine() == null ? function.begins : outer.ownLine();
    // The parts into which a compiler splits a function are one, and so are a recursion's calls.
    Stack stack =
        function.name.equals(outer.function())
            ? outer.stack()
            : outer
                .stack()
                .call(
                    site(
                        new Site(
                            function.name, source, ofRuntime ? outer.function() : null, library)));
    return new NamedStack(
        stack,
        function.name,
        function.line,
        own ? function.line : outer.ownLine(),
        library,
        ofRuntime ? outer : null,
        ofRuntime);
  }

  private int site(Site site) {
    return sites.computeIfAbsent(
        site, first -> sink.sampledSite(site.function, site.source, site.caller, site.library));
  }

  /** Outermost first; none for code that is left out. */
  private List<Function> functions(Frame.Code code) {
    return functions.computeIfAbsent(
        code,
        first ->
            code instanceof Frame.Machine machine
                ? compiled(machine)
                : interpreted((Frame.Python) code));
  }

  private List<Function> compiled(Frame.Machine code) {
    RecordedModule module = code.module();
    if (!module.isShown()) {
      return List.of();
    }
    List<Place> entry = places.at(module, code.function());
    List<Place> inlined = places.at(module, code.address());
    String begins = entry.get(entry.size() - 1).source();
    List<Function> found = new ArrayList<>();
    for (int at = inlined.size() - 1; at >= 0; at--) {
      Place place = inlined.get(at);
      String name = place.function() != null ? place.function() : unnamed(code);
      if (module.isRuntime()) {
        return List.of(new Function(name, null, null, Origin.RUNTIME, module.name()));
      } else if (place.installed() && place.source() != null && !Installed.holds(module.path())) {
        String header = place.source().substring(0, Math.max(0, place.source().lastIndexOf(':')));
        // Each access to a std::vector would otherwise be a function.
        if (at == inlined.size() - 1) {
          found.add(new Function(name, null, null, Origin.RUNTIME, header));
        }
      } else if (!NO_FUNCTION.matcher(name).matches()) {
        boolean own = place.source() != null && !Installed.holds(module.path());
        found.add(
            new Function(
                name, begins, place.source(), own ? Origin.OWN : Origin.LIBRARY, module.name()));
      }
      begins = place.source();
    }
    return found;
  }

  private static String unnamed(Frame.Machine code) {
    String module = code.module().path().isEmpty() ? "(generated code)" : code.module().name();
    return code.function() == 0 ? module : module + "+0x" + Long.toHexString(code.function());
  }

  private static List<Function> interpreted(Frame.Python code) {
    String file = code.file().substring(code.file().lastIndexOf('/') + 1);
    boolean installed = Installed.holds(code.file());
    if (file.startsWith("<frozen ") || (installed && LOADERS.contains(file))) {
      return List.of();
    }
    Matcher part = PACKAGE.matcher(code.file());
    return List.of(
        new Function(
            code.function(),
            file + ":" + code.firstLine(),
            file + ":" + code.line(),
            installed ? Origin.LIBRARY : Origin.OWN,
            part.matches() ? part.group(1) : file));
  }
}
