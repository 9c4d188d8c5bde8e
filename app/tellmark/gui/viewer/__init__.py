"""A page as a person sees it, beside the text that a language model gets."""
