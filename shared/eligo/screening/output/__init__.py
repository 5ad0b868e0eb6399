"""The results as text, CSV, JSON or a checklist to print."""
