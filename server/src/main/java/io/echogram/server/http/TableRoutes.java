package io.echogram.server.http;

import io.echogram.analysis.run.Focus;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.processor.store.Runs;
import io.echogram.schemas.BadInputException;
import io.echogram.server.Tables;
import io.echogram.server.table.Column;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import io.echogram.server.table.time.Comparison;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A route for each table. */
final class TableRoutes {
  static final String CSV = "text/csv; charset=utf-8";

  private static final Set<String> REPEATABLE = Set.of("label", "speedup");

  private final Runs runs;
  private final Spool spool;

  TableRoutes(Runs runs, Spool spool) {
    this.runs = runs;
    this.spool = spool;
  }

  List<ApiRoute> routes() {
    return Stream.concat(Tables.ALL.stream().map(this::route), Stream.of(comparison())).toList();
  }

  /**
   * The parameters of a request. A misspelt one is refused, or it would quietly widen the answer.
   */
  static Map<String, String> options(Context ctx, List<Parameter> own) {
    List<String> known =
        Stream.concat(own.stream(), Parameter.COMMON.stream())
            .map(Parameter::name)
            .distinct()
            .toList();
    Map<String, String> options = new LinkedHashMap<>();
    ctx.queryParamMap()
        .forEach(
            (name, values) -> {
              if (!known.contains(name)) {
                throw new BadInputException(
                    "there is no parameter '"
                        + name
                        + "' here; there are "
                        + String.join(", ", known));
              }
              if (values.size() > 1 && !REPEATABLE.contains(name)) {
                throw new BadInputException("'" + name + "' is given more than once");
              }
              // Forms and dashboards send an empty value for a field that is not filled in.
              values.stream()
                  .filter(value -> !value.isEmpty())
                  .forEach(value -> options.merge(name, value, (one, other) -> one + "," + other));
            });
    return options;
  }

  static ApiRoute route(
      String path, String description, List<Parameter> own, List<Column> columns, Handler handler) {
    return new ApiRoute(
        HandlerType.GET,
        path,
        description,
        Stream.of(
                own,
                own.contains(Parameter.FROM) ? List.of(Parameter.FOCUS) : List.<Parameter>of(),
                List.of(Parameter.FORMAT, Parameter.LIMIT, Parameter.OFFSET, Parameter.SORT))
            .flatMap(List::stream)
            .toList(),
        Map.of(ApiRoute.JSON, OpenApi.schemaOf(columns), "text/csv", ApiRoute.TEXT),
        handler);
  }

  private ApiRoute route(Table table) {
    return route(
        ApiRoute.RUN + "/" + table.name(),
        table.description()
            + (table.isLarge()
                ? " Paged: " + Answer.PAGE_ROWS + " rows unless limit is given."
                : ""),
        table.parameters(),
        table.columns(),
        ctx -> answer(ctx, table));
  }

  private ApiRoute comparison() {
    return route(
        ApiRoute.RUN + "/compare/{other}",
        Comparison.DESCRIPTION,
        Comparison.PARAMETERS,
        Comparison.COLUMNS,
        ctx -> answer(ctx, new Comparison(runs.open(ctx.pathParam("other")))));
  }

  private void answer(Context ctx, Table table) throws IOException, InterruptedException {
    Map<String, String> options = options(ctx, table.parameters());
    RunView run = runs.open(ctx.pathParam("run"));
    Query query = Focus.parse(options, run);
    Answer answer =
        new Answer(options, table.columns(), table.isLarge(), out -> table.write(run, query, out));
    List<Object> question = List.of(ctx.path(), options);
    spool.answer(
        ctx,
        answer.mediaType(),
        stream ->
            answer.link(
                ctx,
                run.isRunning()
                    ? answer.writeShared(run, question, stream)
                    : answer.write(stream)));
  }

  /** Answers with some rows, in the format and of the page that the options ask for. */
  static void send(
      Context ctx,
      Spool spool,
      Map<String, String> options,
      List<Column> columns,
      boolean paged,
      Consumer<RowWriter> rows)
      throws IOException, InterruptedException {
    Answer answer = new Answer(options, columns, paged, rows);
    spool.answer(ctx, answer.mediaType(), stream -> answer.link(ctx, answer.write(stream)));
  }
}
