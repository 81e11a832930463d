package io.echogram.server.http;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.echogram.analysis.measure.TooLargeException;
import io.echogram.processor.store.UnavailableException;
import io.javalin.http.Context;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.common.utils.Utils;
import org.eclipse.jetty.ee10.servlet.HttpOutput;
import org.eclipse.jetty.util.Callback;

/**
 * Works out an answer in full, into a temporary file, before sending any of it. A failure half way
 * thus gets its own status and is never taken for a short table, and a slow client holds a file and
 * not a thread, the heap, a store or another client's turn.
 */
final class Spool {
  /** Writes an answer. */
  interface Body {
    void write(OutputStream out) throws IOException;
  }

  private static final long LARGEST_BYTES = 1L << 30;
  private static final int BUFFER_BYTES = 1 << 16;

  /** Each may need tens of megabytes of heap. */
  private final Semaphore turns;

  Spool(int atOnce) {
    turns = new Semaphore(atOnce, true);
  }

  void answer(Context ctx, String mediaType, Body body) throws IOException, InterruptedException {
    if (!turns.tryAcquire(30, TimeUnit.SECONDS)) {
      throw new UnavailableException("the server is busy with other queries");
    }
    boolean zipped = String.valueOf(ctx.header("Accept-Encoding")).matches(".*gzip(?!;q=0\\b).*");
    FileChannel file;
    try {
      file = fill(body, zipped);
    } finally {
      turns.release();
    }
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

  private static FileChannel fill(Body body, boolean zipped) throws IOException {
    FileChannel file =
        FileChannel.open(Files.createTempFile("echogram-answer", ""), READ, WRITE, DELETE_ON_CLOSE);
    try {
      OutputStream kept = new Unclosed(Channels.newOutputStream(file));
      try (OutputStream out = new Limited(zipped ? new QuickGzip(kept) : kept)) {
        body.write(out);
      }
      return file;
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private static final class Limited extends BufferedOutputStream {
    private long written;

    Limited(OutputStream out) {
      super(out, BUFFER_BYTES);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
      written += length;
      if (written > LARGEST_BYTES) {
        throw new TooLargeException("it exceeds 1 GiB; limit and offset page through it");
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
