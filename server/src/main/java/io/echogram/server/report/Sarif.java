package io.echogram.server.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.echogram.analysis.check.Finding;
import io.echogram.analysis.check.FindingKind;
import io.echogram.server.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Findings as SARIF 2.1.0, in the form that GitHub's code scanning takes. */
public final class Sarif {
  private static final Pattern PLACE = Pattern.compile("(.+):([1-9]\\d{0,8})");

  private record Line(String path, int number) {}

  private final String subject;
  private final Path checkout;
  private final UnaryOperator<String> withFolders;

  /**
   * @param subject what was checked, which stands for the file of a finding that has no line
   * @param checkout any folder of the repository
   * @param withFolders gives a {@code FILE:LINE} the folders that it was built in, if they are
   *     known
   */
  public Sarif(String subject, Path checkout, UnaryOperator<String> withFolders) {
    this.subject = subject;
    this.checkout = checkout;
    this.withFolders = withFolders;
  }

  /** Silenced findings must be left out, since GitHub ignores SARIF's suppressions. */
  public void write(List<Finding> findings, OutputStream out) throws IOException {
    ObjectNode log =
        Json.MAPPER
            .createObjectNode()
            .put("$schema", "https://json.schemastore.org/sarif-2.1.0.json")
            .put("version", "2.1.0");
    ObjectNode run = log.putArray("runs").addObject();
    ArrayNode rules =
        run.putObject("tool").putObject("driver").put("name", "Echogram").putArray("rules");
    Properties descriptions = descriptions();
    Map<FindingKind, Finding> firsts = new LinkedHashMap<>();
    findings.forEach(finding -> firsts.putIfAbsent(finding.kind(), finding));
    firsts.values().forEach(first -> describe(rules.addObject(), first, descriptions));
    Repository repository =
        new Repository(
            checkout,
            findings.stream().flatMap(each -> lines(each).stream()).map(Line::path).toList());
    ArrayNode results = run.putArray("results");
    findings.forEach(finding -> fill(results.addObject(), finding, repository));
    Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(out, log);
  }

  /** By the label of each kind. */
  static Properties descriptions() throws IOException {
    Properties all = new Properties();
    try (InputStream in = Sarif.class.getResourceAsStream("rules.properties")) {
      all.load(Objects.requireNonNull(in));
    }
    return all;
  }

  private static void describe(ObjectNode rule, Finding first, Properties descriptions) {
    String label = first.kind().label();
    String description = descriptions.getProperty(label, label);
    rule.put("id", label).put("name", label);
    rule.putObject("shortDescription").put("text", description);
    rule.putObject("fullDescription").put("text", description);
    rule.putObject("help")
        .put(
            "text",
            description
                + " "
                + first.nextStep()
                + " 'echogram check --ignore "
                + label
                + "' silences this kind.");
    rule.putObject("defaultConfiguration").put("level", first.severity().label());
  }

  private void fill(ObjectNode result, Finding finding, Repository repository) {
    result.put("ruleId", finding.kind().label()).put("level", finding.severity().label());
    // In a message, square brackets would make a link of a trace's text.
    result
        .putObject("message")
        .put(
            "text",
            String.join(" ", finding.message(), finding.evidence(), finding.nextStep())
                .replaceAll("[\\[\\]]", "\\\\$0"));
    List<Line> lines =
        lines(finding).stream()
            .map(line -> new Line(repository.relative(line.path), line.number))
            .distinct()
            .toList();
    // GitHub refuses the whole file for one result without a location.
    locate(result.putArray("locations"), lines.isEmpty() ? new Line(subject, 1) : lines.get(0));
    lines.stream().skip(1).forEach(line -> locate(result.withArray("relatedLocations"), line));
  }

  private List<Line> lines(Finding finding) {
    return finding.places().stream()
        .map(place -> PLACE.matcher(withFolders.apply(place)))
        .filter(Matcher::matches)
        .map(parts -> new Line(parts.group(1), Integer.parseInt(parts.group(2))))
        .toList();
  }

  private static void locate(ArrayNode locations, Line line) {
    ObjectNode location = locations.addObject().putObject("physicalLocation");
    location
        .putObject("artifactLocation")
        .put("uri", URLEncoder.encode(line.path, UTF_8).replace("+", "%20").replace("%2F", "/"));
    location.putObject("region").put("startLine", line.number);
  }
}
