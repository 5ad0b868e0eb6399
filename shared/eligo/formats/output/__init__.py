"""The writers that `formats.writing` names."""
