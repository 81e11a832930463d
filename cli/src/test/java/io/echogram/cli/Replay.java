package io.echogram.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.echogram.analysis.run.Focus;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.cli.load.Trace;
import io.echogram.cli.load.TraceOptions;
import io.echogram.ingest.record.BatchSink;
import io.echogram.ingest.record.RunOptions;
import io.echogram.processor.core.RunKeeper;
import io.echogram.processor.file.FileHost;
import io.echogram.processor.store.Partition;
import io.echogram.processor.store.Runs;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.wire.AvroCodec;
import io.echogram.schemas.wire.BuiltInRegistry;
import io.echogram.schemas.wire.Cluster;
import io.echogram.schemas.wire.Topics;
import io.echogram.server.Tables;
import io.echogram.server.table.Row;
import io.echogram.server.table.Table;
import io.echogram.server.table.TextWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

/**
 * The real readers, processor and tables without Kafka: one {@link FileHost} for each partition.
 */
public class Replay implements BatchSink, AutoCloseable {
  /** What processes one partition. */
  interface Host {
    Partition store();

    /** Returns when a record of the events topic has been processed. */
    void take(byte[] record);

    void close();
  }

  private record InFile(FileHost host) implements Host {
    @Override
    public Partition store() {
      return host.runs().partitions().get(0);
    }

    @Override
    public void take(byte[] record) {
      host.submit(BATCHES.decode(record)).join();
    }

    @Override
    public void close() {
      host.close();
    }
  }

  public static final Cluster CLUSTER =
      new Cluster(
          "unused:9092", Map.of(), new Topics(Topics.DEFAULT_PREFIX), new BuiltInRegistry());

  private static final AvroCodec<EventBatch> BATCHES = CLUSTER.codec(EventBatch::new, "");

  private final List<? extends Host> hosts;
  private final Runs runs;
  private final int batchRows;

  public Replay() {
    this(2, RunOptions.BATCH_ROWS, RunKeeper.MOST_WAITING);
  }

  public Replay(int partitions, int batchRows, int mostWaiting) {
    this(
        Stream.generate(() -> new InFile(new FileHost(mostWaiting))).limit(partitions).toList(),
        batchRows);
  }

  Replay(List<? extends Host> hosts, int batchRows) {
    this.hosts = hosts;
    this.batchRows = batchRows;
    List<Partition> stores = hosts.stream().map(Host::store).toList();
    runs = new Runs(() -> stores);
  }

  /** A trace with options as on the command line, such as {@code --window=1ms}. */
  public static Trace trace(Path path, String... options) {
    return Trace.named(path.toString(), CommandLine.populateCommand(new TraceOptions(), options));
  }

  /** A table's rows, with parameters as in a URL, such as {@code from=1ms}. */
  public static List<Row> rows(RunView run, String table, String... parameters) {
    return Tables.named(table).rows(run, query(run, parameters));
  }

  public static String csv(RunView run, String name, String... parameters) {
    Table table = Tables.named(name);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TextWriter out = TextWriter.csv(table.columns(), bytes)) {
      table.write(run, query(run, parameters), out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toString(UTF_8);
  }

  /** Every table as CSV, by name. */
  public static Map<String, String> allTables(RunView run) {
    Map<String, String> all = new LinkedHashMap<>();
    Tables.ALL.forEach(table -> all.put(table.name(), csv(run, table.name())));
    return all;
  }

  public static List<String> anomalyKinds(RunView run) {
    return Summary.of(run).anomalies().stream().map(Summary.Noted::kind).toList();
  }

  /** Reads a trace into a run of a new name. */
  public RunView load(Path path, String... options) {
    return load("run-" + runs.all().size(), trace(path, options));
  }

  public RunView load(String run, Trace trace) {
    trace.read(run, this, batchRows);
    return ended(run);
  }

  /** A run all of whose batches have been sent. */
  public RunView ended(String run) {
    assertThat(runs.rejectedRecords()).as("records set aside").isZero();
    assertThat(runs.open(run).isRunning()).as("still running").isFalse();
    return runs.open(run);
  }

  public Runs runs() {
    return runs;
  }

  public void pipe(int partition, byte[] value) {
    hosts.get(partition).take(value);
  }

  @Override
  public int partitions() {
    return hosts.size();
  }

  @Override
  public History history() {
    return History.NONE;
  }

  @Override
  public void send(List<EventBatch> batches) {
    for (int partition = 0; partition < batches.size(); partition++) {
      pipe(partition, BATCHES.encode(batches.get(partition)));
    }
  }

  @Override
  public void close() {
    hosts.forEach(Host::close);
  }

  private static Query query(RunView run, String... parameters) {
    Map<String, String> options = new HashMap<>();
    for (String parameter : parameters) {
      options.put(parameter.split("=", 2)[0], parameter.split("=", 2)[1]);
    }
    return Focus.parse(options, run);
  }

  /**
   * Some columns of a table, with commas between them. The table may have parameters, as in a URL.
   */
  public static List<String> lines(RunView run, String table, String... columns) {
    String[] parts = table.split("[?&]", -1);
    return Csv.parse(csv(run, parts[0], Arrays.copyOfRange(parts, 1, parts.length))).stream()
        .map(row -> Stream.of(columns).map(row::get).collect(Collectors.joining(",")))
        .toList();
  }
}
