package io.echogram.analysis.run;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FoldersTest {
  @Test
  void aSourceLineKeepsOnlyItsFile() {
    assertThat(Folders.omit("/home/ann/secret plans/a.c:12")).isEqualTo("a.c:12");
    assertThat(Folders.omit("src/a.c:12")).isEqualTo("src/a.c:12");
  }

  @Test
  void textLosesItsAbsolutePathsButNotItsCallPaths() {
    assertThat(
            Folders.omitInText(
                "/opt/app/run waits in main/halo/MPI_Recv (/home/ann/a.c:3), at 1 GB/s"))
        .isEqualTo("run waits in main/halo/MPI_Recv (a.c:3), at 1 GB/s");
  }

  @Test
  void anAnomalyLosesOtherFoldersWithBlanks() {
    assertThat(
            Folders.omit(
                "/home/ann/secret plans (old)/s has changed, and /a b/c.so reads 1 GB/s",
                "secret plans (old)/0.rec"))
        .isEqualTo("s has changed, and c.so reads 1 GB/s");
  }

  @Test
  void anAnomalyLosesTheFolderOfItsPosition() {
    assertThat(Folders.omit("secret plans/1.evt is missing", "secret plans/traces.otf2"))
        .isEqualTo("1.evt is missing");
  }
}
