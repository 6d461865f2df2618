"""Turns pretrained networks into parts. Only tuning, and exporting others than the defaults, need PyTorch."""
