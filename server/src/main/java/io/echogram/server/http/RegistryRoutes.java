package io.echogram.server.http;

import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;
import static io.javalin.http.HandlerType.PUT;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.schemas.wire.BuiltInRegistry;
import io.echogram.schemas.wire.Cluster;
import io.echogram.server.Json;
import io.echogram.server.http.Subjects.Refusal;
import io.echogram.server.http.Subjects.Version;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The built-in schemas behind the reading calls of Confluent's registry API. That API, its form of
 * errors included, is Confluent's to describe, so these are not among the {@link ApiRoute}s.
 */
final class RegistryRoutes {
  private static final String BASE = "/registry";
  private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final Map<String, String> CONFIG = Map.of("compatibilityLevel", "BACKWARD");

  private final RoutesConfig routes;
  private final Subjects subjects;
  private final boolean inUse;

  private RegistryRoutes(RoutesConfig routes, Cluster cluster) {
    this.routes = routes;
    subjects = new Subjects(cluster.topics());
    inUse = cluster.registry() instanceof BuiltInRegistry;
  }

  static void install(RoutesConfig routes, Cluster cluster) {
    new RegistryRoutes(routes, cluster).install();
  }

  private void install() {
    add(GET, "", ctx -> Map.of());
    add(GET, "/schemas/types", ctx -> List.of("AVRO"));
    add(GET, "/schemas/ids/{id}", this::byId);
    add(GET, "/schemas/ids/{id}/versions", ctx -> List.of(byId(ctx)));
    add(GET, "/subjects", ctx -> subjects.names());
    add(GET, "/subjects/{subject}/versions", this::versionNumbers);
    add(GET, "/subjects/{subject}/versions/{version}", this::byVersion);
    add(GET, "/config", ctx -> CONFIG);
    add(GET, "/config/{subject}", this::config);
    add(POST, "/subjects/{subject}", this::lookUp);
    add(POST, "/subjects/{subject}/versions", this::register);
    // Clients probe for newer features, and go on only after a 404 in this API's own form.
    refuse(GET, 40401, "the built-in registry has no such resource");
    for (HandlerType method : List.of(POST, PUT, DELETE)) {
      refuse(method, 42205, "the built-in registry is read-only");
    }
  }

  private Version byId(Context ctx) {
    return subjects.withId(ctx.pathParam("id"));
  }

  private Version byVersion(Context ctx) {
    return subjects.version(ctx.pathParam("subject"), ctx.pathParam("version"));
  }

  private List<Integer> versionNumbers(Context ctx) {
    return subjects.versions(ctx.pathParam("subject")).stream().map(Version::version).toList();
  }

  private Map<String, String> config(Context ctx) {
    subjects.versions(ctx.pathParam("subject"));
    return CONFIG;
  }

  private Version lookUp(Context ctx) {
    String subject = ctx.pathParam("subject");
    subjects.versions(subject);
    return subjects
        .matching(subject, ctx.body())
        .orElseThrow(() -> new Refusal(40403, "'" + subject + "' does not have this schema"));
  }

  /** Registering what is already there changes nothing, and serializers do so by default. */
  private Version register(Context ctx) {
    return subjects
        .matching(ctx.pathParam("subject"), ctx.body())
        .orElseThrow(() -> new Refusal(42205, "the built-in registry is read-only"));
  }

  private void refuse(HandlerType method, int code, String reason) {
    add(
        method,
        "/*",
        ctx -> {
          throw new Refusal(code, reason);
        });
  }

  private void add(HandlerType method, String path, Function<Context, Object> call) {
    routes.addHttpHandler(
        method,
        BASE + path,
        ctx ->
            ctx.contentType(MEDIA_TYPE)
                .result(Json.MAPPER.writeValueAsString(answer(ctx, call)).getBytes(UTF_8)));
  }

  private Object answer(Context ctx, Function<Context, Object> call) {
    try {
      if (!inUse) {
        throw new Refusal(
            41001,
            "this server runs with --schema-registry: the ids in its topics are that registry's,"
                + " so ask there");
      }
      return call.apply(ctx);
    } catch (Refusal refusal) {
      ctx.status(refusal.code() / 100);
      return Map.of("error_code", refusal.code(), "message", String.valueOf(refusal.getMessage()));
    }
  }
}
