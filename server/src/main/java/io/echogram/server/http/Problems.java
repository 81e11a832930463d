package io.echogram.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.run.NoSuchRunException;
import io.echogram.processor.store.UnavailableException;
import io.echogram.schemas.BadInputException;
import io.echogram.server.Json;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.util.concurrent.CancellationException;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns every failure into application/problem+json. */
final class Problems {
  static final String MEDIA_TYPE = "application/problem+json";

  private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

  record Problem(String title, int status, @Nullable String detail) {}

  private Problems() {}

  static void install(RoutesConfig routes) {
    routes.exception(NoSuchRunException.class, (e, ctx) -> answer(ctx, 404, e.getMessage()));
    routes.exception(BadInputException.class, (e, ctx) -> answer(ctx, 400, e.getMessage()));
    routes.exception(TooLargeException.class, (e, ctx) -> answer(ctx, 400, e.getMessage()));
    routes.exception(UnavailableException.class, (e, ctx) -> answer(ctx, 503, e.getMessage()));
    routes.exception(CancellationException.class, (e, ctx) -> answer(ctx, 503, e.getMessage()));
    routes.exception(
        InvalidStateStoreException.class,
        (e, ctx) -> answer(ctx, 503, "a partition is moving between instances"));
    routes.exception(
        HttpResponseException.class, (e, ctx) -> answer(ctx, e.getStatus(), e.getMessage()));
    routes.exception(
        Exception.class,
        (e, ctx) -> {
          LOG.error("failed to answer {}", ctx.path(), e);
          answer(
              ctx,
              500,
              "a fault in Echogram ("
                  + e.getClass().getSimpleName()
                  + "); 'serve --verbose' shows more");
        });
  }

  private static void answer(Context ctx, int status, @Nullable String detail) {
    if (status == 503) {
      ctx.header("Retry-After", "1");
    }
    Problem problem = new Problem(HttpStatus.forStatus(status).getMessage(), status, detail);
    ctx.status(status)
        .contentType(MEDIA_TYPE)
        .result(Json.MAPPER.valueToTree(problem).toString().getBytes(UTF_8));
  }
}
