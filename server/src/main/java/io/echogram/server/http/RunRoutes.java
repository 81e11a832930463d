package io.echogram.server.http;

import io.echogram.analysis.run.RunView;
import io.echogram.processor.Pipeline;
import io.echogram.processor.store.Runs;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Labels;
import io.echogram.server.runs.Overview;
import io.echogram.server.runs.Overviews;
import io.echogram.server.runs.RunList;
import io.echogram.server.runs.Sweep;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/** The routes about runs as a whole, and about the server's readiness. */
final class RunRoutes {
  record Health(String status) {}

  /**
   * @param home the folder that Echogram was unpacked into
   */
  record Address(String bootstrapServers, String topicPrefix, String home) {}

  private static final Parameter LABEL =
      new Parameter(
          "label", "Only the runs that have this KEY=VALUE. It can be given several times.");
  private static final Parameter FILTER =
      new Parameter(
          "filter",
          "Only the runs that have each of these words in their name, status, first error or labels.");
  private static final Parameter BY =
      new Parameter("by", "The key of the label that the runs are set against.");

  /** How long an answer waits for findings that are not counted yet. */
  private static final Duration FOR_MANY = Duration.ofSeconds(2);

  private static final Duration FOR_FINISHED = Duration.ofSeconds(20);
  private static final Duration HURRIED = Duration.ofMillis(200);

  /** The class path is one jar in its lib. */
  private static final Path HOME =
      Path.of(System.getProperty("java.class.path"), "..", "..").toAbsolutePath().normalize();

  private final Pipeline pipeline;
  private final Runs runs;
  private final Overviews overviews;
  private final Spool spool;

  RunRoutes(Pipeline pipeline, Overviews overviews, Spool spool) {
    this.pipeline = pipeline;
    this.overviews = overviews;
    this.spool = spool;
    runs = pipeline.runs();
  }

  List<ApiRoute> routes() {
    Map<String, Object> summary = OpenApi.schemaOf(Overview.class);
    return List.of(
        new ApiRoute(
            HandlerType.GET,
            ApiRoute.RUNS,
            "The summary of every run, in natural order of names.",
            List.of(LABEL, FILTER, Parameter.FORMAT),
            Map.of(
                ApiRoute.JSON,
                Map.of("type", "array", "items", summary),
                "text/csv",
                ApiRoute.TEXT),
            this::list),
        ApiRoute.get(
            ApiRoute.RUN, "The summary of a run.", ApiRoute.JSON, summary, this::summarise),
        new ApiRoute(
            HandlerType.DELETE,
            ApiRoute.RUN,
            "Removes a run and frees its space.",
            List.of(),
            Map.of(),
            ctx -> {
              pipeline.delete(ctx.pathParam("run"));
              ctx.status(204);
            }),
        new ApiRoute(
            HandlerType.POST,
            ApiRoute.RUN + "/finish",
            "Ends a running run without the sources that have not ended, which makes it incomplete.",
            List.of(),
            Map.of(ApiRoute.JSON, summary),
            ctx -> {
              pipeline.finish(open(ctx));
              summarise(ctx);
            }),
        new ApiRoute(
            HandlerType.POST,
            ApiRoute.RUN + "/labels",
            "Changes a run's labels, and leaves its others.",
            List.of(
                new Parameter(
                    LABEL.name(),
                    "KEY=VALUE to set one, or KEY= to remove it. It can be given several times.")),
            Map.of(ApiRoute.JSON, summary),
            this::label),
        sweep(
            "",
            "The runs that have a label, by its value: as numbers if all are.",
            Sweep.COLUMNS,
            Sweep::write),
        sweep(
            "/growth",
            "The functions and waits of those runs, with what grows most first.",
            Sweep.GROWTH_COLUMNS,
            Sweep::writeGrowth),
        ApiRoute.get(
            "/api/v1/server",
            "Where to publish to this server.",
            ApiRoute.JSON,
            OpenApi.schemaOf(Address.class),
            ctx ->
                ctx.json(
                    new Address(
                        pipeline.cluster().address(),
                        pipeline.cluster().topics().prefix(),
                        HOME.toString()))),
        ApiRoute.get(
            "/health",
            "200 when queries work, else 503.",
            ApiRoute.JSON,
            OpenApi.schemaOf(Health.class),
            ctx -> {
              // The cheapest question that every partition must answer.
              runs.rejectedRecords();
              ctx.json(new Health("ready"));
            }));
  }

  private RunView open(Context ctx) {
    return runs.open(ctx.pathParam("run"));
  }

  private void summarise(Context ctx) {
    RunView run = open(ctx);
    boolean hurried = run.isRunning() || "wait=0".equals(ctx.header("Prefer"));
    ctx.json(overviews.of(run, hurried ? HURRIED : FOR_FINISHED));
  }

  private void label(Context ctx) {
    RunView run = open(ctx);
    if (!ctx.body().isBlank()) {
      throw new BadInputException("labels go in the query, as in ?label=size=128");
    }
    pipeline.label(run, labels(ctx));
    summarise(ctx);
  }

  private static Map<String, String> labels(Context ctx) {
    return Labels.parse(
        ctx.queryParams(LABEL.name()).stream().filter(pair -> !pair.isEmpty()).toList());
  }

  private void list(Context ctx) throws IOException {
    List<Overview> all = filtered(ctx, overviews.runs(labels(ctx)));
    if ("csv".equals(ctx.queryParam(Parameter.FORMAT.name()))) {
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      RunList.writeCsv(all, text);
      ctx.contentType(TableRoutes.CSV).result(text.toByteArray());
    } else {
      ctx.json(all);
    }
  }

  private List<Overview> filtered(Context ctx, List<RunView> some) {
    String filter = Objects.requireNonNullElse(ctx.queryParam(FILTER.name()), "");
    return overviews.of(some, FOR_MANY).stream()
        .filter(run -> RunList.matches(run, filter))
        .toList();
  }

  private List<RunView> swept(Context ctx) {
    List<RunView> labelled = overviews.runs(labels(ctx));
    if (ctx.queryParam(FILTER.name()) == null) {
      return labelled;
    }
    List<String> kept = filtered(ctx, labelled).stream().map(run -> run.summary().run()).toList();
    return labelled.stream().filter(run -> kept.contains(run.name())).toList();
  }

  private ApiRoute sweep(
      String path, String description, List<Column> columns, BiConsumer<Sweep, RowWriter> table) {
    List<Parameter> own = List.of(BY, LABEL, FILTER, Parameter.FROM, Parameter.TO);
    return TableRoutes.route(
        ApiRoute.SWEEP + path,
        description,
        own,
        columns,
        ctx -> {
          Map<String, String> options = TableRoutes.options(ctx, own);
          String key = options.get(BY.name());
          if (key == null) {
            throw new BadInputException("give the key of a label, as in by=ranks");
          }
          TableRoutes.send(
              ctx,
              spool,
              options,
              columns,
              false,
              out -> table.accept(new Sweep(swept(ctx), key, options), out));
        });
  }
}
