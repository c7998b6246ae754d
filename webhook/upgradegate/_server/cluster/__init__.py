"""The webhook's calls to the API: lookups, claims, permissions and Events."""
