# Grafana fills in the variable from its own environment.
apiVersion: 1
datasources:
  - name: opsgate metrics
    uid: opsgate-metrics
    type: prometheus
    access: proxy
    url: $OPSGATE_PROMETHEUS_URL
    jsonData:
      timeInterval: 15s
