package io.echogram.cli;

import io.echogram.server.http.ApiClient;
import java.net.URI;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that only talk to a server. */
final class ClientOptions {
  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "The server (default: http://127.0.0.1:8080).")
  private URI server = URI.create("http://127.0.0.1:8080");

  @Mixin private final TokenOptions tokenOptions = new TokenOptions();

  ApiClient client() {
    return new ApiClient(Urls.ofServer("--server", server), tokenOptions.tokenFor(server));
  }
}
