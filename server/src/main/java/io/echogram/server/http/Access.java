package io.echogram.server.http;

import io.echogram.processor.Peers;
import io.echogram.processor.store.Partition;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.UnauthorizedResponse;
import java.net.URI;
import java.util.regex.Pattern;
import org.apache.kafka.streams.state.HostInfo;
import org.jspecify.annotations.Nullable;

/**
 * Where a server listens, whom it answers, and how it asks the other instances.
 *
 * @param loopback whether only this machine can reach the host
 * @param advertised where others reach it; every instance has the same scheme and token
 */
public record Access(String host, int port, boolean loopback, URI advertised, @Nullable Token token)
    implements Peers {

  /** These tell nothing of any run. */
  private static final Pattern OPEN = Pattern.compile("/|/health|/dashboard/[^/]+");

  private static final Pattern THIS_MACHINE =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1]");

  @Override
  public HostInfo self() {
    int usual = advertised.getScheme().equals("https") ? 443 : 80;
    return HostInfo.buildFromEndpoint(
        advertised.getHost() + ":" + (advertised.getPort() < 0 ? usual : advertised.getPort()));
  }

  @Override
  public Partition partition(HostInfo holder, String installation, int number) {
    String name = holder.host().contains(":") ? "[" + holder.host() + "]" : holder.host();
    URI peer = URI.create(advertised.getScheme() + "://" + name + ":" + holder.port());
    return RemotePartition.heldBy(peer, token, installation, number);
  }

  /** Throws unless the request may be answered. */
  void check(Context ctx) {
    if (loopback) {
      refuseForeignPages(ctx.header("Host"), ctx.header("Origin"));
    }
    if (token != null
        && !OPEN.matcher(ctx.path()).matches()
        && !token.isIn(ctx.header("Authorization"))) {
      ctx.header("WWW-Authenticate", "Bearer");
      throw new UnauthorizedResponse(
          "this server needs its token, in the header 'Authorization: Bearer TOKEN'");
    }
  }

  /** Any web page can make a browser call loopback, under a name that the page's owner controls. */
  private void refuseForeignPages(@Nullable String hostHeader, @Nullable String origin) {
    if (hostHeader != null && !isOwn(withoutPort(hostHeader))) {
      throw new ForbiddenResponse(
          "the Host header names another server; behind a proxy, give --advertised-url");
    }
    if (origin != null && !isOwnPage(origin, hostHeader == null ? "" : hostHeader)) {
      throw new ForbiddenResponse("the Origin header names a page that is not this server's");
    }
  }

  /** The port is the one that the browser used, which a tunnel may have changed. */
  private boolean isOwnPage(String origin, String hostHeader) {
    String authority = origin.replaceFirst("^https?://", "");
    return origin.equalsIgnoreCase(advertised.getScheme() + "://" + advertised.getAuthority())
        || (isOwn(withoutPort(authority)) && portOf(authority).equals(portOf(hostHeader)));
  }

  private boolean isOwn(String name) {
    return THIS_MACHINE.matcher(name).matches()
        || name.equalsIgnoreCase(host)
        || name.equalsIgnoreCase(advertised.getHost());
  }

  private static String withoutPort(String authority) {
    return authority.replaceFirst(":\\d*$", "");
  }

  private static String portOf(String authority) {
    return authority.substring(withoutPort(authority).length());
  }
}
