"""A criterion's whole meaning: the types, their notation, and the verdicts that they give."""
