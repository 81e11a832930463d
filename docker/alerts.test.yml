# promtool test rules docker/alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - series: echogram_run_findings{run="hung", kind="deadlock", severity="error"}
        values: _ 1x5
      - series: echogram_run_findings{run="risky", kind="potential_deadlock", severity="warning"}
        values: 1x6
      - series: echogram_run_incidents{run="stuck", kind="stalled"}
        values: 1x6
      - series: echogram_run_findings{run="pause", kind="stalled", severity="warning"}
        values: 1x6
      - series: echogram_run_incidents{run="pause", kind="stalled"}
        values: 1 1 0x4
      - series: echogram_run_incidents{run="slow", kind="slowdown"}
        values: 1x6
      - series: echogram_run_incidents{run="slow", kind="memory_growth"}
        values: 0x6
      - series: echogram_run_incidents{run="leaky", kind="memory_growth"}
        values: 1x6
      - series: echogram_run_findings{run="cut", kind="feed_stopped", severity="warning"}
        values: 1x6
    alert_rule_test:
      - { eval_time: 0m, alertname: EchogramDeadlock, exp_alerts: [] }
      - eval_time: 1m
        alertname: EchogramDeadlock
        exp_alerts:
          - exp_labels: { run: hung, severity: critical }
            exp_annotations: { summary: The run hung has deadlocked. }
      - { eval_time: 1m, alertname: EchogramStall, exp_alerts: [] }
      - eval_time: 3m
        alertname: EchogramStall
        exp_alerts:
          - exp_labels: { run: stuck, severity: warning }
            exp_annotations: { summary: Ranks of the run stuck have stopped advancing. }
      - eval_time: 3m
        alertname: EchogramSilentSource
        exp_alerts:
          - exp_labels: { run: cut, severity: warning }
            exp_annotations: { summary: A source of the run cut sends nothing. }
      - eval_time: 3m
        alertname: EchogramSlowdown
        exp_alerts:
          - exp_labels: { run: slow, severity: warning }
            exp_annotations: { summary: The steps of the run slow have become slower. }
      - eval_time: 3m
        alertname: EchogramMemoryGrowth
        exp_alerts:
          - exp_labels: { run: leaky, severity: warning }
            exp_annotations: { summary: The memory of a rank of the run leaky keeps growing. }
