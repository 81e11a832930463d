package io.echogram.server.http;

import io.echogram.processor.Pipeline;
import io.echogram.processor.store.Partition;
import io.echogram.processor.store.UnavailableException;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Raw reads of the state stores, for {@link RemotePartition}. They are no part of the public API:
 * the path carries the version of the stored format, so that both sides agree on it.
 *
 * <p>An answer is a list of byte strings, each after its length, and then {@link #END}. If the
 * request has a key to check, its value comes first, or END if it has none.
 */
final class PartitionRoutes {
  /** For a command's --server: any partition, wherever it is. */
  static final String ANY = "/internal/runs-v1/partitions";

  /** For the other instances: only what is active here, so that no question goes round. */
  static final String OWN = "/internal/runs-v1/installations/{id}/partitions";

  static final String LEASE = "Echogram-Tenure";
  static final int END = -1;

  private interface Reading {
    void write(Partition store, byte[] key, DataOutputStream out);
  }

  private static final int READS_AT_ONCE = 16;

  private PartitionRoutes() {}

  static void install(RoutesConfig routes, Pipeline pipeline) {
    int count = pipeline.installation().partitions();
    routes.get(ANY, ctx -> ctx.result(Integer.toString(count)));
    install(routes, ANY, ctx -> pipeline.runs().partitions().get(number(ctx, count)));
    install(
        routes,
        OWN,
        ctx -> {
          if (!ctx.pathParam("id").equals(pipeline.installation().id())) {
            throw new UnavailableException("it works on other topics; check --advertised-url");
          }
          return pipeline.ownPartition(number(ctx, count));
        });
  }

  /** Each path has its own limit on queries, since reads of one wait for those of the other. */
  private static void install(RoutesConfig routes, String path, Function<Context, Partition> find) {
    Spool spool = new Spool(READS_AT_ONCE);
    Reading value =
        (store, key, out) -> {
          byte[] found = store.get(key);
          if (found != null) {
            write(found, out);
          }
        };
    Reading entries =
        (store, prefix, out) ->
            store.scan(prefix, (key, found) -> write(key, out) && write(found, out));
    routes.get(path + "/{number}/value", ctx -> answer(ctx, spool, find.apply(ctx), value));
    routes.get(path + "/{number}/entries", ctx -> answer(ctx, spool, find.apply(ctx), entries));
  }

  private static void answer(Context ctx, Spool spool, Partition store, Reading reading)
      throws IOException, InterruptedException {
    spool.answer(
        ctx,
        "application/octet-stream",
        stream -> {
          DataOutputStream out = new DataOutputStream(stream);
          Partition read = store;
          if (ctx.queryParam("check") != null) {
            read = store.checking(key(ctx, "check"), value -> write(value, out));
          }
          reading.write(read, key(ctx, "key"), out);
          out.writeInt(END);
          ctx.header(LEASE, Long.toString(store.lease()));
        });
  }

  private static int number(Context ctx, int count) {
    String number = ctx.pathParam("number");
    if (!number.matches("\\d{1,6}") || Integer.parseInt(number) >= count) {
      throw new NotFoundResponse("there is no such partition");
    }
    return Integer.parseInt(number);
  }

  private static byte[] key(Context ctx, String parameter) {
    String key = String.valueOf(ctx.queryParam(parameter));
    if (!key.matches("[0-9a-f]+") || key.length() % 2 != 0) {
      throw new NotFoundResponse("the key is not hexadecimal");
    }
    return HexFormat.of().parseHex(key);
  }

  private static boolean write(byte @Nullable [] bytes, DataOutputStream out) {
    try {
      out.writeInt(bytes == null ? END : bytes.length);
      if (bytes != null) {
        out.write(bytes);
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
