package io.echogram.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.SortedRows;
import io.echogram.server.table.TextWriter;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Some rows, in the format and of the page that a request asks for. */
final class Answer {
  static final long PAGE_ROWS = 10_000;

  private static final long MOST = 999_999_999_999L;

  /** The dashboard asks for nothing longer. */
  private static final int MOST_SHARED_BYTES = 2 << 20;

  /**
   * An answer as it is kept for other clients.
   *
   * @param bytes null if it is too long
   */
  private record Copy(byte @Nullable [] bytes, boolean hasMore) {}

  private final List<Column> columns;
  private final Consumer<RowWriter> rows;
  private final @Nullable String order;
  private final boolean csv;
  private final long offset;
  private final long limit;

  Answer(
      Map<String, String> options, List<Column> columns, boolean paged, Consumer<RowWriter> rows) {
    this.columns = columns;
    this.rows = rows;
    Query query = Query.ALL.withOptions(options);
    order = options.get("sort");
    csv = query.choice("format", "json", "csv").equals("csv");
    offset = query.number("offset", 0, 0, MOST);
    limit =
        "all".equals(options.get("limit"))
            ? MOST
            : query.number("limit", paged ? PAGE_ROWS : MOST, 1, MOST);
  }

  String mediaType() {
    return csv ? TableRoutes.CSV : ApiRoute.JSON;
  }

  /** Gives true if rows are left for another page. */
  boolean write(Spool.Limited stream) throws IOException {
    try (TextWriter out =
        csv ? TextWriter.csv(columns, stream) : TextWriter.json(columns, stream)) {
      stream.foresee(out::willGrow);
      return out.page(
          offset,
          limit,
          () -> {
            if (order == null) {
              rows.accept(out);
            } else {
              new SortedRows(columns, order, offset + limit + 1).write(rows, out);
            }
          });
    }
  }

  /** Likewise, but worked out once for all who put this question to a running run. */
  boolean writeShared(RunView run, Object question, Spool.Limited stream) throws IOException {
    AtomicBoolean written = new AtomicBoolean();
    Copy copy =
        run.shared(
            question,
            Copy.class,
            () -> {
              written.set(true);
              return writeAndCopy(stream);
            });
    if (!written.get()) {
      if (copy.bytes == null) {
        return write(stream);
      }
      stream.write(copy.bytes);
    }
    return copy.hasMore;
  }

  /** Tells the client of the next page, if there is one. */
  void link(Context ctx, boolean hasMore) {
    if (hasMore) {
      Map<String, List<String>> next = new LinkedHashMap<>(ctx.queryParamMap());
      next.put("offset", List.of(Long.toString(offset + limit)));
      String query =
          next.entrySet().stream()
              .flatMap(
                  option ->
                      option.getValue().stream()
                          .map(value -> option.getKey() + "=" + URLEncoder.encode(value, UTF_8)))
              .collect(Collectors.joining("&"));
      ctx.header("Link", "<" + ctx.path() + "?" + query + ">; rel=\"next\"");
    }
  }

  private Copy writeAndCopy(Spool.Limited stream) {
    stream.keepCopy(MOST_SHARED_BYTES);
    try {
      boolean hasMore = write(stream);
      return new Copy(stream.copy(), hasMore);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
