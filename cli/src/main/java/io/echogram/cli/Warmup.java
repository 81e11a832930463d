package io.echogram.cli;

import io.echogram.schemas.wire.BuiltInRegistry;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.slf4j.LoggerFactory;

/** What a second core can prepare while the arguments are read. No result depends on it. */
final class Warmup {
  private Warmup() {}

  static void start() {
    Thread thread = new Thread(Warmup::run, "echogram-warmup");
    thread.setDaemon(true);
    thread.start();
  }

  /** Kafka's clients need JMX, and every command needs the schemas. */
  private static void run() {
    MBeanServer management = ManagementFactory.getPlatformMBeanServer();
    String directives = System.getProperty("echogram.compiler");
    if (directives != null) {
      direct(management, directives);
    }
    var unused = new BuiltInRegistry();
  }

  /** Java has an option for such a file, but with it writes a line to standard output. */
  private static void direct(MBeanServer management, String file) {
    try {
      management.invoke(
          new ObjectName("com.sun.management:type=DiagnosticCommand"),
          "compilerDirectivesAdd",
          new Object[] {new String[] {'"' + file + '"'}},
          new String[] {String[].class.getName()});
    } catch (JMException e) {
      LoggerFactory.getLogger(Warmup.class).warn("the compiler did not take {}", file, e);
    }
  }
}
