"""Two versions of a trial: what differs, whom that lets in or keeps out, and which reviews still hold."""
