groups:
  - name: echogram
    rules:
      - alert: EchogramDeadlock
        expr: max by (run) (echogram_run_findings{kind="deadlock"}) > 0
        labels:
          severity: critical
        annotations:
          summary: "The run {{ $labels.run }} has deadlocked."
      - alert: EchogramStall
        expr: max by (run) (echogram_run_findings{kind="stalled"}) > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "Ranks of the run {{ $labels.run }} have stopped advancing."
      - alert: EchogramSilentSource
        expr: max by (run) (echogram_run_findings{kind="feed_stopped"}) > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "A source of the run {{ $labels.run }} sends nothing."
