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
        expr: max by (run) (echogram_run_incidents{kind="stalled"}) > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "Ranks of the run {{ $labels.run }} have stopped advancing."
      - alert: EchogramSlowdown
        expr: max by (run) (echogram_run_incidents{kind="slowdown"}) > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "The steps of the run {{ $labels.run }} have become slower."
      - alert: EchogramMemoryGrowth
        expr: max by (run) (echogram_run_incidents{kind="memory_growth"}) > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "The memory of a rank of the run {{ $labels.run }} keeps growing."
      - alert: EchogramSilentSource
        expr: max by (run) (echogram_run_findings{kind="feed_stopped"}) > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "A source of the run {{ $labels.run }} sends nothing."
