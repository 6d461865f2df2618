"""A person's review of scored answers: groups, order, check, and the file of grades."""
