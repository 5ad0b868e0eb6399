"""A site's own language model, asked about the criteria that the bundled reader is unsure of."""
