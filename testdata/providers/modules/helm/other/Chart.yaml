apiVersion: v2
name: other
version: 4.5.6
