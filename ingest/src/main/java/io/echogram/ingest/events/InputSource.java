package io.echogram.ingest.events;

import io.echogram.ingest.record.BatchSink;
import io.echogram.ingest.record.BatchSink.History;
import io.echogram.ingest.record.Recorder;
import io.echogram.ingest.record.RunOptions;
import io.echogram.ingest.trace.TracePosition;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.RunNames;
import io.echogram.schemas.Source;
import io.echogram.schemas.anomaly.InputAnomalies;
import io.echogram.schemas.anomaly.TraceAnomalies;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.InputBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Records the batches of one source of the input topic, as an ingest would record its trace. */
public final class InputSource {
  private final String id;
  private final Recorder recorder;
  private final Events events;
  private final List<List<EventBatch>> made = new ArrayList<>();
  private long sequence;
  private boolean ended;

  /**
   * @param first any batch of the source that passes {@link #check}
   */
  public InputSource(InputBatch first, int partitions) {
    id = first.getSourceId();
    RunOptions options =
        new RunOptions(
            first.getRun(),
            "input",
            0,
            null,
            Map.of(),
            0,
            RunOptions.BATCH_ROWS,
            new Source(first.getSourceId(), first.getSources()),
            null);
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

  /** Throws with the cause unless all of a batch can be used. */
  public static void check(InputBatch batch) {
    RunNames.check(batch.getRun());
    var unused = new Source(batch.getSourceId(), batch.getSources());
    if (batch.getSequence() < 0) {
      throw new BadInputException("the sequence number is negative");
    }
    for (int index = 0; index < batch.getEvents().size(); index++) {
      String fault = Events.fault(batch.getEvents().get(index));
      if (fault != null) {
        throw new BadInputException("event " + index + ": " + fault);
      }
    }
  }

  /**
   * Takes the next batch, and gives the stretches for the events topic. The same batches always
   * give the same stretches. Those that it passes over are counted as missing.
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
    try {
      batch.getEvents().forEach(event -> events.add(event, 0));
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
      return "source '" + id + "', batch " + sequence;
    }
  }
}
