"""Patients from a table or from FHIR. They are held in memory, and nothing of them is written anywhere."""
