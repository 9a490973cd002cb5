VERSION = "0.1.0"  # a clone is not installed, so it has no package metadata to ask
