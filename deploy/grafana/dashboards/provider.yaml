apiVersion: 1
providers:
  - name: opsgate
    type: file
    options:
      path: /etc/grafana/provisioning/dashboards
