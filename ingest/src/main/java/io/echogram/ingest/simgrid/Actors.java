package io.echogram.ingest.simgrid;

import static io.echogram.schemas.Values.NONE;

import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.rows.EndFlags;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The actors of a simulation without MPI, as Echogram's preloaded library records them. A send goes
 * to a mailbox, so it is passed on only when a receive shows who got it.
 */
public final class Actors {
  /** How a send ends. */
  public enum Put {
    /** When its receiver has it. */
    AWAITED,
    /** When it has reached a permanent receiver, who need not have asked for it. */
    EAGER,
    DETACHED
  }

  private record Actor(int container, int lane) {}

  /**
   * Both ends of a message go by the address of one object in the simulator, which is used again.
   */
  private static final class Message {
    @Nullable End send;
    @Nullable Actor sender;
    @Nullable Actor receiver;
    long posted;
    boolean emitted;
    boolean completed;
  }

  private final TraceSink sink;
  private final Map<Long, Actor> actors = new HashMap<>();
  private final Map<Long, Message> messages = new LinkedHashMap<>();
  private final Map<String, Integer> sites = new HashMap<>();
  private long paired;

  public Actors(TraceSink sink) {
    this.sink = sink;
  }

  public boolean isEmpty() {
    return actors.isEmpty() && sites.isEmpty();
  }

  public boolean has(long actor) {
    return actors.containsKey(actor);
  }

  public void born(long actor, int container) {
    actors.put(actor, new Actor(container, sink.lane(container, "ACTOR_STATE")));
  }

  public void gone(long actor) {
    actors.remove(actor);
  }

  public void enter(long actor, String state, long time) {
    sink.enter(
        actor(actor).lane,
        sites.computeIfAbsent(state, name -> sink.site(name, null, null, null, callOf(name))),
        time);
  }

  private static MpiCall callOf(String state) {
    return MpiCall.of(
        switch (state) {
          case "send", "receive", "wait_any" -> "MPI_Wait";
          case "test" -> "MPI_Test";
          case "transfer" -> "MPI_";
          default -> "";
        });
  }

  public void leave(long actor, long time) {
    sink.leave(actor(actor).lane, time);
  }

  public void put(long actor, long id, long bytes, Put put, long time) {
    Message message = messages.get(id);
    if (message == null || message.send != null) {
      abandon(message);
      Message fresh = new Message();
      // The receiver of the new one may have come first.
      fresh.receiver = message == null || message.emitted ? null : message.receiver;
      fresh.posted = message == null ? 0 : message.posted;
      message = fresh;
      messages.put(id, message);
    }
    message.sender = actor(actor);
    End send = sink.send(message.sender.container, message.sender.lane, time);
    send.bytes = bytes;
    send.bufferedBelow = 0;
    send.awaited = put == Put.AWAITED;
    send.endFlags = send.awaited ? 0 : EndFlags.BUFFERED;
    message.completed = !send.awaited;
    message.send = send;
  }

  public void get(long actor, long id, long time) {
    Message message = messages.get(id);
    if (message == null || message.emitted) {
      abandon(message);
      message = new Message();
      messages.put(id, message);
    }
    message.receiver = actor(actor);
    message.posted = time;
  }

  public void done(long id, long actor, long time) {
    Message message = messages.get(id);
    End send = message == null ? null : message.send;
    if (message == null || send == null) {
      return;
    }
    Actor own = actor(actor);
    if (!message.emitted && own.equals(message.receiver)) {
      receive(message, send, own, time);
    } else if (!message.completed && own.equals(message.sender)) {
      message.completed = true;
      sink.completed(send, sink.completing(own.lane, time));
    }
    if (message.emitted && message.completed) {
      messages.remove(id);
    }
  }

  /** Begins a transfer between two containers, which are hosts and have no calls. */
  public void transfer(long id, int from, int to, long bytes, long time) {
    Message message = new Message();
    message.sender = new Actor(from, NONE);
    message.receiver = new Actor(to, NONE);
    message.posted = time;
    message.completed = true;
    message.send = sink.send(from, NONE, time);
    message.send.bytes = bytes;
    abandon(messages.put(id, message));
  }

  public void arrived(long id, long time) {
    Message message = messages.get(id);
    if (message != null && message.send != null && message.receiver != null && !message.emitted) {
      receive(message, message.send, message.receiver, time);
      messages.remove(id);
    }
  }

  /** Passes on the sends that nobody has received. */
  public void finish() {
    messages.values().forEach(this::abandon);
    messages.clear();
  }

  private void receive(Message message, End send, Actor receiver, long time) {
    End receive = sink.receive(receiver.container, receiver.lane, time);
    receive.peer = Objects.requireNonNull(message.sender).container;
    receive.posted = message.posted;
    send.peer = receiver.container;
    paired++;
    for (End end : List.of(send, receive)) {
      end.literal = true;
      end.identified = true;
      end.key = paired;
      sink.emit(end);
    }
    message.emitted = true;
  }

  private void abandon(@Nullable Message message) {
    End send = message == null ? null : message.send;
    if (message == null || send == null) {
      return;
    }
    if (!message.emitted) {
      send.awaited = false;
      send.keyed = true;
      send.key = ++paired;
      send.excuse =
          Objects.requireNonNull(message.sender).lane == NONE
              ? "the transfer failed, or had not ended"
              : "no actor took it from its mailbox";
      sink.emit(send);
    } else if (!message.completed) {
      sink.completed(send, null);
    }
  }

  private Actor actor(long id) {
    return Objects.requireNonNull(actors.get(id));
  }
}
