"""Trials tried on patients: pass, fail or unknown for each criterion, with the fact that decided it."""
