package io.echogram.cli.broker;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Properties;
import kafka.Kafka;
import org.apache.kafka.common.utils.Utils;

/**
 * Kafka's own server in a process of its own, as the only node of its cluster, with the guard of
 * {@link KilledBroker}. The Compose stack runs this.
 */
public final class StandaloneBroker {
  private StandaloneBroker() {}

  /**
   * @param arguments the broker's properties file, which names one folder in log.dirs
   */
  public static void main(String[] arguments) throws IOException {
    Properties settings = Utils.loadProps(arguments[0]);
    EmbeddedBroker.prepare(Path.of(settings.getProperty("log.dirs")), settings);
    Kafka.main(arguments);
  }
}
