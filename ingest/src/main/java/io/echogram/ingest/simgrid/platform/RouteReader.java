package io.echogram.ingest.simgrid.platform;

import io.echogram.ingest.trace.Network.Link;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** Reads the elements that declare routes. */
final class RouteReader {
  private static final int BYTES_PER_ROUTE = 200;
  private static final int BYTES_PER_HOP = 8;

  private final XmlCursor xml;
  private final Platform platform;

  RouteReader(XmlCursor xml, Platform platform) {
    this.xml = xml;
    this.platform = platform;
  }

  void route(Zone zone, boolean betweenZones) throws XMLStreamException {
    String symmetrical = xml.optional("symmetrical", "yes").toLowerCase(Locale.ROOT);
    if (!symmetrical.equals("yes") && !symmetrical.equals("no")) {
      throw new Refusal("symmetrical is YES or NO, not " + Refusal.quote(symmetrical));
    }
    Point from = member(zone, "src", betweenZones);
    Point to = member(zone, "dst", betweenZones);
    Gateways gateways = betweenZones ? gateways() : Gateways.NONE;
    checkInside(from, gateways.exit());
    checkInside(to, gateways.entry());
    List<Link> back = new ArrayList<>();
    zone.declare(new DeclaredRoute(from, to, gateways, links(back)));
    if (symmetrical.equals("yes") && !from.equals(to)) {
      platform.reserve(BYTES_PER_ROUTE);
      Collections.reverse(back);
      Gateways swapped = betweenZones ? gateways.reversed() : gateways;
      zone.declare(new DeclaredRoute(to, from, swapped, List.copyOf(back)));
    }
  }

  void bypass(Zone zone, boolean betweenZones) throws XMLStreamException {
    Point from = end("src", betweenZones);
    Point to = end("dst", betweenZones);
    Gateways gateways = betweenZones ? gateways() : Gateways.NONE;
    DeclaredRoute route = new DeclaredRoute(from, to, gateways, links(new ArrayList<>()));
    if (zone.bypasses.putIfAbsent(new Point.Pair(from, to), route) != null) {
      throw new Refusal("this bypass route is declared twice");
    }
  }

  private Point end(String attribute, boolean zone) {
    Point point = platform.point(xml.required(attribute));
    if (zone != (point.kind() == Point.Kind.ZONE)) {
      throw new Refusal(
          "%s of <%s> must be %s, and %s is not"
              .formatted(
                  attribute,
                  xml.name(),
                  zone ? "a zone" : "a host or a router",
                  Refusal.quote(point.name())));
    }
    return point;
  }

  private Point member(Zone zone, String attribute, boolean betweenZones) {
    Point point = end(attribute, betweenZones);
    if (!zone.equals(point.zone())) {
      throw new Refusal(
          Refusal.quote(point.name())
              + " is not directly in zone "
              + Refusal.quote(zone.point.name()));
    }
    return point;
  }

  private Gateways gateways() {
    return new Gateways(end("gw_src", false), end("gw_dst", false));
  }

  private void checkInside(Point zone, @Nullable Point gateway) {
    if (gateway != null && !platform.zone(zone).holds(gateway)) {
      throw new Refusal(
          "gateway "
              + Refusal.quote(gateway.name())
              + " is not in zone "
              + Refusal.quote(zone.name()));
    }
  }

  /** Reads a route's links, and adds the opposite direction of each to {@code opposite}. */
  private List<Link> links(List<Link> opposite) throws XMLStreamException {
    platform.reserve(BYTES_PER_ROUTE);
    List<Link> links = new ArrayList<>();
    while (xml.nextChild()) {
      if (!xml.name().equals("link_ctn")) {
        throw new Refusal("a route holds only <link_ctn>, not " + Refusal.quote(xml.name()));
      }
      platform.reserve(BYTES_PER_HOP);
      String name = xml.required("id");
      String direction = xml.optional("direction", "NONE").toUpperCase(Locale.ROOT);
      if (!List.of("UP", "DOWN", "NONE").contains(direction)) {
        throw new Refusal("direction is UP, DOWN or NONE, not " + Refusal.quote(direction));
      }
      if (direction.equals("NONE") || platform.hasLink(name)) {
        links.add(platform.link(name));
        opposite.add(platform.link(name));
      } else {
        links.add(platform.link(name + "_" + direction));
        opposite.add(platform.link(name + (direction.equals("UP") ? "_DOWN" : "_UP")));
      }
      RouteSearch.checkLength(links.size());
      xml.skip();
    }
    if (links.isEmpty()) {
      throw new Refusal("a route needs at least one <link_ctn>");
    }
    return List.copyOf(links);
  }
}
