package io.echogram.schemas;

/** The order in which people count: rank-2 comes before rank-10. */
public final class NaturalOrder {
  private NaturalOrder() {}

  /** Only equal texts compare as equal. */
  public static int compare(String a, String b) {
    int i = 0;
    int j = 0;
    while (i < a.length() && j < b.length()) {
      int left = digits(a, i);
      int right = digits(b, j);
      int order = left > 0 && right > 0 && left != right ? left - right : a.charAt(i) - b.charAt(j);
      if (order != 0) {
        return order;
      }
      i++;
      j++;
    }
    return a.length() - b.length();
  }

  private static int digits(String text, int from) {
    int to = from;
    while (to < text.length() && text.charAt(to) >= '0' && text.charAt(to) <= '9') {
      to++;
    }
    return to - from;
  }
}
