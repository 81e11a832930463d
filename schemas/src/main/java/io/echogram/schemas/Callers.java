package io.echogram.schemas;

import io.echogram.schemas.avro.Site;
import java.util.Objects;

/**
 * The calls that a call is inside, as one number. It depends on names alone, so all sources agree
 * on it and it needs no definition. It is stored, so the rule must not change.
 */
public final class Callers {
  /** Those of a call that is inside no other. */
  public static final long TOP = 0;

  /** The name of the time that is in no recorded call, and that no sample explains. */
  public static final String COMPUTING = "(computing)";

  public static final int BITS = 48;

  private Callers() {}

  /** What a site adds to the callers of all that it calls. */
  public static long ofSite(Site site) {
    String text =
        site.getFunction()
            + '\0'
            + site.getSource()
            + '\0'
            + site.getCaller()
            + (site.getSampled() ? "\0" : "")
            + Objects.toString(site.getLibrary(), "");
    long hash = 0xCBF29CE484222325L;
    for (int at = 0; at < text.length(); at++) {
      hash = (hash ^ text.charAt(at)) * 0x100000001B3L;
    }
    return hash;
  }

  /** The function that a site's own time counts for: a sampled {@code memcpy}'s is its caller. */
  public static String charged(Site site) {
    return site.getSampled() && site.getCaller() != null ? site.getCaller() : site.getFunction();
  }

  /** The callers of what is called within a call. */
  public static long within(long callers, long site) {
    long mixed = (callers * 0x9E3779B97F4A7C15L + site) * 0xD6E8FEB86659FD93L;
    return Math.max(1, ((mixed ^ mixed >>> 32) * 0xC2B2AE3D27D4EB4FL) >>> (Long.SIZE - BITS));
  }

  /** {@code sweep} and {@code Grid::sweep} will do for {@code app::Grid::sweep(int)}. */
  public static boolean isCalled(String function, String text) {
    String qualified = "::" + function;
    return qualified.endsWith("::" + text) || qualified.contains("::" + text + "(");
  }
}
