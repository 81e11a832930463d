package io.echogram.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.echogram.cli.broker.Login;
import io.echogram.schemas.BadInputException;
import io.echogram.server.http.Access;
import io.echogram.server.http.OwnUser;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class SecretsTest {
  @Test
  void offLoopbackAServerNeedsATokenOrTheWordThatItHasNone() {
    assumeTrue(System.getenv(TokenOptions.VARIABLE) == null, "needs ECHOGRAM_TOKEN unset");
    assertThatThrownBy(() -> options().token(false))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("ECHOGRAM_TOKEN", "--token-file", "--no-auth");
    assertThat(options("--no-auth").token(false)).isNull();
    assertThat(options().token(true)).isNull();
  }

  /** A login is none, the owner's (who need not give it) or everyone's. */
  @ParameterizedTest
  @CsvSource({
    "--port=0, true, owner, owner",
    "--port=0, false, everyone, everyone",
    "--private, true, everyone, everyone",
    "--shared, true, none, none",
    "--no-auth, true, none, owner",
    "--token-file=TOKEN, true, everyone, owner",
    "--token-file=TOKEN --shared, true, everyone, none"
  })
  void whoMustLogIn(String words, boolean canTell, String api, String broker, @TempDir Path folder)
      throws IOException {
    assumeTrue(System.getenv(TokenOptions.VARIABLE) == null, "needs ECHOGRAM_TOKEN unset");
    assumeTrue(!canTell || OwnUser.find().isPresent(), "needs /proc/net/tcp");
    Path file = Files.writeString(folder.resolve("token"), "s3cret");
    ServerOptions options = options(words.replace("TOKEN", file.toString()).split(" "));
    options.port = 0;

    ServerOptions.Admission admission =
        options.admission(true, canTell ? OwnUser.find() : Optional.empty());

    Access access = admission.api();
    assertThat(access.token() == null ? "none" : access.owner() == null ? "everyone" : "owner")
        .isEqualTo(api);
    Login login = admission.broker();
    assertThat(login == null ? "none" : login.owner() == null ? "everyone" : "owner")
        .isEqualTo(broker);
  }

  @Test
  void aServerIsNotBothSharedAndPrivate() {
    assertThatThrownBy(() -> options("--shared", "--private").token(true))
        .hasMessageContaining("--shared contradicts --private");
  }

  @Test
  void aTokenFileMayBeSavedByAnyEditorButNotEmpty(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("token"), "\uFEFFs3cret\r\n");
    assertThat(options("--token-file=" + file).token(false)).isNotNull();
    assertThat(options("--token-file=" + file).token(true)).asString().doesNotContain("s3cret");
    assertThatThrownBy(() -> options("--token-file=" + file, "--no-auth").token(false))
        .hasMessageContaining("contradicts");
    for (String useless : new String[] {"\n", "s3cret\nand more"}) {
      Files.writeString(file, useless);
      assertThatThrownBy(() -> options("--token-file=" + file).token(true))
          .isInstanceOf(BadInputException.class)
          .hasMessageNotContaining("s3cret");
    }
  }

  @Test
  void aMalformedLoginIsRefusedWithoutQuotingThePassword(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("kafka"), "sasl.jaas.config=Plain required password=my s3cret;");
    KafkaOptions kafka = CommandLine.populateCommand(new KafkaOptions(), "--kafka-config=" + file);
    assertThatThrownBy(() -> kafka.cluster("unused"))
        .hasMessageContaining("sasl.jaas.config")
        .hasMessageNotContaining("s3cret")
        .hasNoCause();
  }

  @Test
  void aServersUrlCannotCarryAPasswordIntoMessages() {
    assertThatThrownBy(() -> Urls.ofServer("--server", URI.create("http://me:s3cret@localhost")))
        .hasMessageContaining("ECHOGRAM_TOKEN")
        .hasMessageNotContaining("s3cret");
  }

  private static ServerOptions options(String... arguments) {
    return CommandLine.populateCommand(new ServerOptions(), arguments);
  }
}
