package io.echogram.ingest.otf;

import io.echogram.ingest.archive.IdMap;
import org.jspecify.annotations.Nullable;

/**
 * The keywords within a record, in their short and long spellings. A short one can mean different
 * things in different records, and is then named by its letter.
 */
enum Field {
  // A group without members runs its M into its NM.
  NAME("NM", "NAME", "N", "MNM"),
  PARENT("PT", "PARENT"),
  MEMBERS("M", "MEMBERS"),
  GROUP("G", "GROUP"),
  UNIT("U", "UNIT"),
  VALUE("V", "VALUE"),
  COMMUNICATOR("C", "COMM"),
  ROOT("RT", "ROOT"),
  RECEIVED("R", "RECVD"),
  DURATION("D", "DUR"),
  HANDLE("H", "HANDLEID"),
  SOURCE("X", "SCL"),
  FILE("F", "FILE"),
  LINE("LN", "LINE"),
  /** A length; from old writers also a line. */
  L("L", "LEN"),
  /** A process or a counter's properties; from old writers also a parent. */
  P("P", "PROCESS", "PROPERTIES"),
  /** Bytes sent; from old writers also a source position. */
  S("S", "SENT"),
  /** A tag or a time. */
  T("T", "TAG", "TIME");

  private static final IdMap<Field> BY_CODE = new IdMap<>();

  static {
    for (Field field : values()) {
      for (String spelling : field.spellings.split(" ")) {
        BY_CODE.put(OtfLines.code(spelling), field);
      }
    }
  }

  private final String spellings;

  Field(String... spellings) {
    this.spellings = String.join(" ", spellings);
  }

  static @Nullable Field of(long code) {
    return BY_CODE.get(code);
  }

  String shortSpelling() {
    return spellings.split(" ")[0];
  }
}
