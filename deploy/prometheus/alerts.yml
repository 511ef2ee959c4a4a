# A counter appears with its first count, which `increase` misses. The rules on rare events also look for new series.
groups:
  - name: opsgate
    rules:
      - alert: OpsgateServiceDown
        # A stopped container leaves DNS, so its target goes away rather than down.
        expr: |
          absent(up{job="opsgate", service="ingest"}) or absent(up{job="opsgate", service="classifier"})
          or absent(up{job="opsgate", service="query"}) or absent(up{job="opsgate", service="approval"})
          or absent(up{job="opsgate", service="audit"}) or max by (job, service) (up{job="opsgate"}) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica of {{ $labels.service }} answers. Read its log.

      - alert: OpsgateQueueStuck
        expr: min_over_time(max by (topic) (opsgate_queue_depth)[10m:1m]) > 100
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 100 messages keep waiting in {{ $labels.topic }}. Check its consumer, or add replicas.

      - alert: OpsgateBusy
        expr: sum by (topic) (increase(opsgate_busy_total[10m]) > 0 or opsgate_busy_total unless opsgate_busy_total offset 10m) > 0
        labels: { severity: warning }
        annotations:
          summary: The queue {{ $labels.topic }} was full, and requests were turned away. Add replicas.

      - alert: OpsgateFailing
        expr: |
          sum(increase(opsgate_request_seconds_count{status="failed"}[15m])) >= 5
          and sum(rate(opsgate_request_seconds_count{status="failed"}[15m])) / sum(rate(opsgate_request_seconds_count[15m])) > 0.25
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over a quarter of requests fail. Run opsgate doctor.

      - alert: OpsgateDeadLetters
        expr: |
          sum by (topic) (
            increase(opsgate_dead_letters_total[1h]) > 0
            or opsgate_dead_letters_total unless last_over_time(opsgate_dead_letters_total[1h] offset 1h)
          ) > 0
        labels: { severity: warning }
        annotations:
          summary: A message in {{ $labels.topic }} was given up on. Run opsgate dead-letters list.

      - alert: OpsgateWriteUnknown
        expr: |
          sum by (source) (
            increase(opsgate_writes_total{state="unknown"}[1h]) > 0
            or opsgate_writes_total{state="unknown"} unless last_over_time(opsgate_writes_total[1h] offset 1h)
          ) > 0
        labels: { severity: critical }
        annotations:
          summary: A write to {{ $labels.source }} may or may not have taken effect. Check it by hand.

      - alert: OpsgateLiftingOverdue
        expr: max(opsgate_overdue_liftings) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: A change with a time limit still stands after its end. Ask opsgate "what is active?".
