global:
  scrape_interval: 5s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: echogram
    authorization:
      credentials_file: echogram-token
    static_configs:
      - targets: ["processor:8080"]
