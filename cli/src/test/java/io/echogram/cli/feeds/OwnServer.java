package io.echogram.cli.feeds;

import io.echogram.cli.Api;
import io.echogram.cli.Replay;
import io.echogram.cli.SharedServer;
import io.echogram.cli.Tap;
import io.echogram.cli.broker.Ports;
import io.echogram.ingest.publish.Publisher;
import io.echogram.ingest.record.RunOptions;
import io.echogram.processor.Pipeline;
import io.echogram.processor.PipelineSettings;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.wire.BuiltInRegistry;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.Topics;
import io.echogram.server.http.Access;
import io.echogram.server.http.WebServer;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A processor in this JVM with topics of its own on the shared broker: no other test's runs. */
record OwnServer(Pipeline pipeline, WebServer web, Api api) implements AutoCloseable {
  /** Returns before queries work. */
  static OwnServer start(String prefix, Path folder, Map<String, Object> settings) {
    Cluster cluster =
        new Cluster(
            SharedServer.get().kafka(), Map.of(), new Topics(prefix), new BuiltInRegistry());
    int port = Ports.free();
    String url = "http://127.0.0.1:" + port;
    Access access = new Access("127.0.0.1", port, true, URI.create(url), null, null);
    Pipeline pipeline =
        Pipeline.start(cluster, new PipelineSettings(folder, 2, 1, settings, access, null, 0));
    return new OwnServer(pipeline, WebServer.start(pipeline, access), new Api(url));
  }

  static OwnServer ready(String prefix, Path folder) {
    OwnServer server = start(prefix, folder, Map.of());
    server.pipeline.ready().join();
    return server;
  }

  void load(String run, Path trace) {
    try (Publisher publisher = new Publisher(pipeline.cluster(), run)) {
      Replay.trace(trace).read(run, publisher);
    }
    api.awaitEnd(run);
  }

  /** Publishes all of a trace but its end, so that the run stays running. */
  void leaveRunning(String run, Path trace) {
    try (Publisher publisher = new Publisher(pipeline.cluster(), run)) {
      for (List<EventBatch> batches :
          Tap.stretches(Replay.trace(trace), run, publisher.partitions(), RunOptions.BATCH_ROWS)) {
        batches.forEach(batch -> batch.setAction(Action.APPEND));
        publisher.send(batches);
      }
    }
  }

  @Override
  public void close() {
    web.close();
    pipeline.close();
  }
}
