package io.echogram.analysis.path;

import com.carrotsearch.hppc.IntArrayList;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.time.CallPaths;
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
  record Place(String function, @Nullable String source) {}

  static final int COMPUTING = 0;

  private final Catalog names;
  private final List<Place> places = new ArrayList<>();
  private final Map<Place, Integer> ids = new HashMap<>();
  private final Map<String, Integer> firstOfFunction = new HashMap<>();
  private final IntArrayList functions = new IntArrayList();
  private final IntArrayList ofSites = new IntArrayList();
  private final IntArrayList beforeSites = new IntArrayList();

  WorkPlaces(Catalog names) {
    this.names = names;
    id(new Place(CallPaths.COMPUTING, null));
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

  int in(int site) {
    while (ofSites.size() <= site) {
      int next = ofSites.size();
      ofSites.add(id(new Place(String.valueOf(names.function(next)), names.source(next))));
      beforeSites.add(
          names.call(next).isMpi()
              ? id(new Place(CallPaths.COMPUTING, names.source(next)))
              : COMPUTING);
    }
    return ofSites.get(site);
  }

  int before(int site) {
    in(site);
    return beforeSites.get(site);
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
