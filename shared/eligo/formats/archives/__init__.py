"""Files that hold other files: gzip, zip and folders."""
