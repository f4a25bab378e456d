use_default_settings: true
server:
  limiter: false # it would allow four JSON searches an hour, and only Krawl can reach this instance
search:
  formats: [html, json]
