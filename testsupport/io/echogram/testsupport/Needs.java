package io.echogram.testsupport;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The programs that a class's {@code @BeforeAll} needs on the PATH. An assumption that fails there
 * is reported as no tests at all, and not as a skip with its reason.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(Needs.Condition.class)
@Tag("tools")
public @interface Needs {
  String[] value();

  final class Condition implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      return Arrays.stream(context.getRequiredTestClass().getAnnotation(Needs.class).value())
          .filter(tool -> Fixtures.onPath(tool).isEmpty())
          .findFirst()
          .map(tool -> ConditionEvaluationResult.disabled("needs " + tool + " on the PATH"))
          .orElse(ConditionEvaluationResult.enabled("all are there"));
    }
  }
}
