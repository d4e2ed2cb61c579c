version: 1
id: stretch
title: Best Stretch
limits:
  cpu_seconds: 1.0
  memory_mib: 512
  output_mib: 8
checker:
  name: tokens
file_io:
  inputs:
  - stretch.in
  - stretch.inp
  output: stretch.out
  optional: false
groups:
- name: group1
  points: 40
  aggregation: sum
- name: group2
  points: 60
  aggregation: sum
