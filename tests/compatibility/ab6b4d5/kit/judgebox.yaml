version: 1
id: stretch
title: Best Stretch
limits:
  cpu_seconds: 1.0
  memory_mib: 512
  output_mib: 8
checker:
  name: tokens
kit: true
