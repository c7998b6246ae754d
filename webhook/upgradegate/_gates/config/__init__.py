"""The webhook's config file, with the gates and overlays that it holds, and the project file."""
