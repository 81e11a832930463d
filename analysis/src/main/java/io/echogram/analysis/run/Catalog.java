package io.echogram.analysis.run;

import static io.echogram.schemas.Values.NONE;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntLongHashMap;
import io.echogram.schemas.Callers;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.NaturalOrder;
import io.echogram.schemas.RecorderKind;
import io.echogram.schemas.RecorderKind.Feature;
import io.echogram.schemas.TraceFormats;
import io.echogram.schemas.avro.Container;
import io.echogram.schemas.avro.Definitions;
import io.echogram.schemas.avro.Group;
import io.echogram.schemas.avro.Lane;
import io.echogram.schemas.avro.LinkLabel;
import io.echogram.schemas.avro.NetworkLink;
import io.echogram.schemas.avro.Site;
import io.echogram.schemas.avro.Trait;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.avro.Variable;
import io.echogram.schemas.rows.TimeCategory;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the ids in a run's rows stand for. The lists are by id, and are not to be changed. */
public final class Catalog {
  /** A communicator or another named set of containers. */
  public record Members(String name, IntArrayList containers) {
    /** Each once, in order. */
    public int[] distinct() {
      return IntStream.of(containers.toArray()).distinct().toArray();
    }
  }

  private final Map<String, String> properties = new LinkedHashMap<>();
  private final List<String> texts = new ArrayList<>();
  private final List<Container> containers = new ArrayList<>();
  private final Map<TraitKind, IntLongHashMap> traits = new EnumMap<>(TraitKind.class);
  private final List<Lane> lanes = new ArrayList<>();
  private final List<Site> sites = new ArrayList<>();
  private final List<MpiCall> calls = new ArrayList<>();
  private final List<TimeCategory> categories = new ArrayList<>();
  private final Map<Long, MpiCall> operations = new ConcurrentHashMap<>();
  private final List<Members> groups = new ArrayList<>();
  private final List<Variable> variables = new ArrayList<>();
  private final List<LinkLabel> linkLabels = new ArrayList<>();
  private final List<NetworkLink> networkLinks = new ArrayList<>();

  public void add(Definitions page) {
    page.getProperties()
        .forEach(property -> properties.put(property.getKey(), property.getValue()));
    texts.addAll(page.getTexts());
    containers.addAll(page.getContainers());
    for (Trait trait : page.getTraits()) {
      traits
          .computeIfAbsent(trait.getKind(), kind -> new IntLongHashMap())
          .put(trait.getContainer(), trait.getValue());
    }
    lanes.addAll(page.getLanes());
    sites.addAll(page.getSites());
    for (Site site : page.getSites()) {
      calls.add(
          site.getMpi() == null
              ? MpiCall.of(site.getFunction())
              : MpiCall.ofSimGrid(site.getMpi()));
      categories.add(TimeCategory.of(site, calls.get(calls.size() - 1).name()));
    }
    for (Group part : page.getGroups()) {
      if (part.getId() == groups.size()) {
        groups.add(new Members(part.getName(), new IntArrayList(0)));
      }
      part.getMembers().forEach(member -> groups.get(part.getId()).containers().add(member));
    }
    variables.addAll(page.getVariables());
    linkLabels.addAll(page.getLinkLabels());
    networkLinks.addAll(page.getNetworkLinks());
  }

  /** Whether its ids follow no order of the trace's own, as with ranks that are only named. */
  public boolean isUnordered() {
    return TraceFormats.EVENTS.equals(properties.get("format"));
  }

  /** Breaks a tie between two containers, in the same way in every partition. */
  public int compare(int a, int b) {
    return isUnordered()
        ? NaturalOrder.compare(containers.get(a).getName(), containers.get(b).getName())
        : a - b;
  }

  /** When a container's events begin, or else when it was created. */
  public long born(int container) {
    return trait(container, TraitKind.STARTED).orElse(containers.get(container).getCreatedNs());
  }

  public Map<String, String> properties() {
    return properties;
  }

  /** Null for NONE. */
  public @Nullable String text(long id) {
    return id == NONE ? null : texts.get((int) id);
  }

  /** A container's name; null for NONE. */
  public @Nullable String name(long container) {
    return container == NONE ? null : containers.get((int) container).getName();
  }

  /** The function called at a site; null for NONE. */
  public @Nullable String function(long site) {
    return site == NONE ? null : sites.get((int) site).getFunction();
  }

  /** Whether a site is no call, but the time between a rank's polls. */
  public boolean isBetweenPolls(long site) {
    return TimeCategory.BETWEEN_POLLS.equals(function(site));
  }

  /** What a site is to MPI. */
  public MpiCall call(long site) {
    return site == NONE ? MpiCall.NOT_MPI : calls.get((int) site);
  }

  /** The category of a site's own time, unless it is called inside MPI or I/O. */
  public TimeCategory category(long site) {
    return site == NONE ? TimeCategory.USEFUL : categories.get((int) site);
  }

  /** What a collective operation, given as a text id, is to MPI. */
  public MpiCall operation(long text) {
    MpiCall known = operations.get(text);
    return known != null
        ? known
        : operations.computeIfAbsent(text, id -> MpiCall.ofSimGrid(String.valueOf(text(id))));
  }

  /** {@code FILE:LINE}; null for NONE, or if the trace does not tell. */
  public @Nullable String source(long site) {
    return site == NONE ? null : sites.get((int) site).getSource();
  }

  /** Whether a site is known from call stacks, so that its calls were not counted. */
  public boolean isSampled(long site) {
    return site != NONE && sites.get((int) site).getSampled();
  }

  /** For a site in a library, what the program called at its source line; else null. */
  public @Nullable String library(long site) {
    return site == NONE ? null : sites.get((int) site).getLibrary();
  }

  /**
   * The function that causes and fixes charge a site's own time to. That is the site's, except that
   * a sampled {@code memcpy} or {@code sin} counts for its caller. NONE is the time outside all
   * calls.
   */
  public String charged(long site) {
    return site == NONE ? Callers.COMPUTING : Callers.charged(sites.get((int) site));
  }

  /** Whether the run's recorder puts something in its traces. */
  public boolean records(Feature feature) {
    return RecorderKind.of(properties).records(feature);
  }

  /** The first container of this name, ranks before others; NONE if there is none. */
  public int find(String name) {
    return IntStream.concat(IntStream.of(ranks()), IntStream.range(0, containers.size()))
        .filter(id -> containers.get(id).getName().equals(name))
        .findFirst()
        .orElse(NONE);
  }

  public OptionalLong trait(long container, TraitKind kind) {
    IntLongHashMap values = traits.get(kind);
    return values != null && values.containsKey((int) container)
        ? OptionalLong.of(values.get((int) container))
        : OptionalLong.empty();
  }

  /** A trait whose value is a text; null if the container lacks it. */
  public @Nullable String traitText(long container, TraitKind kind) {
    return text(trait(container, kind).orElse(NONE));
  }

  /** A rank's host in the run's platform, or else its real node; null if neither is known. */
  public @Nullable String host(int rank) {
    String placed = traitText(rank, TraitKind.HOST);
    return placed != null ? placed : traitText(rank, TraitKind.NODE);
  }

  /** How many containers have a trait. */
  public int count(TraitKind kind) {
    IntLongHashMap values = traits.get(kind);
    return values == null ? 0 : values.size();
  }

  /** The containers that are ranks, in the trace's order. */
  public int[] ranks() {
    IntLongHashMap ranks = traits.get(TraitKind.RANK);
    return ranks == null ? new int[0] : IntStream.of(ranks.keys().toArray()).sorted().toArray();
  }

  public List<Container> containers() {
    return containers;
  }

  public List<Lane> lanes() {
    return lanes;
  }

  public List<Site> sites() {
    return sites;
  }

  public List<Members> groups() {
    return groups;
  }

  public List<Variable> variables() {
    return variables;
  }

  public List<LinkLabel> linkLabels() {
    return linkLabels;
  }

  public List<NetworkLink> networkLinks() {
    return networkLinks;
  }

  /** Whether it was recorded with the checks on. */
  public boolean isChecked() {
    return properties.containsKey(TraceFormats.CHECKED);
  }
}
