package io.echogram.ingest.paje;

import java.util.List;

/** Where an event's lines keep each field. Field 0 is the event's number. */
final class FieldLayout {
  /** Beyond every line's last field, so that one comparison covers undeclared and left out. */
  static final int ABSENT = Integer.MAX_VALUE;

  final EventKind kind;
  final int declared;
  final int needed;
  final int time;
  final int alias;
  final int type;
  final int container;
  final int name;
  final int value;
  final int endpoint;
  final int key;
  final int size;
  final int file;
  final int line;

  /** Takes the fields' present-day names, in lower case. */
  FieldLayout(EventKind kind, List<String> fields) {
    this.kind = kind;
    declared = fields.size() + 1;
    needed = 1 + kind.required().stream().mapToInt(f -> fields.indexOf(f) + 1).max().orElse(0);
    time = find(fields, "time");
    alias = find(fields, "alias");
    type = find(fields, "type");
    container = find(fields, "container");
    name = find(fields, "name");
    value = find(fields, "value");
    endpoint = find(fields, kind == EventKind.START_LINK ? "startcontainer" : "endcontainer");
    key = find(fields, "key");
    size = find(fields, "size");
    file = find(fields, "filename");
    line = find(fields, "linenumber");
  }

  private static int find(List<String> fields, String name) {
    int index = fields.indexOf(name);
    return index < 0 ? ABSENT : index + 1;
  }
}
