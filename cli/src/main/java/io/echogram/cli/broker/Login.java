package io.echogram.cli.broker;

import io.echogram.server.http.OwnUser;
import io.echogram.server.http.Token;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.jspecify.annotations.Nullable;

/**
 * The SASL/PLAIN login that every listener of the embedded broker demands.
 *
 * @param owner whose clients need not give it: see {@link OwnerRelay}; null if all must
 */
public record Login(Token password, @Nullable OwnUser owner) {
  static final String MECHANISM = "PLAIN";
  static final String USER = "echogram";

  /** What a client needs, as the text of a properties file. */
  public String clientProperties() {
    return clientSettings().entrySet().stream()
        .map(setting -> setting.getKey() + "=" + setting.getValue().replace("\\", "\\\\") + "\n")
        .sorted()
        .collect(Collectors.joining());
  }

  Map<String, String> clientSettings() {
    return Map.of(
        "security.protocol",
        "SASL_PLAINTEXT",
        "sasl.mechanism",
        MECHANISM,
        "sasl.jaas.config",
        jaas() + ";");
  }

  /** Adds to a broker's settings. */
  void demandOn(List<String> listeners, Properties broker) {
    broker.setProperty(
        "listener.security.protocol.map",
        listeners.stream().map(name -> name + ":SASL_PLAINTEXT").collect(Collectors.joining(",")));
    Stream.of(
            "sasl.enabled.mechanisms",
            "sasl.mechanism.inter.broker.protocol",
            "sasl.mechanism.controller.protocol")
        .forEach(name -> broker.setProperty(name, MECHANISM));
    for (String listener : listeners) {
      broker.setProperty(
          "listener.name." + listener.toLowerCase(Locale.ROOT) + ".plain.sasl.jaas.config",
          jaas() + " user_" + USER + "=" + quoted(password.reveal()) + ";");
    }
  }

  private String jaas() {
    return PlainLoginModule.class.getName()
        + " required username="
        + quoted(USER)
        + " password="
        + quoted(password.reveal());
  }

  private static String quoted(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
