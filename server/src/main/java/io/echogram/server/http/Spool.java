package io.echogram.server.http;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.echogram.analysis.measure.TooLargeException;
import io.javalin.http.Context;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoublePredicate;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.common.utils.Utils;
import org.eclipse.jetty.ee10.servlet.HttpOutput;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Works out an answer in full, into a temporary file, before sending any of it. A failure half way
 * thus gets its own status and is never taken for a short table, and a slow client holds a file and
 * not a thread, the heap, a store or another client's turn.
 */
final class Spool {
  /** Writes an answer. */
  interface Body {
    void write(Limited out) throws IOException;
  }

  private static final long LARGEST_BYTES = 2L << 30;

  /** Enough to judge the size of a row by, and written within a second. */
  private static final long SAMPLE_BYTES = 32 << 20;

  private static final int BUFFER_BYTES = 1 << 16;

  private final QueryAdmission admission;

  Spool(int atOnce) {
    admission = new QueryAdmission(atOnce);
  }

  void answer(Context ctx, String mediaType, Body body) throws IOException, InterruptedException {

    boolean zipped = String.valueOf(ctx.header("Accept-Encoding")).matches(".*gzip(?!;q=0\\b).*");
    FileChannel file = admission.run(() -> hasLeft(ctx), () -> fill(body, zipped));
    ctx.contentType(mediaType).header("Vary", "Accept-Encoding");
    if (zipped) {
      ctx.header("Content-Encoding", "gzip");
    }
    ctx.res().setContentLengthLong(file.size());
    file.position(0);
    // Javalin's own way to send a stream blocks a thread for as long as the client takes.
    HttpOutput out = (HttpOutput) ctx.res().getOutputStream();
    ctx.future(
        () -> {
          CompletableFuture<Void> sent = new CompletableFuture<>();
          out.sendContent(
              file,
              Callback.from(
                  () -> {
                    Utils.closeQuietly(file, "an answer");
                    sent.complete(null);
                  }));
          return sent;
        });
  }

  /**
   * Jetty reads nothing while a request is being answered, and only a read shows that the other end
   * has closed.
   */
  private static boolean hasLeft(Context ctx) {
    EndPoint socket =
        ServletContextRequest.getServletContextRequest(ctx.req())
            .getConnectionMetaData()
            .getConnection()
            .getEndPoint();
    try {
      int read = socket.fill(BufferUtil.allocate(1));
      if (read > 0) {
        // That was of a request sent ahead, which a client repeats if the connection ends before
        // its answer.
        ctx.header("Connection", "close");
      }
      return read < 0;
    } catch (IOException reset) {
      return true;
    }
  }

  private static FileChannel fill(Body body, boolean zipped) throws IOException {
    FileChannel file =
        FileChannel.open(Files.createTempFile("echogram-answer", ""), READ, WRITE, DELETE_ON_CLOSE);
    try {
      OutputStream kept = new Unclosed(Channels.newOutputStream(file));
      try (Limited out = new Limited(zipped ? new QuickGzip(kept) : kept)) {
        body.write(out);
      }
      return file;
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    } catch (OutOfMemoryError e) {
      file.close();
      LoggerFactory.getLogger(Spool.class).error("a query ran out of memory", e);
      System.err.println(
          "echogram: a query ran out of memory; give Java more, as in ECHOGRAM_JAVA_OPTS=-Xmx8g");
      throw new TooLargeException("the server's memory does not suffice for it");
    }
  }

  /** Refuses an answer that is too large, as soon as that shows. */
  static final class Limited extends BufferedOutputStream {
    private long written;
    private DoublePredicate willGrow = times -> false;
    private @Nullable ByteArrayOutputStream copy;
    private int mostCopied;

    private Limited(OutputStream out) {
      super(out, BUFFER_BYTES);
    }

    /** Tells how to find whether the answer will get more than so many times as long. */
    void foresee(DoublePredicate growth) {
      willGrow = growth;
    }

    /** Keeps what is written from now on, unless that grows past a length. */
    void keepCopy(int most) {
      copy = new ByteArrayOutputStream();
      mostCopied = most;
    }

    byte @Nullable [] copy() {
      return copy == null ? null : copy.toByteArray();
    }

    @Override
    public synchronized void write(int one) throws IOException {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
      boolean sampled = written < SAMPLE_BYTES && written + length >= SAMPLE_BYTES;
      written += length;
      if (written > LARGEST_BYTES
          || (sampled && willGrow.test((double) LARGEST_BYTES / (double) written))) {
        throw new TooLargeException("it would exceed 2 GiB; limit and offset page through it");
      }
      copy = written > mostCopied ? null : copy;
      if (copy != null) {
        copy.write(bytes, offset, length);
      }
      super.write(bytes, offset, length);
    }
  }

  private static final class Unclosed extends BufferedOutputStream {
    Unclosed(OutputStream out) {
      super(out);
    }

    @Override
    public void close() throws IOException {
      flush();
    }
  }

  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, BUFFER_BYTES);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
