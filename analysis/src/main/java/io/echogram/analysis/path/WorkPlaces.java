package io.echogram.analysis.path;

import com.carrotsearch.hppc.IntArrayList;
import io.echogram.analysis.run.Catalog;
import io.echogram.schemas.Callers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the functions, and the places in them, that time can be spent in. */
final class WorkPlaces {
  /**
   * @param source of time outside all calls, the line of the MPI call that ends it
   */
  record Place(
      String function, @Nullable String source, @Nullable String library, boolean sampled) {}

  static final int COMPUTING = 0;

  private final Catalog names;
  private final List<Place> places = new ArrayList<>();
  private final Map<Place, Integer> ids = new HashMap<>();
  private final Map<String, Integer> firstOfFunction = new HashMap<>();
  private final Map<String, Integer> firstSampled = new HashMap<>();
  private final IntArrayList functions = new IntArrayList();
  private final IntArrayList ofSites = new IntArrayList();
  private final IntArrayList beforeSites = new IntArrayList();

  WorkPlaces(Catalog names) {
    this.names = names;
    id(new Place(Callers.COMPUTING, null, null, false));
  }

  int size() {
    return places.size();
  }

  Place get(int place) {
    return places.get(place);
  }

  /** The first place of the same function. */
  int function(int place) {
    return functions.get(place);
  }

  /** The place to report for one. A sampled function is one cause, whatever its lines. */
  int reported(int place) {
    Place own = places.get(place);
    return own.sampled && own.library == null
        ? firstSampled.computeIfAbsent(own.function, first -> place)
        : place;
  }

  int in(int site) {
    while (ofSites.size() <= site) {
      int next = ofSites.size();
      ofSites.add(id(place(next)));
      beforeSites.add(
          names.call(next).isMpi()
              ? id(new Place(Callers.COMPUTING, names.source(next), names.library(next), false))
              : names.isSampled(next) ? RankTimeline.SAMPLED : COMPUTING);
    }
    return ofSites.get(site);
  }

  int before(int site) {
    in(site);
    return beforeSites.get(site);
  }

  private Place place(int site) {
    String function = names.charged(site);
    return function.equals(Callers.COMPUTING)
        ? places.get(COMPUTING)
        : new Place(
            function,
            names.source(site),
            function.equals(names.function(site)) ? names.library(site) : null,
            names.isSampled(site));
  }

  private int id(Place place) {
    return ids.computeIfAbsent(
        place,
        first -> {
          functions.add(firstOfFunction.computeIfAbsent(place.function, none -> places.size()));
          places.add(place);
          return places.size() - 1;
        });
  }
}
