"""Commands that count and compare across trials."""
