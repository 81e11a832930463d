package io.echogram.server.table.network;

import io.echogram.analysis.run.Query;
import io.echogram.schemas.avro.NetworkLink;
import io.echogram.server.table.Parameter;

/** The parameters that several tables of the network have. */
final class NetworkFilter {
  static final Parameter NETWORK_LINK = new Parameter("network_link", "Only this network link.");

  private NetworkFilter() {}

  static boolean keeps(Query query, NetworkLink link) {
    return query.keeps(NETWORK_LINK.name(), link.getName());
  }

  /** How many to keep; the largest int if all. */
  static int top(Query query) {
    return (int) query.number("top", Integer.MAX_VALUE, 1, Integer.MAX_VALUE);
  }
}
