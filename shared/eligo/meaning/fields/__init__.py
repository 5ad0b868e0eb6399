"""The fields of a result that follow from a form: logic, roles, exemptions, and what each number is said of."""
