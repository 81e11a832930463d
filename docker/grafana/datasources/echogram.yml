apiVersion: 1

datasources:
  - name: Prometheus
    uid: prometheus
    type: prometheus
    access: proxy
    url: http://127.0.0.1:9090
    jsonData:
      timeInterval: 5s

  # Prometheus knows only wall time. Whatever is drawn over trace time comes from the API.
  - name: Echogram
    uid: echogram
    type: yesoreyeram-infinity-datasource
    access: proxy
    url: http://processor:8080
    jsonData:
      allowedHosts: ["http://processor:8080"]
      auth_method: bearerToken
    secureJsonData:
      bearerToken: $ECHOGRAM_TOKEN
