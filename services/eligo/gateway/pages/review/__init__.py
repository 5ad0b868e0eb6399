"""Reviewing a job: the queue, and the editor of one criterion."""
