package io.echogram.schemas;

/**
 * One writer of a run's events.
 *
 * @param id differs from that of the run's other sources
 * @param count how many sources the run has
 */
public record Source(String id, int count) {
  /** A whole trace. */
  public static final Source ONLY = new Source("", 1);

  private static final int LONGEST_ID = 200;

  public Source {
    if (count < 1 || count > Limits.SOURCES) {
      throw new BadInputException(
          "a run has from 1 to " + Limits.SOURCES + " sources, not " + count);
    }
    if (id.length() > LONGEST_ID || id.chars().anyMatch(Character::isISOControl)) {
      throw new BadInputException(
          "a source's id has at most "
              + LONGEST_ID
              + " characters, none of them a control character");
    }
  }

  public boolean isOnly() {
    return count == 1;
  }

  /** The K-th of N shares of one trace. */
  public static Source part(int number, int count) {
    return count == 1 ? ONLY : new Source(number + "/" + count, count);
  }

  /** Whether it is the one that counts what all parts of a trace have in common. */
  public boolean isFirst() {
    return isOnly() || equals(part(1, count));
  }
}
