package io.echogram.ingest.collector;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The machine that this process runs on. Only here can locks and process ids be trusted. */
final class Machine {
  /** The kernel's boot id, as the collector writes it. */
  static final String ID = read();

  private Machine() {}

  private static String read() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
    } catch (IOException notLinux) {
      return "unknown";
    }
  }
}
