# Grafana fills in the two variables from its own environment.
apiVersion: 1
datasources:
  - name: opsgate audit
    uid: opsgate-audit
    type: loki
    access: proxy
    url: $OPSGATE_AUDIT_URL
    jsonData:
      httpHeaderName1: Authorization
      timeout: 35
      # The audit service has no ruler to keep alert rules in.
      manageAlerts: false
    secureJsonData:
      httpHeaderValue1: Bearer $OPSGATE_API_KEY
