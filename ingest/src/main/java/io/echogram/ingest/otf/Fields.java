package io.echogram.ingest.otf;

import io.echogram.ingest.archive.Damage;

/** The values of one record. Writers differ in the order of fields, so they are read by keyword. */
final class Fields {
  private static final long[] NO_MEMBERS = {};

  private final long[] numbers = new long[Field.values().length];
  private int present;

  /** The number straight after the record's keyword, or 0. */
  long first;

  String name = "";
  String unit = "";
  long[] members = NO_MEMBERS;

  /** Reads the rest of a line whose keyword has been read. */
  void read(OtfLines in, boolean needsFirst) throws Damage {
    present = 0;
    name = "";
    unit = "";
    members = NO_MEMBERS;
    first = needsFirst || in.atNumber() ? in.number() : 0;
    while (in.peek() != OtfLines.END_OF_LINE) {
      Field field = Field.of(in.keyword());
      if (field == Field.MEMBERS) {
        members = in.list();
      } else if (in.peek() == '"') {
        String text = in.text();
        name = field == Field.NAME ? text : name;
        unit = field == Field.UNIT ? text : unit;
      } else {
        long number = in.number();
        if (field != null) {
          numbers[field.ordinal()] = number;
          present |= 1 << field.ordinal();
        }
      }
    }
  }

  long get(Field field) throws Damage {
    if ((present & (1 << field.ordinal())) == 0) {
      throw Damage.unreadable("the record has no field " + field.shortSpelling());
    }
    return numbers[field.ordinal()];
  }

  long orZero(Field field) {
    return (present & (1 << field.ordinal())) == 0 ? 0 : numbers[field.ordinal()];
  }

  /** A field under today's keyword or the old writers', or 0. */
  long either(Field field, Field old) {
    long value = orZero(field);
    return value != 0 ? value : orZero(old);
  }

  String nameOr(String kind) {
    return name.isEmpty() ? kind + " " + first : name;
  }
}
