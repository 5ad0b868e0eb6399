"""What people change in a model's reading, and what they accept of it."""
