global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: opsgate
    # Compose answers a service's name with the address of every replica.
    dns_sd_configs:
      - names: [ingest, classifier, query, approval, audit]
        type: A
        port: 9464
        refresh_interval: 15s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: service
