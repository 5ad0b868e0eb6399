"""Commands that make, score and look after models and lexicons."""
