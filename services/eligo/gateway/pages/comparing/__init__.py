"""The pages that count across trials. Each count is a link to the trials that it counted."""
