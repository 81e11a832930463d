package io.echogram.server.http;

import io.echogram.processor.Pipeline;
import io.echogram.server.Json;
import io.echogram.server.runs.Overviews;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.json.JavalinJackson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http.UriCompliance.Violation;

/** The HTTP API over one pipeline. */
public final class WebServer implements AutoCloseable {
  private static final int QUERIES_AT_ONCE = 3;

  /** Routes match the path as it was sent, and none names a file, so nothing is ambiguous here. */
  private static final UriCompliance ANY_RUN_NAME =
      UriCompliance.DEFAULT.with(
          "ANY_RUN_NAME",
          Violation.AMBIGUOUS_PATH_SEPARATOR,
          Violation.AMBIGUOUS_PATH_ENCODING,
          Violation.AMBIGUOUS_PATH_SEGMENT,
          Violation.AMBIGUOUS_PATH_PARAMETER,
          Violation.AMBIGUOUS_EMPTY_SEGMENT,
          Violation.SUSPICIOUS_PATH_CHARACTERS,
          Violation.ILLEGAL_PATH_CHARACTERS);

  private final Javalin javalin;

  private WebServer(Javalin javalin) {
    this.javalin = javalin;
  }

  public static WebServer start(Pipeline pipeline, Access access) {
    return new WebServer(
        Javalin.create(config -> configure(config, pipeline, access))
            .start(access.host(), access.port()));
  }

  @Override
  public void close() {
    javalin.stop();
  }

  private static void configure(JavalinConfig config, Pipeline pipeline, Access access) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    config.jetty.modifyHttpConfiguration(http -> http.setUriCompliance(ANY_RUN_NAME));
    config.jetty.modifyServletContextHandler(
        context -> context.getServletHandler().setDecodeAmbiguousURIs(true));
    config.jsonMapper(new JavalinJackson(Json.MAPPER, false));
    config.routes.before(ctx -> ctx.header("X-Content-Type-Options", "nosniff"));
    config.routes.before(access::check);
    Problems.install(config.routes);
    DashboardRoutes.install(config.routes);
    PartitionRoutes.install(config.routes, pipeline);
    RegistryRoutes.install(config.routes, pipeline.cluster());

    Overviews overviews = new Overviews(pipeline.runs());
    Spool spool = new Spool(QUERIES_AT_ONCE);
    List<ApiRoute> routes = new ArrayList<>(new RunRoutes(pipeline, overviews, spool).routes());
    routes.add(UpdateRoute.of(pipeline.runs(), config));
    routes.addAll(new TableRoutes(pipeline.runs(), spool).routes());
    routes.add(MetricsRoute.of(pipeline, overviews));
    routes.add(
        ApiRoute.get(
            "/api/v1/openapi.json",
            "This description.",
            ApiRoute.JSON,
            Map.of("type", "object"),
            ctx -> ctx.json(OpenApi.describe(routes))));
    routes.forEach(
        route -> config.routes.addHttpHandler(route.method(), route.path(), route.handler()));
  }
}
