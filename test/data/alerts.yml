# For `promtool test rules`.
rule_files: [../../deploy/prometheus/alerts.yml]
tests:
  - name: a healthy system raises nothing, with one replica down and old faults
    interval: 1m
    input_series:
      - { series: 'up{job="opsgate", service="ingest"}', values: 1x200 }
      - { series: 'up{job="opsgate", service="classifier"}', values: 1x200 }
      - { series: 'up{job="opsgate", service="query", instance="a"}', values: 1x200 }
      - { series: 'up{job="opsgate", service="query", instance="b"}', values: 0x200 }
      - { series: 'up{job="opsgate", service="approval"}', values: 1x200 }
      - { series: 'up{job="opsgate", service="audit"}', values: 1x200 }
      - { series: 'opsgate_queue_depth{topic="events"}', values: 0x175 900x3 0x20 }
      - { series: 'opsgate_busy_total{topic="programs"}', values: 4x200 }
      - { series: 'opsgate_dead_letters_total{topic="recipes"}', values: 1x200 }
      - { series: 'opsgate_writes_total{source="cloudflare", state="applied"}', values: 0+1x200 }
      - { series: opsgate_overdue_liftings, values: 0x165 1x3 0x30 }
      - { series: 'opsgate_request_seconds_count{status="answered"}', values: 0+10x200 }
      - { series: 'opsgate_request_seconds_count{status="failed"}', values: 0+1x200 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 3h, exp_samples: [] }

  - name: each fault raises its alert, also at the first count
    interval: 1m
    input_series:
      - { series: 'up{job="opsgate", service="ingest"}', values: 1x30 }
      - { series: 'up{job="opsgate", service="classifier"}', values: 1x30 }
      - { series: 'up{job="opsgate", service="query"}', values: 1x10 0x20 }
      - { series: 'up{job="opsgate", service="approval"}', values: 1x10 stale }
      - { series: 'up{job="opsgate", service="audit"}', values: 1x30 }
      - { series: 'opsgate_queue_depth{topic="events"}', values: 200+10x30 }
      - { series: 'opsgate_busy_total{topic="programs"}', values: _x25 1x5 }
      - { series: 'opsgate_dead_letters_total{topic="recipes"}', values: _x25 1x5 }
      - { series: 'opsgate_writes_total{source="cloudflare", state="unknown"}', values: _x25 1x5 }
      - { series: opsgate_overdue_liftings, values: 0x20 1x10 }
      - { series: 'opsgate_request_seconds_count{status="answered"}', values: 0+1x30 }
      - { series: 'opsgate_request_seconds_count{status="failed"}', values: 0+1x30 }
    promql_expr_test:
      - expr: count by (alertname, service) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="OpsgateServiceDown", service="query"}', value: 1 }
          - { labels: '{alertname="OpsgateServiceDown", service="approval"}', value: 1 }
          - { labels: '{alertname="OpsgateQueueStuck"}', value: 1 }
          - { labels: '{alertname="OpsgateBusy"}', value: 1 }
          - { labels: '{alertname="OpsgateFailing"}', value: 1 }
          - { labels: '{alertname="OpsgateDeadLetters"}', value: 1 }
          - { labels: '{alertname="OpsgateWriteUnknown"}', value: 1 }
          - { labels: '{alertname="OpsgateLiftingOverdue"}', value: 1 }
