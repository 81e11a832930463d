package io.echogram.ingest.simgrid.platform;

import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.ingest.ListeningSink;
import io.echogram.ingest.trace.Network;
import io.echogram.ingest.trace.Network.Link;
import io.echogram.testsupport.Fixtures;
import io.echogram.testsupport.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares every route, with each link's name, capacity, latency and sharing, to SimGrid's. */
@Needs({"smpirun", "c++"})
class InstalledSimGridRoutesTest {
  private static final String EXTRAS =
      " limiter_link='3GiBps' loopback_bw='9GBps' loopback_lat='1ns'";

  @TempDir static Path folder;

  @BeforeAll
  static void compileReference() throws Exception {
    Path source = Path.of(InstalledSimGridRoutesTest.class.getResource("routes.cpp").toURI());
    Fixtures.run(folder, "c++", "-std=c++17", source.toString(), "-o", "routes", "-lsimgrid");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "radical='3-5,9,20-21'",
        "radical='3-5,9' bb_bw='10GBps' bb_lat='1ms' bb_sharing_policy='FATPIPE'",
        "radical='0-59' topology='TORUS' topo_parameters='4,3,5'",
        "radical='5-20,30-80' topology='TORUS' topo_parameters='6,1,2,2'",
        "radical='0-7' topology='FAT_TREE' topo_parameters='1;8;3;2'",
        "radical='10-33' topology='FAT_TREE' topo_parameters='2;4,6;2,3;2,3'",
        "radical='0-35' topology='FAT_TREE' topo_parameters='3;4,3,3;1,2,2;3,2,2'",
        "radical='0-47' topology='FAT_TREE' topo_parameters='3;6,2,4;2,1,2;1,4,1'",
        "radical='0-71' topology='DRAGONFLY' topo_parameters='3,4;3,2;4,3;2'",
        "radical='7-22' topology='DRAGONFLY' topo_parameters='4,1;1,1;4,2;1'"
      })
  void clusters(String shape) throws Exception {
    for (String more :
        List.of(
            "",
            EXTRAS,
            " sharing_policy='SHARED' limiter_link='2GBps'",
            " sharing_policy='FATPIPE'")) {
      compare(Platforms.cluster("c", shape + more));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Full", "Floyd"})
  void clustersOfOneKindShareTheirNumbering(String routing) throws Exception {
    String tree = "radical='0-8' topology='FAT_TREE' topo_parameters='2;3,3;2,2;2,1'";
    String fly = "radical='0-7' topology='DRAGONFLY' topo_parameters='2,1;2,1;2,1;1'";
    List<String> ids = List.of("a", "b", "c", "d");
    StringBuilder body = new StringBuilder("<AS id='top' routing='" + routing + "'>");
    ids.forEach(id -> body.append(Platforms.cluster(id, id.compareTo("c") < 0 ? tree : fly)));
    body.append("<link id='w' bandwidth='1MBps' latency='0' sharing_policy='SPLITDUPLEX'/>");
    for (int i = 0; i < 4; i++) {
      for (int j = i + 1; j < (routing.equals("Full") ? 4 : Math.min(4, i + 2)); j++) {
        String from = ids.get(i);
        String to = ids.get(j);
        body.append(
                "<ASroute src='%s' dst='%s' gw_src='%s-1' gw_dst='%s-6'>"
                    .formatted(from, to, from, to))
            .append("<link_ctn id='w' direction='UP'/></ASroute>\n");
      }
    }
    compare(body + "</AS>");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Floyd", "Dijkstra", "DijkstraCache"})
  void graphsFullOfTies(String routing) throws Exception {
    for (int seed = 0; seed < 12; seed++) {
      compare(randomGraph(routing, new Random(seed)));
    }
  }

  @Test
  void bypassesBetweenHostsAndBetweenZones() throws Exception {
    compare(
        "<config><prop id='network/loopback-bw' value='5e8'/></config><zone id='top' routing='Full'>"
            + """
            <zone id='in' routing='Dijkstra'>
              <host id='x' speed='1f'/><host id='y' speed='1f'/><host id='z' speed='1f'/>
              <link id='1' bandwidth='1kBps' latency='1'/><link id='2' bandwidth='8Kibps' latency='1m'/>
              <route src='x' dst='y'><link_ctn id='1'/><link_ctn id='2'/></route>
              <route src='y' dst='z'><link_ctn id='2'/></route>
              <bypassRoute src='x' dst='z'><link_ctn id='1'/></bypassRoute>
            </zone>
            """
            + Platforms.cluster("a", "radical='0-2' router_id='ra' bb_bw='1GBps'")
            + """
            <link id='slow' bandwidth='1e3' latency='2h'/><link id='fast' bandwidth='.5TBps' latency='3ps'/>
            <zoneRoute src='in' dst='a' gw_src='y' gw_dst='ra'><link_ctn id='slow'/></zoneRoute>
            <bypassZoneRoute src='a' dst='in' gw_src='a-1' gw_dst='x'><link_ctn id='fast'/></bypassZoneRoute>
            </zone>
            """);
  }

  @Test
  void cabinetsAndHostLinks() throws Exception {
    compare(
        """
        <zone id='z' routing='Cluster'>
          <host id='h' speed='1f'/>
          <link id='l' bandwidth='1MBps' latency='1ms' sharing_policy='SPLITDUPLEX'/>
          <host_link id='h' up='l_UP' down='l_DOWN'/>
          <cabinet id='c' prefix='n' suffix='.org' radical='1-3,7' speed='1f' bw='2MBps' lat='2us'/>
          <backbone id='b' bandwidth='3GBps' latency='4us'/>
        </zone>
        """);
  }

  @Test
  void peersHaveTheirOwnLinks() throws Exception {
    compare(
        """
        <zone id='z' routing='Vivaldi'>
          <peer id='p' speed='1f' bw_in='1MBps' bw_out='2MBps' coordinates='1 2 3'/>
          <peer id='q' speed='1f' bw_in='3MBps' bw_out='4MBps' coordinates='4 5 6'/>
        </zone>
        """);
  }

  /** A ring in random order, so that all is connected, with random chords, some of them one-way. */
  private static String randomGraph(String routing, Random random) {
    int hosts = 8 + random.nextInt(14);
    List<Integer> ring = new ArrayList<>(IntStream.range(0, hosts).boxed().toList());
    Collections.shuffle(ring, random);
    StringBuilder declarations = new StringBuilder();
    StringBuilder routes = new StringBuilder();
    ring.stream()
        .sorted()
        .forEach(i -> declarations.append("<host id='h" + i + "' speed='1f'/>\n"));
    Set<Set<Integer>> joined = new HashSet<>();
    for (int edge = 0; edge < 2 * hosts; edge++) {
      int from = edge < hosts ? ring.get(edge) : random.nextInt(hosts);
      int to = edge < hosts ? ring.get((edge + 1) % hosts) : random.nextInt(hosts);
      if (from == to || !joined.add(Set.of(from, to))) {
        continue;
      }
      String symmetrical = edge < hosts || random.nextBoolean() ? "YES" : "NO";
      routes.append(
          "<route src='h%s' dst='h%s' symmetrical='%s'>".formatted(from, to, symmetrical));
      for (int hop = random.nextInt(4) / 3; hop >= 0; hop--) {
        String link = "l" + edge + "." + hop;
        declarations.append(
            "<link id='"
                + link
                + "' bandwidth='1MBps' latency='0' sharing_policy='SPLITDUPLEX'/>\n");
        routes.append(
            "<link_ctn id='" + link + "' direction='" + (hop == 0 ? "UP" : "DOWN") + "'/>");
      }
      routes.append("</route>\n");
    }
    return "<zone id='z' routing='" + routing + "'>\n" + declarations + routes + "</zone>";
  }

  private static void compare(String body) throws Exception {
    Path platform = Platforms.write(folder, body);
    Network network = SimGridNetwork.read(platform, null);
    List<String> rows = Fixtures.run(folder, "./routes", platform.toString()).lines().toList();
    assertThat(rows).isNotEmpty();
    for (String row : rows) {
      String[] cells = row.split(",", -1);
      List<Link> expected =
          Stream.of(cells[2].split(" "))
              .filter(link -> !link.isEmpty())
              .map(link -> link.split(":"))
              .map(
                  f ->
                      new Link(
                          f[0],
                          Double.parseDouble(f[1]),
                          Double.parseDouble(f[2]),
                          f[3].equals("true")))
              .toList();
      assertThat(network.route(cells[0], cells[1], new ListeningSink()))
          .as("%s to %s on %s", cells[0], cells[1], body)
          .isEqualTo(expected);
    }
  }
}
