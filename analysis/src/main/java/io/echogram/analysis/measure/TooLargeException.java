package io.echogram.analysis.measure;

/** An answer that would not fit the memory or the size set aside for one. */
public final class TooLargeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String why;

  public TooLargeException(String why) {
    super(
        "the answer is too large: "
            + why
            + ". Narrow it with from and to, a rank, or a wider window");
    this.why = why;
  }

  /** The cause alone, for where the question cannot be narrowed. */
  public String why() {
    return why;
  }
}
