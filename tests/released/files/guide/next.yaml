apiVersion: example.com/v1
kind: Database
metadata: {name: orders, namespace: default}
spec: {version: "17.0"}
