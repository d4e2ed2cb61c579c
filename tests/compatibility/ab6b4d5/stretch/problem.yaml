problem_format_version: 2025-09
name: Best Stretch
uuid: 280da2e4-0952-4322-8ce7-e393f5b8a274
type: scoring
limits:
  time_limit: 1
  memory: 512
