package io.echogram.analysis.measure;

/** An answer that would not fit the memory, the size or the disk set aside for it. */
public class TooLargeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String why;

  public TooLargeException(String why) {
    this(
        why,
        "the answer is too large: "
            + why
            + ". Narrow it with from and to, a rank, or a wider window");
  }

  protected TooLargeException(String why, String message) {
    super(message);
    this.why = why;
  }

  /** The cause alone, for where the question cannot be narrowed. */
  public String why() {
    return why;
  }
}
