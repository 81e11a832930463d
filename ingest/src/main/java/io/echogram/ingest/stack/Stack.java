package io.echogram.ingest.stack;

import com.carrotsearch.hppc.IntObjectHashMap;
import io.echogram.schemas.Values;
import org.jspecify.annotations.Nullable;

/**
 * A function with all its callers. Start from {@link #empty} and {@link #call} outermost first:
 * equal stacks that grow from one empty stack are then the same object.
 */
public final class Stack {
  final int site;
  final int depth;
  final long hash;
  private final @Nullable Stack caller;
  private final IntObjectHashMap<Stack> callees = new IntObjectHashMap<>(1);

  private Stack(@Nullable Stack caller, int site) {
    this.caller = caller;
    this.site = site;
    depth = caller == null ? 0 : caller.depth + 1;
    hash = caller == null ? 0 : mix(caller.hash, site);
  }

  /** Also stands for a stack that is not known. */
  public static Stack empty() {
    return new Stack(null, Values.NONE);
  }

  /**
   * @param site from {@link io.echogram.ingest.trace.TraceSink#sampledSite}
   */
  public Stack call(int site) {
    Stack callee = callees.get(site);
    if (callee == null) {
      callee = new Stack(this, site);
      callees.put(site, callee);
    }
    return callee;
  }

  /** This without its innermost function, if it has one. */
  public Stack caller() {
    return caller == null ? this : caller;
  }

  /** The outer functions that both have. */
  Stack shared(Stack other) {
    Stack a = this;
    Stack b = other;
    while (a != b && a.depth + b.depth > 0) {
      if (a.depth >= b.depth) {
        a = a.caller();
      } else {
        b = b.caller();
      }
    }
    return a;
  }

  static long mix(long hash, long more) {
    long mixed = (hash + more + 1) * 0x9E3779B97F4A7C15L;
    return mixed ^ mixed >>> 29;
  }
}
