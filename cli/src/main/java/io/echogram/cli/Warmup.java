package io.echogram.cli;

import io.echogram.schemas.wire.BuiltInRegistry;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.LoggerFactory;

/**
 * Parses the Avro schemas, and gives a server's compiler its directives, while the arguments are
 * read. No result depends on it.
 */
final class Warmup {
  private Warmup() {}

  static void start() {
    Thread thread = new Thread(Warmup::run, "echogram-warmup");
    thread.setDaemon(true);
    thread.start();
  }

  private static void run() {
    String directives = System.getProperty("echogram.compiler");
    if (directives != null) {
      direct(directives);
    }
    var unused = new BuiltInRegistry();
  }

  /** Java has an option for such a file, but with it writes a line to standard output. */
  private static void direct(String file) {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .invoke(
              new ObjectName("com.sun.management:type=DiagnosticCommand"),
              "compilerDirectivesAdd",
              new Object[] {new String[] {'"' + file + '"'}},
              new String[] {String[].class.getName()});
    } catch (JMException e) {
      LoggerFactory.getLogger(Warmup.class).warn("the compiler did not take {}", file, e);
    }
  }
}
