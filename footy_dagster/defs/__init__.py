"""Assets, checks, resources, the schedule and sensors: the only place that imports Dagster."""
