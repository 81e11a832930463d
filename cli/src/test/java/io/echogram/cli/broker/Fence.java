package io.echogram.cli.broker;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Utils;

/** Gives a stock broker that is its own controller the guard that the embedded one has. */
public final class Fence {
  private Fence() {}

  /** To be called between its kill and its start: see {@link KilledBroker}. */
  public static void killed(Path settings, String controller) throws IOException {
    KilledBroker.fence(Utils.loadProps(settings.toString()));
  }
}
