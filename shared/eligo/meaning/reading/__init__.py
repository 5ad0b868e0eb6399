"""Between forms and the network: what it is shown, what it is taught, and the form and confidence in its scores."""
