package io.echogram.schemas;

import io.echogram.schemas.avro.Definitions;
import java.util.ArrayList;

/** Makes pages of definitions. */
public final class Pages {
  private Pages() {}

  public static Definitions empty() {
    return new Definitions(
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        0);
  }
}
