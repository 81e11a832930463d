package io.echogram.ingest.simgrid.platform;

import io.echogram.ingest.trace.Network.Link;
import java.util.List;

/** A route as the platform declares it, in one direction. */
record DeclaredRoute(Point from, Point to, Gateways gateways, List<Link> links) {}
