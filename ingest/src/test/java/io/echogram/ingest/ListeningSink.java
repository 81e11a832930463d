package io.echogram.ingest;

import io.echogram.ingest.trace.Access;
import io.echogram.ingest.trace.Argument;
import io.echogram.ingest.trace.Await;
import io.echogram.ingest.trace.Collective;
import io.echogram.ingest.trace.End;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.ingest.trace.TraceSink.VariableKind;
import io.echogram.ingest.trace.WindowEvent;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.anomaly.Anomaly;
import io.echogram.schemas.rows.CompletingCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Keeps all that a reader tells it, for tests to look at. */
public final class ListeningSink implements TraceSink {
  public static final class Heard extends End {
    public boolean send;
    public int container;
    public long time;
  }

  public record Lane(int container, String name, List<Call> open) {}

  public record Site(String function, String source) {}

  public record Call(int lane, int site, long start, long end) {}

  public record Group(String name, int[] members) {}

  public record Transfer(int origin, int target, String kind, long bytes, long time) {}

  public record Reading(int container, int variable, long time, double value) {}

  public record Noted(String kind, String position, String detail) {}

  public final Map<String, String> description = new LinkedHashMap<>();
  public final List<String> containers = new ArrayList<>();
  public final Map<Integer, Integer> worldRanks = new HashMap<>();
  public final List<Lane> lanes = new ArrayList<>();
  public final List<Site> sites = new ArrayList<>();
  public final List<Call> calls = new ArrayList<>();
  public final List<Heard> ends = new ArrayList<>();
  public final Map<Integer, String> omittedSends = new HashMap<>();
  public final Map<Integer, String> omittedReceives = new HashMap<>();
  public final List<Group> groups = new ArrayList<>();
  public final List<Collective> collectives = new ArrayList<>();
  public final List<Transfer> transfers = new ArrayList<>();
  public final List<String> variables = new ArrayList<>();
  public final List<Reading> readings = new ArrayList<>();
  public final List<String> marks = new ArrayList<>();
  public final List<Noted> anomalies = new ArrayList<>();
  public int enters;
  public int leaves;
  private int labels;

  private static <T> int add(List<T> list, T item) {
    list.add(item);
    return list.size() - 1;
  }

  @Override
  public void describe(String key, String value) {
    description.put(key, value);
  }

  @Override
  public void span(long time) {}

  @Override
  public int container(String name, String type, int parent, long time) {
    return add(containers, name);
  }

  @Override
  public void reached(long time) {}

  @Override
  public void started(int container, long time) {}

  @Override
  public int namedRank(String name) {
    return add(containers, name);
  }

  @Override
  public void destroy(int container, long time) {}

  @Override
  public void rank(int container, int worldRank) {
    worldRanks.put(container, worldRank);
  }

  @Override
  public void access(int container, Access access, long time) {}

  @Override
  public int worker(int container, String name) {
    return lane(container, name);
  }

  @Override
  public int ioSite(String function, String source, String caller, String library) {
    return site(function, source);
  }

  @Override
  public int lane(int container, String name) {
    return add(lanes, new Lane(container, name, new ArrayList<>()));
  }

  @Override
  public int site(String function, String source, String caller, String library, MpiCall call) {
    return add(sites, new Site(function, source));
  }

  @Override
  public int sampledSite(String function, String source, String caller, String library) {
    return add(sites, new Site(function, source));
  }

  @Override
  public void sample(int lane, String line, long time, long blocked) {}

  @Override
  public void runsOn(int container, String node, String cpus) {}

  @Override
  public void enter(int lane, int site, long time) {
    enters++;
    lanes.get(lane).open().add(new Call(lane, site, time, time));
  }

  @Override
  public void leave(int lane, long time) {
    leaves++;
    List<Call> open = lanes.get(lane).open();
    if (!open.isEmpty()) {
      Call call = open.remove(open.size() - 1);
      calls.add(new Call(lane, call.site(), call.start(), time));
    }
  }

  @Override
  public int depth(int lane) {
    return lanes.get(lane).open().size();
  }

  @Override
  public End send(int container, int lane, long time) {
    Heard end = (Heard) receive(container, lane, time);
    end.send = true;
    return end;
  }

  @Override
  public End receive(int container, int lane, long time) {
    Heard end = new Heard();
    end.container = container;
    end.time = time;
    return end;
  }

  @Override
  public void emit(End end) {
    ends.add((Heard) end);
  }

  @Override
  public int linkLabel(String container, String type, String value) {
    return labels++;
  }

  @Override
  public void omitsSends(int container, String reason) {
    omittedSends.put(container, reason);
  }

  @Override
  public void omitsReceives(int container, String reason) {
    omittedReceives.put(container, reason);
  }

  @Override
  public int group(String name, int[] members, long identity) {
    return add(groups, new Group(name, members));
  }

  @Override
  public void collective(Collective call) {
    collectives.add(call);
  }

  @Override
  public void transfer(int origin, int target, String kind, long bytes, long time) {
    transfers.add(new Transfer(origin, target, kind, bytes, time));
  }

  @Override
  public int variable(String name, String unit, VariableKind kind) {
    return add(variables, name);
  }

  @Override
  public void reading(int container, int lane, int variable, long time, double value) {
    readings.add(new Reading(container, variable, time, value));
  }

  @Override
  public void mark(int container, String type, String value, long time) {
    marks.add(value);
  }

  @Override
  public void anomaly(Anomaly kind, String detail) {
    anomaly(kind, "", detail);
  }

  @Override
  public void anomaly(Anomaly kind, String position, String detail) {
    anomalies.add(new Noted(kind.kind(), position, detail));
  }

  @Override
  public void polls(int lane, int site, long start, long busy, int count, long until) {
    calls.add(new Call(lane, site, start, start + busy));
  }

  @Override
  public void awaiting(int lane, Supplier<List<Await>> awaits) {}

  @Override
  public CompletingCall completing(int lane, long time) {
    return null;
  }

  @Override
  public void completed(End send, CompletingCall completing) {}

  @Override
  public void arguments(
      int container,
      int site,
      int communicator,
      long ordinal,
      long time,
      List<Argument> arguments) {}

  @Override
  public void onWindow(
      int container, long time, long number, WindowEvent event, long from, long to) {}

  @Override
  public void fault(int container, long time, String kind, int site, int otherSite, String text) {}
}
