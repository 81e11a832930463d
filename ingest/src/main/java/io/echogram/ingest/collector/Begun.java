package io.echogram.ingest.collector;

import io.echogram.schemas.MpiCall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a call begins, now or each time that its persistent request is started.
 *
 * @param typed the call's type signatures and its reduction; empty unless the checks are on
 * @param group what it is matched on, if that is not the item's communicator
 */
record Begun(Item item, MpiJob.Site site, List<Typed> typed, @Nullable MpiGroup group) {
  Begun(Item item, MpiJob.Site site, List<Typed> typed) {
    this(item, site, typed, null);
  }

  /**
   * @param name null for a type signature that is too irregular to spell
   */
  record Typed(Item item, @Nullable String name) {}

  MpiCall call() {
    return site.call();
  }

  /** Of the side of a message that it is. */
  @Nullable Typed type() {
    for (Typed each : typed) {
      if (each.item.is(Item.RECEIVING) == (item.kind() != Item.SEND)) {
        return each;
      }
    }
    return null;
  }
}
