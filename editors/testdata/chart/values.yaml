# Which build to run.
release: stable
resources:
