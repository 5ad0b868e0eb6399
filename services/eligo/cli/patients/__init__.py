"""Commands that try trials on patients."""
