package io.echogram.cli.load;

import io.echogram.schemas.Labels;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The Slurm job that this process is a part of. */
public record SlurmJob(Map<String, String> variables) {
  private static final String ID = "SLURM_JOB_ID";

  private static final Map<String, String> LABELS =
      Map.of(
          "job_id",
          ID,
          "job_name",
          "SLURM_JOB_NAME",
          "user",
          "SLURM_JOB_USER",
          "partition",
          "SLURM_JOB_PARTITION",
          "array_job_id",
          "SLURM_ARRAY_JOB_ID",
          "array_task_id",
          "SLURM_ARRAY_TASK_ID");

  /** Empty outside an allocation. */
  public static Optional<SlurmJob> current() {
    return System.getenv().getOrDefault(ID, "").matches("\\d+")
        ? Optional.of(new SlurmJob(System.getenv()))
        : Optional.empty();
  }

  public String id() {
    return variables.getOrDefault(ID, "");
  }

  public String nodes() {
    return variables.getOrDefault("SLURM_JOB_NUM_NODES", "1");
  }

  /** A job's name can be any text, and must not get its run refused. */
  Map<String, String> labels() {
    // salloc does not name the user.
    Map<String, String> labels = new TreeMap<>(Map.of("user", System.getProperty("user.name")));
    LABELS.forEach(
        (key, variable) -> {
          String value = variables.getOrDefault(variable, "").replaceAll("\\p{Cc}", " ").strip();
          if (!value.isEmpty()) {
            labels.put(key, value.substring(0, Math.min(value.length(), Labels.LONGEST_VALUE)));
          }
        });
    return labels;
  }
}
