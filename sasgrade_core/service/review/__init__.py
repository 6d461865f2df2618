"""The review page, and the routes behind it."""
