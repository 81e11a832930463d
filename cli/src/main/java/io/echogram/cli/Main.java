package io.echogram.cli;

import io.echogram.ingest.preload.Supervisor;
import io.echogram.server.report.Words;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The echogram command. */
@Command(
    name = "echogram",
    description = "A streaming analyser of MPI and simulation traces.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    usageHelpWidth = 100,
    abbreviateSynopsis = true,
    footer = {
      "",
      "Example:",
      "  echogram serve sampletraces/halo.trace",
      "",
      "Exit status: 0 done, 1 a check failed, 2 wrong usage or unreadable input, 3 anything else."
    })
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          AnalyzeCommand.class,
          ServeCommand.class,
          IngestCommand.class,
          WatchCommand.class,
          RecordCommand.class,
          CheckCommand.class,
          PredictCommand.class,
          CompareCommand.class,
          ExportCommand.class,
          RunsCommand.class,
          LabelCommand.class,
          SweepCommand.class,
          FinishCommand.class,
          DeleteCommand.class);

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"echogram " + Main.class.getPackage().getImplementationVersion()};
    }
  }

  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      description = "Show Kafka's log, and the stack trace of a failure.")
  private boolean verbose;

  private Main() {}

  public static void main(String[] args) {
    // The log's level is fixed when the first class asks for a logger, which parsing may cause.
    List<String> words = List.of(args);
    boolean verbose =
        words
            .subList(0, words.contains("--") ? words.indexOf("--") : args.length)
            .contains("--verbose");
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", verbose ? "info" : "off");
    System.setProperty("org.slf4j.simpleLogger.showDateTime", "true");
    // Else picocli opens every jar in search of Groovy, and loads converters that no option uses.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java[.](sql|time)[.].*");
    Thread.setDefaultUncaughtExceptionHandler((thread, cause) -> onUncaught(cause, verbose));
    Supervisor.attach(words);
    Warmup.start();
    int status = run(args);
    Supervisor.detach();
    System.exit(status);
  }

  /** Runs a command, and gives its exit status. */
  static int run(String... args) {
    Main main = new Main();
    return commandLine(main, args)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(
            (problem, all) -> {
              CommandLine command = problem.getCommandLine();
              if (all.length == 0) {
                command.usage(System.err);
              } else {
                String help = command.getCommandSpec().qualifiedName() + " --help";
                System.err.println(
                    "echogram: " + Words.plain(problem.getMessage() + " (see '" + help + "')"));
              }
              return Failures.BAD_INPUT;
            })
        .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, main.verbose))
        .execute(args);
  }

  /** Reading a command's annotations is slow, so one that is named is the only one read. */
  private static CommandLine commandLine(Main main, String[] args) {
    String first = args.length == 0 ? "" : args[0] + "Command";
    List<Class<?>> named =
        COMMANDS.stream().filter(each -> each.getSimpleName().equalsIgnoreCase(first)).toList();
    CommandLine line = new CommandLine(main);
    (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
    return line;
  }

  private static void onUncaught(Throwable cause, boolean verbose) {
    if (cause instanceof OutOfMemoryError || Thread.currentThread().getName().equals("main")) {
      int status = report(cause, verbose);
      new Thread(() -> System.exit(status)).start();
    } else if (verbose) {
      cause.printStackTrace();
    }
  }

  private static int report(Throwable failure, boolean verbose) {
    if (verbose) {
      failure.printStackTrace();
    }
    return Failures.say(failure);
  }
}
