package io.echogram.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.processor.store.Runs;
import io.echogram.schemas.BadInputException;
import io.echogram.server.Tables;
import io.echogram.server.table.Parameter;
import io.echogram.server.table.Table;
import io.echogram.server.table.TextWriter;
import io.echogram.server.table.time.Comparison;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A route for each table. */
final class TableRoutes {
  private static final long PAGE_ROWS = 10_000;
  private static final long MOST = 999_999_999_999L;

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
              if (values.size() > 1) {
                throw new BadInputException("'" + name + "' is given more than once");
              }
              // Forms and dashboards send an empty value for a field that is not filled in.
              values.stream()
                  .filter(value -> !value.isEmpty())
                  .forEach(value -> options.put(name, value));
            });
    return options;
  }

  private ApiRoute route(Table table) {
    List<Parameter> parameters = new ArrayList<>(table.parameters());
    parameters.addAll(List.of(Parameter.FORMAT, Parameter.LIMIT, Parameter.OFFSET));
    return new ApiRoute(
        HandlerType.GET,
        ApiRoute.RUN + "/" + table.name(),
        table.description()
            + (table.isLarge() ? " Paged: " + PAGE_ROWS + " rows unless limit is given." : ""),
        parameters,
        Map.of(ApiRoute.JSON, OpenApi.schemaOf(table.columns()), "text/csv", ApiRoute.TEXT),
        ctx -> answer(ctx, table));
  }

  private ApiRoute comparison() {
    List<Parameter> parameters = new ArrayList<>(Comparison.PARAMETERS);
    parameters.addAll(List.of(Parameter.FORMAT, Parameter.LIMIT, Parameter.OFFSET));
    return new ApiRoute(
        HandlerType.GET,
        ApiRoute.RUN + "/compare/{other}",
        Comparison.DESCRIPTION,
        parameters,
        Map.of(ApiRoute.JSON, OpenApi.schemaOf(Comparison.COLUMNS), "text/csv", ApiRoute.TEXT),
        ctx -> answer(ctx, new Comparison(runs.open(ctx.pathParam("other")))));
  }

  private void answer(Context ctx, Table table) throws IOException, InterruptedException {
    Map<String, String> options = options(ctx, table.parameters());
    RunView run = runs.open(ctx.pathParam("run"));
    Query query = Query.parse(options, run.catalog());
    boolean csv = query.choice("format", "json", "csv").equals("csv");
    long offset = query.number("offset", 0, 0, MOST);
    long limit = query.number("limit", table.isLarge() ? PAGE_ROWS : MOST, 1, MOST);
    spool.answer(
        ctx,
        csv ? "text/csv; charset=utf-8" : ApiRoute.JSON,
        stream -> {
          try (TextWriter out =
              csv
                  ? TextWriter.csv(table.columns(), stream)
                  : TextWriter.json(table.columns(), stream)) {
            if (out.page(offset, limit, () -> table.write(run, query, out))) {
              ctx.header(
                  "Link",
                  "<" + ctx.path() + "?" + next(options, offset + limit) + ">; rel=\"next\"");
            }
          }
        });
  }

  private static String next(Map<String, String> options, long offset) {
    Map<String, String> next = new LinkedHashMap<>(options);
    next.put("offset", Long.toString(offset));
    return next.entrySet().stream()
        .map(option -> option.getKey() + "=" + URLEncoder.encode(option.getValue(), UTF_8))
        .collect(Collectors.joining("&"));
  }
}
