name: Checked sum
validation: custom
