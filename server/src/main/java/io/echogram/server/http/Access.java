package io.echogram.server.http;

import io.echogram.processor.Peers;
import io.echogram.processor.store.Partition;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.UnauthorizedResponse;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.regex.Pattern;
import org.apache.kafka.streams.state.HostInfo;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Where a server listens, whom it answers, and how it asks the other instances.
 *
 * @param loopback whether only this machine can reach the host
 * @param advertised where others reach it; every instance has the same scheme
 * @param token null to answer anyone
 * @param owner who needs no token; null if everyone does
 */
public record Access(
    String host,
    int port,
    boolean loopback,
    URI advertised,
    @Nullable Token token,
    @Nullable OwnUser owner)
    implements Peers {

  /** These tell nothing of any run. */
  private static final Pattern OPEN = Pattern.compile("/|/health|/dashboard/[^/]+");

  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1]");

  private static final Pattern ADDRESS =
      Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|\\[[\\p{XDigit}:.]+]");

  private static final String IS_OWNERS = "echogram.isOwners";

  @Override
  public HostInfo self() {
    int usual = advertised.getScheme().equals("https") ? 443 : 80;
    return HostInfo.buildFromEndpoint(
        advertised.getHost() + ":" + (advertised.getPort() < 0 ? usual : advertised.getPort()));
  }

  /** Instances that know their user share no token, since each has made its own. */
  @Override
  public Partition partition(HostInfo holder, String installation, int number) {
    String name = holder.host().contains(":") ? "[" + holder.host() + "]" : holder.host();
    URI peer = URI.create(advertised.getScheme() + "://" + name + ":" + holder.port());
    return RemotePartition.heldBy(peer, owner == null ? token : null, installation, number);
  }

  /** Throws unless the request may be answered. */
  void check(Context ctx) {
    if (loopback || token == null) {
      refuseForeignPages(ctx.header("Host"), ctx.header("Origin"));
    }
    if (token != null
        && !OPEN.matcher(ctx.path()).matches()
        && !token.isIn(ctx.header("Authorization"))
        && (owner == null || !isFrom(owner, ctx))) {
      ctx.header("WWW-Authenticate", "Bearer");
      throw new UnauthorizedResponse(
          owner == null
              ? "this server needs its token, in the header 'Authorization: Bearer TOKEN'"
              : "this server answers only the user who started it: others need its token, unless"
                  + " it is started with --shared");
    }
  }

  private static boolean isFrom(OwnUser user, Context ctx) {
    ConnectionMetaData connection =
        ServletContextRequest.getServletContextRequest(ctx.req()).getConnectionMetaData();
    if (connection.getAttribute(IS_OWNERS) instanceof Boolean known) {
      return known;
    }
    EndPoint socket = connection.getConnection().getEndPoint();
    boolean owned = user.owns(socket.getRemoteSocketAddress(), socket.getLocalSocketAddress());
    connection.setAttribute(IS_OWNERS, owned);
    return owned;
  }

  /** Any web page can make a browser call a server, under a name that the page's owner controls. */
  private void refuseForeignPages(@Nullable String hostHeader, @Nullable String origin) {
    if (hostHeader != null && !isOwn(hostHeader.replaceFirst(":\\d*$", ""))) {
      throw new ForbiddenResponse(
          "the Host header names another server; to use that name, give --advertised-url");
    }
    // Another user can serve a page at the same port of another loopback address.
    if (origin != null
        && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(hostHeader)
        && !origin.equalsIgnoreCase(advertised.getScheme() + "://" + advertised.getAuthority())) {
      throw new ForbiddenResponse("the Origin header names a page that is not this server's");
    }
  }

  /** Only a name can be made to point here, so any address will do. */
  private boolean isOwn(String name) {
    return LOOPBACK.matcher(name).matches()
        || name.equalsIgnoreCase(host)
        || name.equalsIgnoreCase(advertised.getHost())
        || (!loopback && (ADDRESS.matcher(name).matches() || namesThisMachine(name)));
  }

  private static boolean namesThisMachine(String name) {
    try {
      InetAddress machine = InetAddress.getLocalHost();
      return name.equalsIgnoreCase(machine.getHostName())
          || name.equalsIgnoreCase(machine.getHostName().replaceFirst("\\..*", ""))
          || name.equalsIgnoreCase(machine.getCanonicalHostName());
    } catch (UnknownHostException e) {
      return false;
    }
  }
}
