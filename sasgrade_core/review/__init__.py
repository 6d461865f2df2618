"""A person's review of scored answers: groups, order, audit, and the file of grades."""
