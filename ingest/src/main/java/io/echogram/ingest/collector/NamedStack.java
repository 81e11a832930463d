package io.echogram.ingest.collector;

import io.echogram.ingest.stack.Stack;
import org.jspecify.annotations.Nullable;

/**
 * A recorded stack as people know it.
 *
 * @param stack its functions
 * @param function the innermost of them
 * @param line where that one is
 * @param ownLine the innermost line of the user's own code
 * @param library what that line calls, if the innermost function is not the user's
 * @param program if the innermost function is of a language's runtime, the stack without it
 * @param closed whether it goes on in code that is left out, such as MPI's
 */
record NamedStack(
    Stack stack,
    @Nullable String function,
    @Nullable String line,
    @Nullable String ownLine,
    @Nullable String library,
    @Nullable NamedStack program,
    boolean closed) {
  /** The line that a user should look at. */
  @Nullable String source() {
    return ownLine != null ? ownLine : withoutRuntime().line;
  }

  NamedStack withoutRuntime() {
    return program == null ? this : program;
  }

  NamedStack close() {
    return closed ? this : new NamedStack(stack, function, line, ownLine, library, program, true);
  }
}
