apiVersion: toys.example.com/v1
kind: Kite
metadata: {name: one}
spec: {size: 1}
---
apiVersion: toys.example.com/v1
kind: Yoyo
metadata: {name: one}
spec: {size: 1}
