package io.echogram.ingest.events;

import io.echogram.ingest.record.BatchSink;
import io.echogram.ingest.record.BatchSink.History;
import io.echogram.ingest.record.Recorder;
import io.echogram.ingest.record.RunOptions;
import io.echogram.ingest.trace.TracePosition;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Source;
import io.echogram.schemas.anomaly.InputAnomalies;
import io.echogram.schemas.anomaly.TraceAnomalies;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.InputBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Records the batches of one source of the input topic, as an ingest would record its trace. */
public final class InputSource {
  private final Source source;
  private final Recorder recorder;
  private final Events events;
  private final List<List<EventBatch>> made = new ArrayList<>();
  private long sequence;
  private boolean ended;

  public InputSource(String run, Source source, int partitions) {
    this.source = source;
    RunOptions options =
        new RunOptions(run, "input", 0, null, Map.of(), 0, RunOptions.BATCH_ROWS, source, null);
    BatchSink batchSink =
        new BatchSink() {
          @Override
          public int partitions() {
            return partitions;
          }

          @Override
          public History history() {
            return History.NONE;
          }

          @Override
          public void send(List<EventBatch> batches) {
            made.add(batches);
          }
        };
    recorder = new Recorder(options, batchSink, new Place(), time -> {});
    events = new Events(recorder);
  }

  /**
   * Why the events of a batch cannot be used, or null if all can.
   *
   * @param sources how many the source's first batch gave the run
   */
  public static @Nullable String fault(InputBatch batch, int sources) {
    if (batch.getSources() != sources) {
      return "it gives the run %s sources, and earlier batches gave it %s"
          .formatted(batch.getSources(), sources);
    }
    for (int index = 0; index < batch.getEvents().size(); index++) {
      String fault = Events.fault(batch.getEvents().get(index));
      if (fault != null) {
        return "event " + index + ": " + fault;
      }
    }
    return null;
  }

  /**
   * Takes the next batch, and gives the stretches for the events topic. The same batches always
   * give the same stretches. Those that it passes over are counted as missing, and one with a
   * {@link #fault} gives only its place and whether it is the last.
   */
  public List<List<EventBatch>> take(InputBatch batch) {
    made.clear();
    if (ended) {
      return List.of();
    }
    long missing = batch.getSequence() - sequence;
    recorder.anomalies(
        InputAnomalies.MISSING_BATCH,
        missing,
        "the batch never came, though batch " + batch.getSequence() + " did");
    sequence = batch.getSequence();
    ended = batch.getLast();
    String fault = fault(batch, source.count());
    try {
      if (fault == null) {
        batch.getEvents().forEach(event -> events.add(event, 0));
      } else {
        recorder.anomaly(InputAnomalies.REJECTED_BATCH, "the batch was rejected: " + fault);
      }
    } catch (BadInputException pastALimit) {
      recorder.anomaly(TraceAnomalies.UNREADABLE, String.valueOf(pastALimit.getMessage()));
      ended = true;
    }
    if (ended) {
      recorder.finish();
    } else {
      recorder.flush();
    }
    sequence++;
    return List.copyOf(made);
  }

  /** Ends the source with what it has, because of a batch that was rejected. */
  public List<List<EventBatch>> abort(long rejected, String reason) {
    made.clear();
    sequence = rejected;
    recorder.anomaly(InputAnomalies.REJECTED_BATCH, "the batch was rejected: " + reason);
    recorder.finish();
    ended = true;
    return List.copyOf(made);
  }

  /** Where a batch stands, as anomalies say it. */
  public static String position(String source, long sequence) {
    return "source '" + source + "', batch " + sequence;
  }

  public boolean hasEnded() {
    return ended;
  }

  private final class Place implements TracePosition {
    @Override
    public double progress() {
      return Double.NaN;
    }

    @Override
    public String position() {
      return InputSource.position(source.id(), sequence);
    }
  }
}
