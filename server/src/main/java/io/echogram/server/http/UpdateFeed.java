package io.echogram.server.http;

import io.echogram.analysis.run.Feed;
import io.echogram.analysis.run.NoSuchRunException;
import io.echogram.analysis.run.RunView;
import io.echogram.processor.store.Runs;
import io.echogram.processor.store.UnavailableException;
import io.echogram.schemas.avro.RunState;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The clients of one run, who share each event. For one thread. */
final class UpdateFeed {
  /** A name can be used again after its run is deleted. */
  record Key(String run, long created) {}

  /** Differs whenever a partition has taken a batch, or a source falls silent. */
  private record Version(
      long positions,
      long events,
      long messages,
      boolean running,
      long reached,
      List<String> feeds) {
    static Version of(RunView run) {
      return new Version(
          run.total(RunState::getPosition),
          run.total(RunState::getEvents),
          run.total(RunState::getMessages),
          run.isRunning(),
          Feed.now(run),
          Feed.of(run).stream().map(Feed::status).toList());
    }
  }

  private final Runs runs;
  private final Key key;
  private final List<ClientStream> clients = new ArrayList<>();
  private @Nullable Version version;
  private @Nullable Update latest;
  private boolean toldTheEnd;

  UpdateFeed(Runs runs, Key key) {
    this.runs = runs;
    this.key = key;
  }

  void add(ClientStream client) {
    clients.add(client);
    if (latest != null) {
      client.send(latest.bytes());
    }
  }

  /** Sends an event if the run has changed. Gives false once there is nobody left to tell. */
  boolean refresh() {
    clients.removeIf(client -> client.closed().isDone());
    try {
      RunView run = runs.reopen(key.run(), key.created());
      Version now = Version.of(run);
      if (!now.equals(version)) {
        Update update = new Update(run);
        boolean wasRunning = version != null;
        version = now;
        latest = update;
        clients.forEach(client -> client.send(update.bytes()));
        if (update.isLast()) {
          toldTheEnd = wasRunning && !clients.isEmpty();
          end();
        }
      }
    } catch (UnavailableException | InvalidStateStoreException e) {
      // A partition is moving; the stream goes on when it is back.
    } catch (NoSuchRunException deleted) {
      end();
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(UpdateFeed.class).error("failed to update {}", key.run(), e);
      end();
    }
    return !clients.isEmpty();
  }

  /** Whether anyone has seen the run end. */
  boolean hasToldTheEnd() {
    return toldTheEnd;
  }

  void heartbeat() {
    clients.forEach(ClientStream::heartbeat);
  }

  void end() {
    clients.forEach(ClientStream::end);
    clients.clear();
  }
}
