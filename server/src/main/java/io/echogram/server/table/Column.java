package io.echogram.server.table;

/** A column of a table. Its unit is in its name; its description goes into the API's. */
public record Column(String name, Type type, String description) {
  /** The JSON type of a column's values. Any value may be null. */
  public enum Type {
    STRING,
    INTEGER,
    NUMBER,
    BOOLEAN
  }

  public static Column text(String name, String description) {
    return new Column(name, Type.STRING, description);
  }

  /** The last column of a table whose figures the trace cannot always tell. */
  public static Column note() {
    return text("note", "Why a figure of this row is missing or in doubt; null if none is.");
  }

  public static Column integer(String name, String description) {
    return new Column(name, Type.INTEGER, description);
  }

  /** For {@link RowWriter#seconds} and {@link RowWriter#real}. */
  public static Column number(String name, String description) {
    return new Column(name, Type.NUMBER, description);
  }

  public static Column flag(String name, String description) {
    return new Column(name, Type.BOOLEAN, description);
  }
}
