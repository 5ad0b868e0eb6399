"""Commands that read trials and write them out."""
