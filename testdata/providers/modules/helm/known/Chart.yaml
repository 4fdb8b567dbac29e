apiVersion: v2
name: known
version: 1.2.3
