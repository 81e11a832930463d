package io.echogram.server.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.schemas.anomaly.Severity;
import io.echogram.server.Json;
import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SarifTest {
  @TempDir Path checkout;

  @BeforeEach
  void fill() throws IOException {
    for (String file :
        List.of(
            ".git/HEAD",
            "build/log",
            "src/solver/halo.c",
            "src/a/util.c",
            "src/b/util.c",
            "util.c",
            "my src/x.c")) {
      Files.createDirectories(checkout.resolve(file).getParent());
      Files.createFile(checkout.resolve(file));
    }
  }

  private static Finding finding(FindingKind kind, String... places) {
    return new Finding(
        Severity.ERROR,
        kind,
        "Wrong [here].",
        "Seen.",
        "Mend it.",
        1,
        null,
        null,
        List.of(places),
        List.of(),
        List.of());
  }

  private JsonNode write(Finding... findings) throws IOException {
    Map<String, String> built =
        Map.of("util.c:2", "/elsewhere/src/b/util.c:2", "util.c:3", "/elsewhere/util.c:3");
    Path file = checkout.resolve("findings.sarif");
    try (OutputStream out = Files.newOutputStream(file)) {
      new Sarif("jacobi", checkout.resolve("build"), place -> built.getOrDefault(place, place))
          .write(List.of(findings), out);
    }
    return Json.MAPPER.readTree(file.toFile()).at("/runs/0");
  }

  @Test
  void pathsAreRelativeToTheRepository() throws IOException {
    Finding found =
        finding(
            FindingKind.DEADLOCK,
            "halo.c:1",
            "util.c:2",
            "util.c:3",
            "x.c:4",
            "/usr/include/y.h:5");
    assertThat(write(found).findValuesAsText("uri"))
        .containsExactly("src/solver/halo.c", "src/b/util.c", "util.c", "my%20src/x.c", "y.h");
  }

  @Test
  void aFindingWithoutALineHasALocationAndItsRuleHasHelp() throws IOException {
    JsonNode run = write(finding(FindingKind.ABORTED));
    assertThat(run.at("/results/0/locations/0/physicalLocation/artifactLocation/uri").asText())
        .isEqualTo("jacobi");
    JsonNode rule = run.at("/tool/driver/rules/0");
    assertThat(rule.at("/shortDescription/text").asText()).contains("MPI_Abort");
    assertThat(rule.at("/fullDescription/text").asText()).contains("MPI_Abort");
    assertThat(rule.at("/help/text").asText()).contains("Mend it.");
  }

  @Test
  void everyKindIsDescribed() throws IOException {
    assertThat(Sarif.descriptions().stringPropertyNames())
        .containsAll(Stream.of(FindingKind.values()).map(FindingKind::label).toList());
  }

  @Test
  @Tag("tools")
  void itIsValidAgainstTheSchemaOfOasis() throws Exception {
    String validator = Fixtures.requireTool("jsonschema").toString();
    try (InputStream schema = getClass().getResourceAsStream("/schema/sarif-schema-2.1.0.json")) {
      Files.copy(schema, checkout.resolve("schema.json"));
    }
    write(
        finding(FindingKind.ABORTED),
        finding(FindingKind.DEADLOCK, "halo.c:1", "x.c:4", "my src/x.c:4"),
        finding(FindingKind.DEADLOCK, "halo.c:2"));
    assertThat(
            Fixtures.run(
                checkout, validator, "-o", "pretty", "-i", "findings.sarif", "schema.json"))
        .contains("SUCCESS");
  }
}
