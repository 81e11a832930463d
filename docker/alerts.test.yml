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
      - series: echogram_run_findings{run="stuck", kind="stalled", severity="warning"}
        values: 1x6
      - series: echogram_run_findings{run="pause", kind="stalled", severity="warning"}
        values: 1 1 stale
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
