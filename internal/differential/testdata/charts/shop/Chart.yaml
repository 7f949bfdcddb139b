apiVersion: v2
name: shop
version: 1.2.0
appVersion: "2.0"
dependencies:
  - name: cache
    version: 0.x
    alias: sessions
    condition: sessions.enabled
