"""Pages, goals and questions, and a learner's work on them."""
