"""JSON and JSONL: cutting a file into records, and telling what each one is."""
