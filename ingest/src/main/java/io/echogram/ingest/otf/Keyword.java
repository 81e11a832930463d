package io.echogram.ingest.otf;

import io.echogram.ingest.archive.IdMap;

/** The kinds of record, each with its short and long spellings. */
enum Keyword {
  VERSION("DV DEFVERSION"),
  CREATOR("DCR DEFCREATOR"),
  TIMER_RESOLUTION("DTR DEFTIMERRESOLUTION"),
  TIME_RANGE("DTRG DEFTIMERANGE"),
  PROCESS("DP DEFPROCESS"),
  PROCESS_GROUP("DPG DEFPROCESSGROUP"),
  FUNCTION("DF DEFFUNCTION"),
  OPERATION("DCO DEFCOLLOP"),
  COUNTER("DCNT DEFCOUNTER"),
  SOURCE("DS DEFSCL"),
  SOURCE_FILE("DSF DEFSCLFILE"),

  ENTER("E ENTER"),
  LEAVE("L LEAVE"),
  SEND("S SEND"),
  RECEIVE("R RECEIVE"),
  SAMPLE("CNT COUNTER"),
  COLLECTIVE("COP COLLOP"),
  COLLECTIVE_BEGIN("COPB COLLOPBEGIN"),
  COLLECTIVE_END("COPE COLLOPEND"),
  PUT("T TRMAPUT U URMAPUTRE"),
  GET("G GRMAGET"),
  TRANSFER_END("M MRMAEND"),
  PROCESS_BEGIN("PB PROCESSBEGIN"),
  PROCESS_END("PE PROCESSEND"),
  NO_OP("N NOOP"),
  FILE_IO("F FA FB FE FF FILEOP FILEOPBEGIN FILEOPBEGINNEW FILEOPEND FILEOPENDNEW"),

  /** Belongs to the record after it. */
  KEY_VALUE("K KEY"),
  /** Repeats earlier state, for viewers that start in the middle. */
  SNAPSHOT(
      "TE TS TCNT TBC TBF TCOC TOF TC TENTER TSEND TCOUNTER TBEGINCOLLOP TBEGINFILEOP"
          + " TCOLLOPCOUNT TOPENFILE TCOMMENT"),
  UNKNOWN("?");

  private static final IdMap<Keyword> BY_CODE = new IdMap<>();

  static {
    for (Keyword keyword : values()) {
      for (String spelling : keyword.spellings.split(" ")) {
        BY_CODE.put(OtfLines.code(spelling), keyword);
      }
    }
  }

  private final String spellings;

  Keyword(String spellings) {
    this.spellings = spellings;
  }

  static Keyword of(long code) {
    Keyword keyword = BY_CODE.get(code);
    return keyword == null ? UNKNOWN : keyword;
  }
}
