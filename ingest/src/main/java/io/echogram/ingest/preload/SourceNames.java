package io.echogram.ingest.preload;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** From the names that compilers give functions to those that people wrote. */
public final class SourceNames {
  /** What C++'s demangler adds for a copy of a function, or for a version of the library. */
  private static final Pattern TAG = Pattern.compile(" \\[clone [^\\]]*]|\\[abi:[^\\]]*]");

  private static final Pattern CLONE =
      Pattern.compile(
          "(?<=.)\\.(part|isra|constprop|cold|lto_priv|localalias|llvm|_omp_fn|_omp_cpyfn|omp_outlined|simdclone|specialized|\\d+)\\b.*");

  /** As gfortran, Intel's compilers and Flang name the procedure of a module. */
  private static final Pattern OF_MODULE =
      Pattern.compile(
          "__([a-z][a-z0-9_.]*)_MOD_(\\w+)|([a-z][a-z0-9_]*)_mp_([a-z0-9_]+)_|_QM([a-z0-9_]+)P([a-z0-9_]+)");

  private static final Pattern EXTERNAL = Pattern.compile("[a-z][a-z0-9_]*[a-z0-9]_");

  /** The C library has a variant of these for each kind of processor. */
  private static final Pattern VARIANT =
      Pattern.compile("__(?:ieee754_)?([a-z0-9]+)_(?:sse|ssse|avx|evex|erms|fma)\\w*");

  private SourceNames() {}

  /**
   * As in {@code Grid::sweep(int)} or {@code physics::advance}.
   *
   * @param symbol after C++'s demangler
   * @param mayBeFortran false if its source is known to be in another language
   */
  public static String of(String symbol, boolean mayBeFortran) {
    String name = TAG.matcher(symbol).replaceAll("");
    if (name.contains("(")) {
      return withoutReturnType(name);
    }
    name = CLONE.matcher(name).replaceFirst("");
    if (name.equals("MAIN__")) {
      return "main"; // A Fortran program, whose own name only its debug information has.
    }
    Matcher variant = VARIANT.matcher(name);
    if (variant.matches()) {
      return variant.group(1);
    }
    Matcher procedure = OF_MODULE.matcher(name);
    if (mayBeFortran && procedure.matches()) {
      int group = procedure.group(1) != null ? 1 : procedure.group(3) != null ? 3 : 5;
      return procedure.group(group) + "::" + procedure.group(group + 1);
    }
    return mayBeFortran && EXTERNAL.matcher(name).matches()
        ? name.substring(0, name.length() - 1)
        : name;
  }

  /** The demangler gives it only for templates, as in {@code void sweep<3>(int)}. */
  private static String withoutReturnType(String name) {
    int depth = 0;
    int start = 0;
    for (int at = 0; at < name.length() && !name.startsWith("operator", at); at++) {
      char each = name.charAt(at);
      if (each == '(' && depth == 0 && !name.startsWith("(anonymous namespace)", at)) {
        break;
      }
      depth += each == '<' || each == '(' ? 1 : each == '>' || each == ')' ? -1 : 0;
      start = each == ' ' && depth == 0 ? at + 1 : start;
    }
    return name.substring(start);
  }
}
