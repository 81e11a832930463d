package io.echogram.server.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultFolderTest {
  @TempDir Path folder;

  private void write(Path out, String... files) {
    ResultFolder.write(
        out,
        "run",
        results -> {
          for (String file : files) {
            if (file.equals("full")) {
              throw new IOException("No space left on device");
            }
            Files.writeString(results.path().resolve(file), String.join(" ", files));
          }
        });
  }

  @Test
  void aReusedFolderLosesTheEarlierResultsAndKeepsTheUsersFiles() throws IOException {
    write(folder, "messages.csv", "summary.json");
    Files.writeString(folder.resolve("notes.csv"), "mine");
    write(folder, "links.csv", "summary.json");
    assertThat(folder.toFile().list())
        .containsOnly("links.csv", "notes.csv", "summary.json", ".echogram-files");
  }

  @Test
  void aFailureNamesTheFolderAndLeavesWhatWasThere() {
    Path fresh = folder.resolve("fresh");
    assertThatThrownBy(() -> write(fresh, "summary.json", "full"))
        .hasMessageContaining(fresh.toString());
    assertThat(fresh).doesNotExist();
    write(folder, "summary.json");
    assertThatThrownBy(() -> write(folder, "summary.json", "links.csv", "full"))
        .hasMessageContaining("none are written");
    assertThat(folder.resolve("summary.json")).hasContent("summary.json");
    assertThat(folder.toFile().list()).containsOnly("summary.json", ".echogram-files");
  }
}
