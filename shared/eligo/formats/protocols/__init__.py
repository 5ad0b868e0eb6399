"""Files that hold one trial as prose: its criteria alone, or its whole protocol."""
