package io.echogram.analysis.run;

import com.carrotsearch.hppc.BitMixer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names something in a URL by a hash of what it is, so that every partition gives the same name.
 */
public final class Fingerprint {
  private long hash;

  public Fingerprint with(long value) {
    hash = BitMixer.mix64(hash + value + 1);
    return this;
  }

  public Fingerprint with(@Nullable String text) {
    String letters = Objects.toString(text, "");
    for (int at = 0; at < letters.length(); at++) {
      with(letters.charAt(at));
    }
    return with(~letters.length());
  }

  /** Letters and digits. */
  public String text() {
    return Long.toUnsignedString(hash, Character.MAX_RADIX);
  }
}
