package io.echogram.ingest.collector;

import io.echogram.ingest.trace.Access;

/**
 * One thing that a call begins or ends.
 *
 * @param peer a rank in the communicator, or one of the values below 0
 * @param handle a request or a message; of a collective, the bytes received
 */
record Item(int kind, int flags, int communicator, int peer, int tag, long bytes, long handle) {
  static final int BYTES = 32;

  static final int SEND = 1;
  static final int RECEIVE = 2;
  static final int PROBE = 3;
  static final int COLLECTIVE = 4;
  static final int TRANSFER = 5;
  static final int AWAIT = 6;
  static final int START = 7;
  static final int TAKE = 8;
  static final int REQUEST = 9;
  static final int DONE = 10;
  static final int FOUND = 11;
  static final int FREED = 12;
  static final int TYPED = 13;
  static final int REDUCTION = 14;
  static final int MADE = 15;
  static final int UNMADE = 16;
  static final int CANCEL = 17;
  static final int ACCESS = 18;
  static final int ON_WINDOW = 19;
  static final int PIECE = 20;

  static final int SYNCHRONOUS = 1;
  static final int BUFFERED = 2;
  static final int LATER = 4;
  static final int PERSISTENT = 8;
  static final int CANCELLED = 16;
  static final int RECEIVING = 32;
  static final int TRUNCATED = 64;
  static final int READS = 128;
  static final int WRITES = 256;

  static final int ANY = -1;

  static Item read(RecordView record, int at) {
    return new Item(
        record.u16(at),
        record.u16(at + 2),
        record.i32(at + 4),
        record.i32(at + 8),
        record.i32(at + 12),
        record.i64(at + 16),
        record.i64(at + 24));
  }

  boolean is(int flag) {
    return (flags & flag) != 0;
  }

  /** Of a request, where the program keeps it. That tells apart those that have one handle. */
  int variable() {
    return communicator;
  }

  static Access.Kind accessKind(int flags) {
    return (flags & READS) != 0
        ? Access.Kind.READ
        : (flags & WRITES) != 0 ? Access.Kind.WRITE : Access.Kind.OTHER;
  }

  /** Whether it ends with the call that begins it. */
  boolean blocks() {
    return !is(LATER | PERSISTENT);
  }
}
