"""The webhook's config file, with the gates, groups and overlays that it holds."""
