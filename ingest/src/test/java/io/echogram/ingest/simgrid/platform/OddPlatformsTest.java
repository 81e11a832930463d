package io.echogram.ingest.simgrid.platform;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.echogram.ingest.ListeningSink;
import io.echogram.ingest.trace.Network;
import io.echogram.schemas.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OddPlatformsTest {
  private static final String TWO_HOSTS = "<host id='a'/><host id='b'/>";

  @TempDir Path folder;
  private final ListeningSink sink = new ListeningSink();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          <link id='l' bandwidth='1KBps'/>                      | unknown unit 'KBps'
          <link id='l' bandwidth='1Bps' latency='1sec'/>        | unknown unit 'sec'
          <link id='l' bandwidth='1,5GBps'/>                    | decimal point
          <link id='l' bandwidth='-1Bps'/>                      | not a number of 0 or more
          <link id='l'/>                                        | lacks the attribute 'bandwidth'
          <host id='a'/>                                        | are named 'a'
          <host id='c></zone>                                   | malformed XML
          <rout src='a' dst='b'/>                               | 'rout' is not expected
          <route src='a' dst='c'/>                              | no host, router or zone 'c'
          <route src='a' dst='b'><link_ctn id='l'/></route>     | no link 'l'
          <zone id='y' routing='Fastest'/>                      | unknown routing 'Fastest'
          <cluster id='c' radical='0-2000000000' bw='1'/>       | too large
          <cluster id='c' radical='0-2' bw='1' topology='TORUS' topo_parameters='2,2'/> | radical lists 3
          <cluster id='c' radical='0-2' bw='1' topology='FAT_TREE' topo_parameters='2;3;1;1'/> | each level
          """)
  void mistakeIsNamedWithItsFileAndLine(String element, String cause) {
    assertThatThrownBy(() -> read(zone("Full", element)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("platform.xml:5: ")
        .hasMessageContaining(cause)
        .hasMessageNotContaining("\n");
  }

  @ParameterizedTest
  @CsvSource({"ISO-8859-1, ''", "UTF-8, \uFEFF", "UTF-16, ''"})
  void aCommentMayBeInAnyEncodingAndTheParserPrintsNothing(String encoding, String mark)
      throws IOException {
    String xml =
        mark + Platforms.xml("<!-- Universit\u00e9 -->" + Platforms.cluster("c", "radical='0-1'"));
    Path file = Files.writeString(folder.resolve("p.xml"), xml, Charset.forName(encoding));
    PrintStream err = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setErr(new PrintStream(printed, true, UTF_8));
    try {
      assertThat(SimGridNetwork.read(file, null).route("c-0", "c-1", sink)).hasSize(2);
    } finally {
      System.setErr(err);
    }
    assertThat(printed.toString(UTF_8)).isEmpty();
  }

  @Test
  void aNameInLatin1NeedsItsDeclaration() throws IOException {
    String xml = Platforms.xml(Platforms.cluster("\u00e9", "radical='0-1'"));
    Path file = Files.writeString(folder.resolve("p.xml"), xml, ISO_8859_1);
    assertThatThrownBy(() -> SimGridNetwork.read(file, null))
        .hasMessageContainingAll("p.xml:4: ", "is not UTF-8");
    Files.writeString(file, xml.replace("'1.0'", "'1.0' encoding='ISO-8859-1'"), ISO_8859_1);
    assertThat(SimGridNetwork.read(file, null).route("\u00e9-0", "\u00e9-1", sink)).hasSize(2);
  }

  @Test
  void entityIsNeverResolved() throws IOException {
    Path other =
        Files.writeString(folder.resolve("other.xml"), Platforms.cluster("c", "radical='0'"));
    Path file =
        Files.writeString(
            folder.resolve("platform.xml"),
            "<!DOCTYPE platform [<!ENTITY e SYSTEM '%s'>]><platform version='4'>&e;</platform>"
                .formatted(other.toUri()));
    assertThatThrownBy(() -> SimGridNetwork.read(file, null)).isInstanceOf(BadInputException.class);
  }

  @Test
  void doctypeIsNeverOpened() throws IOException {
    Path broken = Files.writeString(folder.resolve("broken.dtd"), "<!not a DTD");
    String xml =
        Platforms.xml(Platforms.cluster("c", "radical='0-1'"))
            .replace("https://simgrid.org/simgrid.dtd", broken.toUri().toString());
    Network network = SimGridNetwork.read(Files.writeString(folder.resolve("p.xml"), xml), null);
    assertThat(network.route("c-0", "c-1", sink)).hasSize(2);
  }

  @Test
  void byteOrderMarkWindowsLineEndsAndOtherScriptsChangeNothing() throws IOException {
    String xml =
        "\uFEFF" + Platforms.xml(Platforms.cluster("节点", "radical='0-1'")).replace("\n", "\r\n");
    Network network = SimGridNetwork.read(Files.writeString(folder.resolve("p.xml"), xml), null);
    assertThat(Platforms.names(network.route("节点-0", "节点-1", sink)))
        .isEqualTo("节点_link_0_UP 节点_link_1_DOWN");
  }

  @Test
  void oversizedPlatformsAreRefused() {
    String nested =
        IntStream.range(0, 5000)
            .mapToObj(i -> "<zone id='" + i + "' routing='Full'>")
            .collect(Collectors.joining());
    assertThatThrownBy(() -> read(nested)).hasMessageContaining("nested more than 100 deep");
    assertThatThrownBy(() -> read("<!--" + "x".repeat(17 << 20) + "-->"))
        .hasMessageContaining("longer than 16 MiB");
    assertThatThrownBy(() -> read(Platforms.cluster("c".repeat(10_000), "radical='0-99999'")))
        .hasMessageContaining("too large");
  }

  @Test
  void clusterOfAHundredThousandHostsIsRouted() throws IOException {
    Network network =
        read(
            Platforms.cluster(
                "c", "radical='0-99999' topology='TORUS' topo_parameters='100,100,10'"));
    assertThat(network.route("c-0", "c-99999", sink)).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource({
    "Full, missing_route, no route from 'a' to 'b'",
    "Floyd, missing_route, no route from 'a' to 'b'",
    "Dijkstra, missing_route, no route from 'a' to 'b'",
    "Vivaldi, routing_without_links, Vivaldi",
    "WIFI, routing_without_links, Wi-Fi",
    "None, routing_without_links, None"
  })
  void pairWithoutLinksIsAnAnomalyAtItsZone(String routing, String kind, String detail)
      throws IOException {
    assertThat(read(zone(routing, "")).route("a", "b", sink)).isEmpty();
    assertThat(sink.anomalies).hasSize(1);
    assertThat(sink.anomalies.get(0).kind()).isEqualTo(kind);
    assertThat(sink.anomalies.get(0).position()).endsWith("platform.xml:4");
    assertThat(sink.anomalies.get(0).detail()).contains(detail);
  }

  @Test
  void wiredPartOfARouteFromAWifiZoneIsCounted() throws IOException {
    Network network =
        read(
            "<zone id='top' routing='Full'>"
                + zone("Wifi", "<link id='air' sharing_policy='WIFI' bandwidth='54Mbps,36Mbps'/>")
                + Platforms.cluster("c", "radical='0' router_id='r'")
                + "<link id='l' bandwidth='1'/>"
                + "<zoneRoute src='z' dst='c' gw_src='b' gw_dst='r'><link_ctn id='l'/></zoneRoute></zone>");
    assertThat(Platforms.names(network.route("a", "c-0", sink))).isEqualTo("l c_link_0_DOWN");
    assertThat(sink.anomalies.get(0).kind()).isEqualTo("routing_without_links");
  }

  @Test
  void bypassThatLeadsInACircleIsAMissingRoute() throws IOException {
    Network network =
        read(
            "<zone id='top' routing='Full'>"
                + zone("Full", "")
                + Platforms.cluster("c", "radical='0'")
                + "<link id='l' bandwidth='1'/><bypassZoneRoute src='z' dst='c' gw_src='c-0' gw_dst='a'>"
                + "<link_ctn id='l'/></bypassZoneRoute></zone>");
    assertThat(network.route("a", "c-0", sink)).isEmpty();
    assertThat(sink.anomalies.get(0).detail()).contains("circle");
  }

  private static String zone(String routing, String secondLine) {
    return "<zone id='z' routing='" + routing + "'>" + TWO_HOSTS + "\n" + secondLine + "</zone>";
  }

  private Network read(String body) throws IOException {
    return SimGridNetwork.read(Platforms.write(folder, body), null);
  }
}
