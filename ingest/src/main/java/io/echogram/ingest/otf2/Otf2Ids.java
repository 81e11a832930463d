package io.echogram.ingest.otf2;

import static io.echogram.ingest.otf2.Otf2Definitions.UNDEFINED;

import io.echogram.ingest.archive.IdMap;
import io.echogram.ingest.archive.UniqueNames;
import io.echogram.ingest.otf2.Otf2Definitions.Context;
import io.echogram.ingest.otf2.Otf2Definitions.Region;
import io.echogram.ingest.trace.TraceSink;
import io.echogram.ingest.trace.TraceSink.VariableKind;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.anomaly.ArchiveAnomalies;
import org.jspecify.annotations.Nullable;

/** The sink's ids for an archive's regions and counters. */
final class Otf2Ids {
  record Site(int id, String function) {}

  record Variable(int id, double scale) {}

  private final Otf2Definitions definitions;
  private final UniqueNames names;
  private final TraceSink sink;
  private final IdMap<Site> sites = new IdMap<>();
  private final IdMap<@Nullable Variable[]> metrics = new IdMap<>();

  Otf2Ids(Otf2Definitions definitions, UniqueNames names, TraceSink sink) {
    this.definitions = definitions;
    this.names = names;
    this.sink = sink;
    IdMap<Variable> variables = new IdMap<>();
    definitions.counters.forEach(
        (id, counter) -> {
          String name = definitions.text(counter.name(), "metric " + id);
          String unit = definitions.text(counter.unit(), "");
          int variable = names.variable(name, unit, kind(counter.mode()));
          variables.put(id, new Variable(variable, counter.scale()));
        });
    definitions.metricClasses.forEach(
        (id, members) -> {
          @Nullable Variable[] metric = new Variable[members.length];
          for (int i = 0; i < members.length; i++) {
            metric[i] = variables.get(members[i]);
          }
          metrics.put(id, metric);
        });
  }

  /** The counters of a metric class or instance, in the order of its values. */
  @Nullable Variable @Nullable [] metric(int id) {
    @Nullable Variable[] metric = metrics.get(id);
    return metric != null
        ? metric
        : metrics.get(definitions.classOfInstance.getOrDefault(id, UNDEFINED));
  }

  /** A region as entered from a source position, which may be UNDEFINED. */
  Site site(int region, int source) {
    long key = ((long) ~source << 32) | (region & 0xffffffffL);
    Site site = sites.get(key);
    if (site == null) {
      site = define(region, source);
      sites.put(key, site);
    }
    return site;
  }

  Site siteOfContext(int id) {
    Context context = definitions.contexts.get(id);
    return context == null ? site(UNDEFINED, UNDEFINED) : site(context.region(), context.source());
  }

  private Site define(int id, int source) {
    definitions.allowance.spend(0);
    String function = "region " + Integer.toUnsignedString(id);
    String position = definitions.position(definitions.sources.get(source));
    Region region = definitions.regions.get(id);
    if (region == null) {
      sink.anomaly(ArchiveAnomalies.UNDEFINED_FUNCTION, function + " is not defined");
    } else {
      function = definitions.text(region.name(), function);
      position = position != null ? position : definitions.position(region.source());
    }
    boolean posix = region != null && region.onFile() && !MpiCall.of(function).isMpi();
    return new Site(
        posix ? names.ioSite(function, position) : names.site(function, position), function);
  }

  private static VariableKind kind(int mode) {
    boolean accumulates = (mode & 0xf) == 0;
    boolean betweenSamples = mode >> 4 >= 2;
    if (!accumulates) {
      return VariableKind.LEVEL;
    }
    return betweenSamples ? VariableKind.INCREMENT : VariableKind.ACCUMULATED;
  }
}
