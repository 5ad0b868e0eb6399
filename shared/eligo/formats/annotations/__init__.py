"""Text that people or programs have annotated, as their tools save it."""
