"""Drawing: functions from plain frames to marks on a figure."""
