package io.echogram.schemas;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;

/**
 * Makes what only this user can read. Traces tell much of a program, and login nodes are shared.
 */
public final class PrivateFiles {
  private PrivateFiles() {}

  /** With the folders above it that are missing. One that exists stays as it is. */
  public static Path createFolder(Path folder) throws IOException {
    return Files.isDirectory(folder)
        ? folder
        : Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /** Replaces a file at once. */
  public static void write(Path file, String text) throws IOException {
    Path folder = createFolder(Objects.requireNonNull(file.toAbsolutePath().getParent()));
    Files.move(
        Files.writeString(Files.createTempFile(folder, "", ""), text),
        file,
        StandardCopyOption.ATOMIC_MOVE);
  }
}
