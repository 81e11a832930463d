package io.echogram.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.server.DashboardFiles;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.io.IOException;

/** Serves the dashboard's files. They hold no data of any run. */
final class DashboardRoutes {
  private static final String POLICY =
      DashboardFiles.POLICY
          + "; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'"
          + "; frame-ancestors 'none'";

  private DashboardRoutes() {}

  static void install(RoutesConfig routes) {
    routes.get("/", ctx -> send(ctx, "index.html"));
    routes.get("/dashboard/{file}", ctx -> send(ctx, ctx.pathParam("file")));
  }

  private static void send(Context ctx, String name) throws IOException {
    String text =
        DashboardFiles.read(name)
            .orElseThrow(() -> new NotFoundResponse("the dashboard has no file '" + name + "'"));
    ctx.header("Content-Security-Policy", POLICY)
        .header("Cache-Control", "no-cache")
        .contentType(DashboardFiles.mediaType(name))
        .result(text.getBytes(UTF_8));
  }
}
