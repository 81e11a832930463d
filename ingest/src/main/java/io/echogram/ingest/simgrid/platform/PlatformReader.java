package io.echogram.ingest.simgrid.platform;

import io.echogram.ingest.trace.Network.Link;
import io.echogram.schemas.BadInputException;
import java.io.InputStream;
import java.util.Locale;
import javax.xml.stream.XMLStreamException;

/** Builds a platform from SimGrid's XML, version 4 or 4.1. */
final class PlatformReader {
  static final int MAX_NESTING = 100;

  private final XmlCursor xml;
  private final Platform platform = new Platform();
  private final ClusterReader clusters;
  private final RouteReader routes;

  /** SimGrid 4 puts the outermost zones, of which it allows several, into one without routes. */
  private final Zone world =
      platform.add(
          new FullZone(new Zone.Declaration(platform.add("<platform>", Point.Kind.ZONE, null), 1)));

  private PlatformReader(XmlCursor xml) {
    this.xml = xml;
    clusters = new ClusterReader(xml, platform);
    routes = new RouteReader(xml, platform);
  }

  static Platform read(String file, InputStream bytes) {
    XmlCursor xml = null;
    try {
      xml = new XmlCursor(bytes);
      return new PlatformReader(xml).document();
    } catch (Refusal e) {
      int line = xml == null ? 1 : xml.line();
      throw new BadInputException(file + ":" + line + ": " + e.getMessage(), e);
    } catch (XMLStreamException e) {
      int line = e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNumber());
      String cause =
          String.valueOf(e.getMessage())
              .replaceFirst("(?s)^.*?Message: ", "")
              .replaceAll("\\s+", " ");
      throw new BadInputException(file + ":" + line + ": malformed XML: " + cause, e);
    }
  }

  static Refusal tooDeep() {
    return new Refusal("elements are nested more than " + MAX_NESTING + " deep");
  }

  private Platform document() throws XMLStreamException {
    if (!xml.nextChild() || !xml.name().equals("platform")) {
      throw new Refusal("not a SimGrid platform: the outermost element must be <platform>");
    }
    String version = xml.optional("version", "0");
    if (!version.matches("4(\\.[01]0*)?")) {
      throw new Refusal(
          "the platform's version is %s, not 4 or 4.1; simgrid_update_xml converts older ones"
              .formatted(Refusal.quote(version)));
    }
    while (xml.nextChild()) {
      switch (xml.name()) {
        case "config" -> config();
        case "zone", "AS" -> zone(world, 1);
        case "cluster" -> clusters.cluster(declaration(world));
        default -> other();
      }
    }
    if (world.size() == 0) {
      throw new Refusal("the file declares no zone and no cluster; is it a deployment file?");
    }
    xml.nextChild(); // Lets the parser object to anything after </platform>.
    return platform;
  }

  private void config() throws XMLStreamException {
    while (xml.nextChild()) {
      double bandwidth = platform.loopback.bytesPerSecond();
      double latency = platform.loopback.latencySeconds();
      switch (xml.required("id")) {
        case "network/loopback-bw" -> bandwidth = Units.bytesPerSecond(xml.required("value"));
        case "network/loopback-lat" -> latency = Units.seconds(xml.required("value"));
        default -> {}
      }
      platform.loopback = new Link(platform.loopback.name(), bandwidth, latency, false);
      xml.skip();
    }
  }

  private Zone.Declaration declaration(Zone parent) {
    return new Zone.Declaration(
        platform.add(xml.required("id"), Point.Kind.ZONE, parent), xml.line());
  }

  private void zone(Zone parent, int depth) throws XMLStreamException {
    if (depth > MAX_NESTING) {
      throw tooDeep();
    }
    Zone zone = platform.add(newZone(declaration(parent), xml.required("routing")));
    while (xml.nextChild()) {
      switch (xml.name()) {
        case "zone", "AS" -> zone(zone, depth + 1);
        case "cluster" -> clusters.cluster(declaration(zone));
        case "host" -> point(Point.Kind.HOST, zone);
        case "router" -> point(Point.Kind.ROUTER, zone);
        case "link" -> link();
        case "cabinet" -> clusters.cabinet(star(zone));
        case "peer" -> clusters.peer(star(zone));
        case "host_link" -> clusters.hostLink(star(zone));
        case "backbone" -> clusters.backbone(star(zone));
        case "route" -> routes.route(zone, false);
        case "zoneRoute", "ASroute" -> routes.route(zone, true);
        case "bypassRoute" -> routes.bypass(zone, false);
        case "bypassZoneRoute", "bypassASroute" -> routes.bypass(zone, true);
        default -> other();
      }
    }
    clusters.finishHostLinks(zone);
  }

  private static Zone newZone(Zone.Declaration declaration, String routing) {
    return switch (routing.toLowerCase(Locale.ROOT)) {
      case "full" -> new FullZone(declaration);
      case "floyd" -> new FloydZone(declaration);
      case "dijkstra", "dijkstracache" -> new DijkstraZone(declaration);
      case "cluster" -> new StarZone(declaration);
      case "vivaldi" -> new LinklessZone(declaration, "Vivaldi");
      case "wifi" -> new LinklessZone(declaration, "Wi-Fi");
      case "none" -> new LinklessZone(declaration, "None");
      default ->
          throw new Refusal(
              "unknown routing "
                  + Refusal.quote(routing)
                  + ": use Full, Floyd, Dijkstra, DijkstraCache, Cluster, Vivaldi, Wifi or None");
    };
  }

  private StarZone star(Zone zone) {
    if (zone instanceof StarZone star) {
      return star;
    }
    throw new Refusal("<" + xml.name() + "> belongs in a zone with Cluster or Vivaldi routing");
  }

  private void point(Point.Kind kind, Zone zone) throws XMLStreamException {
    platform.add(xml.required("id"), kind, zone);
    xml.skip();
  }

  private void link() throws XMLStreamException {
    String name = xml.required("id");
    Cable.Sharing sharing = Cable.Sharing.parse(xml.optional("sharing_policy", "SHARED"));
    // A Wi-Fi link lists one rate for each level of signal.
    String[] rates = xml.required("bandwidth").split("[,;]", -1);
    double bandwidth = Units.bytesPerSecond(rates[0]);
    if (rates.length > 1 && !rates[0].matches(".*ps\\s*")) {
      throw new Refusal("a bandwidth has a decimal point, not a comma");
    }
    Cable cable = new Cable(bandwidth, Units.seconds(xml.optional("latency", "0")), sharing);
    Link up = platform.add(cable.link(name, true));
    if (cable.split()) {
      platform.add(cable.link(name, false));
    } else if (sharing == Cable.Sharing.WIFI) {
      platform.wifi.put(up, xml.line());
    }
    xml.skip();
  }

  /** Passes over what has no bearing on routes. A misspelt element could, so it is refused. */
  private void other() throws XMLStreamException {
    switch (xml.name()) {
      case "prop",
          "trace",
          "trace_connect",
          "random",
          "storage",
          "storage_type",
          "actor",
          "process" ->
          xml.skip();
      case "include" ->
          throw new Refusal("<include> is not read: paste the included file in its place");
      default ->
          throw new Refusal("the element " + Refusal.quote(xml.name()) + " is not expected here");
    }
  }
}
