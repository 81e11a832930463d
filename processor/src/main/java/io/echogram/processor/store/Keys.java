package io.echogram.processor.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.analysis.match.Channel;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The keys of one run in a state store. They are stored format: see docs/design.md. */
public final class Keys {
  /** The prefix of every run's state. */
  static final byte[] STATES = {0};

  private static final byte DATA = 1;
  private static final byte REJECTED = 2;

  private static final byte BACKLOG = 3;
  private static final byte DEFINITIONS = 'D';
  private static final byte SHELF = 'S';
  private static final byte PAGE = 'P';
  private static final byte CARRIED = 'C';
  private static final byte MEASURES = 'M';
  private static final byte OVERFLOW = 'O';
  private static final byte PARKED = 'K';
  private static final byte TIMES = 'T';
  private static final byte TRIMMED = 'H';
  private static final byte RETIRED = 'R';
  private static final byte MERGED = 'N';

  private final byte[] state;
  private final byte[] data;

  public Keys(String run) {
    byte[] name = run.getBytes(UTF_8);
    state = ByteBuffer.allocate(name.length + 1).put(STATES).put(name).array();
    // A name holds no control character, so the 0 after it keeps each run's keys together.
    data = ByteBuffer.allocate(name.length + 2).put(DATA).put(name).put((byte) 0).array();
  }

  /** Where a partition counts the records that it set aside. */
  public static byte[] rejected() {
    return new byte[] {REJECTED};
  }

  /** Where a partition notes when it last took a batch, and how long that had waited. */
  static byte[] backlog() {
    return new byte[] {BACKLOG};
  }

  byte[] state() {
    return state;
  }

  /** The prefix of all but the state. */
  public byte[] data() {
    return data;
  }

  byte[] definitions(int page) {
    return start(DEFINITIONS, 4).putInt(page).array();
  }

  byte[] measures() {
    return start(MEASURES, 0).array();
  }

  byte[] shelf(int shelf) {
    return start(SHELF, 1).put((byte) shelf).array();
  }

  byte[] sealed(int shelf, long page) {
    return start(SHELF, 10).put((byte) shelf).put((byte) 0).putLong(page).array();
  }

  byte[] open(int shelf, int slot) {
    return start(SHELF, 10).put((byte) shelf).put((byte) 1).putLong(slot).array();
  }

  byte[] page(long page) {
    return start(PAGE, 8).putLong(page).array();
  }

  byte[] times() {
    return start(TIMES, 0).array();
  }

  byte[] time(long page) {
    return start(TIMES, 8).putLong(page).array();
  }

  byte[] trimmed() {
    return start(TRIMMED, 0).array();
  }

  byte[] retired() {
    return start(RETIRED, 0).array();
  }

  byte[] retired(long page) {
    return start(RETIRED, 8).putLong(page).array();
  }

  byte[] merged(int shelf) {
    return start(MERGED, 1).put((byte) shelf).array();
  }

  byte[] carried(Carried what) {
    return start(CARRIED, 1).put((byte) what.ordinal()).array();
  }

  byte[] carried(Carried what, int part) {
    return start(CARRIED, 5).put((byte) what.ordinal()).putInt(part).array();
  }

  byte[] parked(long group, long page) {
    return start(PARKED, 16).putLong(group).putLong(page).array();
  }

  byte[] overflow() {
    return start(OVERFLOW, 0).array();
  }

  byte[] overflowSendsTo(int receiver) {
    return start(OVERFLOW, 5).put((byte) 0).putInt(receiver).array();
  }

  byte[] overflow(Channel channel, int page) {
    return start(OVERFLOW, 29)
        .put((byte) (channel.sends() ? 0 : 1))
        .putInt(channel.receiver())
        .putInt(channel.sender())
        .putLong(channel.context())
        .putLong(channel.tag())
        .putInt(page)
        .array();
  }

  Channel channelOf(byte[] overflowKey) {
    ByteBuffer in =
        ByteBuffer.wrap(Arrays.copyOfRange(overflowKey, data.length + 1, overflowKey.length));
    boolean sends = in.get() == 0;
    int receiver = in.getInt();
    return new Channel(in.getInt(), receiver, in.getLong(), in.getLong(), sends);
  }

  private ByteBuffer start(byte area, int more) {
    return ByteBuffer.allocate(data.length + 1 + more).put(data).put(area);
  }
}
