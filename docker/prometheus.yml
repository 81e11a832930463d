global:
  scrape_interval: 5s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: echogram
    static_configs:
      - targets: ["processor:8080"]
