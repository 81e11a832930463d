package io.echogram.cli.feeds;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The two calls of a schema registry that Echogram makes, with ids unlike the built-in ones. */
final class MockRegistry implements AutoCloseable {
  private static final int FIRST_ID = 70_001;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpServer server;
  private final Map<String, Integer> idsBySubject = new ConcurrentHashMap<>();
  private final Map<Integer, String> schemas = new HashMap<>();

  /** It begins as one that is still starting. */
  private final AtomicInteger refusals = new AtomicInteger(2);

  MockRegistry() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/subjects/", this::register);
    server.createContext("/schemas/ids/", this::lookUp);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  Map<String, Integer> idsBySubject() {
    return idsBySubject;
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void register(HttpExchange call) throws IOException {
    if (refusals.getAndDecrement() > 0) {
      answer(call, 503, Map.of());
      return;
    }
    int id = idsBySubject.computeIfAbsent(segment(call, 2), subject -> FIRST_ID + schemas.size());
    schemas.put(id, JSON.readTree(call.getRequestBody()).get("schema").asText());
    answer(call, 200, Map.of("id", id));
  }

  private void lookUp(HttpExchange call) throws IOException {
    String schema = schemas.get(Integer.parseInt(segment(call, 3)));
    if (schema == null) {
      answer(call, 404, Map.of("error_code", 40403));
    } else {
      answer(call, 200, Map.of("schema", schema));
    }
  }

  private static String segment(HttpExchange call, int number) {
    return call.getRequestURI().getPath().split("/")[number];
  }

  private static void answer(HttpExchange call, int status, Object json) throws IOException {
    byte[] body = JSON.writeValueAsBytes(json);
    call.sendResponseHeaders(status, body.length);
    call.getResponseBody().write(body);
    call.close();
  }
}
