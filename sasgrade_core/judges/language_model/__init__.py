"""A language model behind an OpenAI-compatible server. No bundle holds it: the user names it for one run."""
