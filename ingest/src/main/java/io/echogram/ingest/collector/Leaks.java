package io.echogram.ingest.collector;

import io.echogram.schemas.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What a rank has made, and has not completed or freed by the time that it calls MPI_Finalize. */
final class Leaks {
  private record Handle(int kind, long value) {
    String name() {
      return KINDS.get(Math.floorMod(kind, KINDS.size()));
    }
  }

  private record Maker(int site, String what) {}

  private record Leak(int site, String kind, String text, int otherSite) {
    Leak(int site, String kind, String text) {
      this(site, kind, text, Values.NONE);
    }
  }

  /** By the collector's numbers. */
  private static final List<String> KINDS =
      List.of("datatype", "communicator", "group", "operation", "window");

  /** MPI has room for thousands of handles, so fewer from one line have not used them up. */
  private static final int MANY = 100;

  /** The sites that made each. MPI can give one handle several times, as it does for groups. */
  private final Map<Handle, Deque<Integer>> made = new HashMap<>();

  private final List<Leak> freedReceives = new ArrayList<>();

  void freedReceive(int site, int receiveSite) {
    freedReceives.add(
        new Leak(
            site,
            "request_leak",
            "it frees a receive that is not complete, and nothing later tells the rank that the data has come",
            receiveSite));
  }

  /** The rank has heard from another, which MPI allows as word that a freed receive is complete. */
  void heard() {
    freedReceives.clear();
  }

  void made(Item item, int site) {
    made.computeIfAbsent(new Handle(item.tag(), item.handle()), first -> new ArrayDeque<>(1))
        .push(site);
  }

  void freed(Item item) {
    made.computeIfPresent(
        new Handle(item.tag(), item.handle()),
        (handle, sites) -> {
          sites.pop();
          return sites.isEmpty() ? null : sites;
        });
  }

  /**
   * Hears that a call could not make a handle, and blames the line that has leaked the most.
   *
   * @return false if none has leaked many
   */
  boolean blame(MpiRank rank, int failedSite, long time) {
    Map<Maker, Integer> counts = new HashMap<>();
    made.forEach(
        (handle, sites) ->
            sites.forEach(site -> counts.merge(new Maker(site, handle.name()), 1, Integer::sum)));
    Optional<Map.Entry<Maker, Integer>> most =
        counts.entrySet().stream()
            .filter(each -> each.getValue() >= MANY)
            .max(
                Map.Entry.<Maker, Integer>comparingByValue()
                    .thenComparingInt(each -> each.getKey().site));
    most.ifPresent(
        leak ->
            rank.job.sink.fault(
                rank.container,
                time,
                "handle_leak",
                leak.getKey().site,
                failedSite,
                String.format(
                    Locale.ROOT,
                    "it has made %,d %ss that are not freed, and MPI has run out of handles",
                    leak.getValue(),
                    leak.getKey().what)));
    return most.isPresent();
  }

  /**
   * @param handles whether the recording shows which are freed
   */
  void report(MpiRank rank, boolean handles, long time) {
    List<Leak> all = new ArrayList<>(freedReceives);
    rank.requests
        .allActive()
        .forEach(
            request ->
                all.add(
                    new Leak(request.site(), "request_leak", "its request is never completed")));
    if (handles) {
      rank.requests
          .persistent
          .values()
          .forEach(
              plan ->
                  all.add(
                      new Leak(
                          plan.site().id(),
                          "handle_leak",
                          "its persistent request is never freed")));
    }
    made.forEach(
        (handle, sites) ->
            sites.forEach(
                site ->
                    all.add(
                        new Leak(
                            site, "handle_leak", "its " + handle.name() + " is never freed"))));
    all.sort(Comparator.comparingInt(Leak::site).thenComparing(Leak::text));
    all.forEach(
        leak ->
            rank.job.sink.fault(
                rank.container, time, leak.kind, leak.site, leak.otherSite, leak.text));
  }
}
