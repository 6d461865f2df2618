"""One total for each student, in the layout that a platform's gradebook takes."""
