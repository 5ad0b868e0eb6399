"""The trial registries' own layouts."""
