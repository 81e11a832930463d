package io.echogram.ingest.record;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.echogram.ingest.trace.TraceReader;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.anomaly.TraceAnomalies;
import io.echogram.schemas.avro.AnomalyCount;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one trace into a batch sink.
 *
 * <p>The reading thread holds a lock except while it waits, for live input or for its pace. A timer
 * takes that chance to send what has gathered, so that the last events show when the input goes
 * quiet, and a replay at full speed pays nothing.
 */
public final class Recording {
  /**
   * What came of it.
   *
   * @param repeated whether the run already had the whole trace
   */
  public record Result(long events, List<AnomalyCount> anomalies, boolean repeated) {}

  private final RunOptions options;
  private final ReentrantLock reading = new ReentrantLock(true);
  private @Nullable RuntimeException flushFailure;
  private boolean live;
  private boolean over;
  private boolean pacing;
  private long firstTraceTime;
  private long firstWallTime;

  public Recording(RunOptions options) {
    this.options = options;
    live = options.speed() > 0;
  }

  /** Wraps input that can keep its reader waiting. */
  public InputStream live(InputStream input) {
    live = true;
    return new FilterInputStream(input) {
      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        if (!reading.isHeldByCurrentThread()) {
          return in.read(into, offset, length);
        }
        reading.unlock();
        try {
          return in.read(into, offset, length);
        } finally {
          resume();
        }
      }
    };
  }

  /**
   * For a reader that looks for more input by itself: waits so long, and lets what it has read be
   * sent.
   */
  public Runnable pause(Duration length) {
    live = true;
    return () -> {
      reading.unlock();
      LockSupport.parkNanos(length.toNanos());
      resume();
    };
  }

  /**
   * Reads to the end and finishes the run. If reading fails after something was sent, or the last
   * word has something to say, the run is finished as incomplete before the failure is thrown.
   *
   * @param lastWord may add anomalies once the input has ended, such as how its producer died
   */
  public Result read(TraceReader reader, BatchSink batchSink, Consumer<TraceSink> lastWord) {
    Recorder recorder = new Recorder(options, batchSink, reader, this::keepPace);
    reading.lock();
    try {
      if (live) {
        Thread timer = new Thread(() -> flushWhileWaiting(recorder), "echogram-flush");
        timer.setDaemon(true);
        timer.start();
      }
      readAll(reader, recorder, lastWord);
      boolean added = recorder.finish();
      return new Result(recorder.events(), recorder.anomalies(), !added);
    } finally {
      over = true;
      reading.unlock();
    }
  }

  private void readAll(TraceReader reader, Recorder recorder, Consumer<TraceSink> lastWord) {
    BadInputException failure;
    try {
      reader.read(recorder);
      lastWord.accept(recorder);
      return;
    } catch (NameTakenException e) {
      throw e;
    } catch (BadInputException e) {
      failure = e;
    } catch (IOException e) {
      failure = new BadInputException(reader.position() + ": " + e.getMessage(), e);
    }
    int kinds = recorder.anomalies().size();
    lastWord.accept(recorder);
    if (recorder.hasSent() || recorder.anomalies().size() > kinds) {
      recorder.anomaly(TraceAnomalies.UNREADABLE, String.valueOf(failure.getMessage()));
      recorder.finish();
    }
    throw failure;
  }

  private void flushWhileWaiting(Recorder recorder) {
    FlushRate rate = new FlushRate();
    for (boolean going = true; going; ) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(FlushRate.TICK_MILLIS));
      reading.lock();
      try {
        going = !over;
        if (going && rate.isDue(recorder.hasNews(), recorder.events())) {
          recorder.flush();
        }
      } catch (RuntimeException e) {
        flushFailure = e;
        going = false;
      } finally {
        reading.unlock();
      }
    }
  }

  private void keepPace(long traceTime) {
    if (options.speed() <= 0) {
      return;
    }
    if (!pacing) {
      pacing = true;
      firstTraceTime = traceTime;
      firstWallTime = System.nanoTime();
    }
    long due = (long) ((traceTime - firstTraceTime) / options.speed());
    while (System.nanoTime() - firstWallTime < due) {
      reading.unlock();
      LockSupport.parkNanos(due - (System.nanoTime() - firstWallTime));
      resume();
    }
  }

  @SuppressWarnings("LockNotBeforeTry") // The lock is released by read(), further up the stack.
  private void resume() {
    reading.lock();
    if (flushFailure != null) {
      throw flushFailure;
    }
  }
}
