package io.echogram.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.schemas.BadInputException;
import io.echogram.server.http.Token;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the API's token comes from. Never the command line, which every user can list. */
final class TokenOptions {
  static final String VARIABLE = "ECHOGRAM_TOKEN";

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the API's token (default: the environment variable " + VARIABLE + ").")
  private @Nullable Path file;

  /** That which is given, or else that of this user's private server at a URL. */
  @Nullable Token tokenFor(URI server) {
    Token given = token();
    return given != null
        ? given
        : Keyring.find(server.getAuthority(), Keyring::token).map(TokenOptions::read).orElse(null);
  }

  @Nullable Token token() {
    if (file == null) {
      String text = System.getenv().getOrDefault(VARIABLE, "").strip();
      return text.isEmpty() ? null : new Token(text, VARIABLE);
    }
    return read(file);
  }

  private static Token read(Path file) {
    try {
      String text = new String(Files.readAllBytes(file), UTF_8);
      return new Token(text.replace("\uFEFF", "").strip(), file.toString());
    } catch (IOException e) {
      // The name is left out in case it is the token itself.
      throw new BadInputException(
          "cannot read the file given with --token-file: " + e.getClass().getSimpleName());
    }
  }
}
