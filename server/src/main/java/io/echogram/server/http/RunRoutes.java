package io.echogram.server.http;

import io.echogram.analysis.run.Summary;
import io.echogram.processor.Pipeline;
import io.echogram.processor.store.Runs;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.Map;

/** The routes about runs as a whole, and about the server's readiness. */
final class RunRoutes {
  record Health(String status) {}

  private RunRoutes() {}

  static List<ApiRoute> of(Pipeline pipeline) {
    Runs runs = pipeline.runs();
    Map<String, Object> summary = OpenApi.schemaOf(Summary.class);
    return List.of(
        ApiRoute.get(
            ApiRoute.RUNS,
            "The summary of every run, by name.",
            ApiRoute.JSON,
            Map.of("type", "array", "items", summary),
            ctx -> ctx.json(runs.all().stream().map(Summary::of).toList())),
        ApiRoute.get(
            ApiRoute.RUN,
            "The summary of a run.",
            ApiRoute.JSON,
            summary,
            ctx -> ctx.json(Summary.of(runs.open(ctx.pathParam("run"))))),
        new ApiRoute(
            HandlerType.DELETE,
            ApiRoute.RUN,
            "Removes a run and frees its space.",
            List.of(),
            Map.of(),
            ctx -> {
              pipeline.delete(runs.open(ctx.pathParam("run")).name());
              ctx.status(204);
            }),
        new ApiRoute(
            HandlerType.POST,
            ApiRoute.RUN + "/finish",
            "Ends a running run without the sources that have not ended, which makes it"
                + " incomplete.",
            List.of(),
            Map.of(ApiRoute.JSON, summary),
            ctx -> {
              pipeline.finish(runs.open(ctx.pathParam("run")));
              ctx.json(Summary.of(runs.open(ctx.pathParam("run"))));
            }),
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
}
